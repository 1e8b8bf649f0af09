"""`sketchfind index`"""

from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Annotated

import typer

from sketchfind.cli import shared
from sketchfind.cli.index_reports import only_news, progress_to, summary, warn_of
from sketchfind.cli.output import print_json, progress_bar, tell

if TYPE_CHECKING:
    from sketchfind.indexing.progress import Report


def index(
    folders: Annotated[
        list[Path] | None,
        typer.Argument(metavar="DIR", help="Without any, all known folders are looked at again."),
    ] = None,
    tags: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.csv", help="Import a table of file and tags, title, date, url or identifier."
        ),
    ] = None,
    method: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Also store what this optional method needs, now and from now on."),
    ] = None,
    detail: Annotated[
        bool | None,
        typer.Option(
            "--detail/--no-detail",
            help="Also find small parts of pictures. The folder keeps it.",
            show_default=False,
        ),
    ] = None,
    exclude: shared.Exclude = None,
    no_model: shared.NoModel = False,
    watch: Annotated[bool, typer.Option("--watch", help="Go on picking up changes until Ctrl-C.")] = False,
    add_beta: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Store ARP and IDM for this β too.")
    ] = None,
    add_grid: Annotated[
        list[str] | None, typer.Option(metavar="AxR", help="Store this ARP grid too.")
    ] = None,
    add_size: Annotated[list[int] | None, typer.Option(metavar="N", help="Store this IDM size too.")] = None,
    model: shared.ModelFolder = None,
    cluster: shared.ClusterAddress = None,
    index: shared.Index = None,
    json: shared.Json = False,
) -> None:
    """Index folders of pictures. Unchanged files are not read again."""
    from sketchfind.indexing.priority import lower_priority

    lower_priority(0)
    with shared.open_library(index, model, cluster) as library, progress_bar() as bar:
        progress = progress_to(bar)

        def finished(report: "Report") -> None:
            bar("", 0, None)
            warn_of(report)
            print_json(report) if json else print(summary(report), flush=True)

        report = library.add(
            *folders or (),
            model=not (no_model or watch),
            tags=tags,
            exclude=exclude,
            detail=detail,
            methods=method or (),
            betas=add_beta or (),
            grids=add_grid or (),
            sizes=add_size or (),
            progress=progress,
        )
        finished(report)
        if no_model and (info := library.info()).learned < info.pictures:
            tell(
                "Without the model there is no search by words, and rough sketches find less: `index` adds it."
            )
        if watch:
            library.watch(
                Event(), model=not no_model, progress=progress, finished=only_news(finished, report)
            )
