"""`sketchfind search`"""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sketchfind.cli import shared
from sketchfind.cli.output import print_json, print_table, tell

if TYPE_CHECKING:
    from sketchfind.search.hits import Hit

_TAGS_SHOWN = 4


@shared.with_method_options
def search(
    sketch: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="A drawing: a picture, a photo of paper, SVG, InkML or stroke JSON."
        ),
    ] = None,
    like: Annotated[
        str | None, typer.Option(metavar="FILE", help="An example picture or clip, or a hit's id.")
    ] = None,
    text: Annotated[
        str | None, typer.Option(metavar="WORDS", help="What the picture shows, in any major language.")
    ] = None,
    filter: Annotated[
        str | None,
        typer.Option(metavar="QUERY", help="Tags, names and dates, as in: italy -night date:2019..2021"),
    ] = None,
    method: shared.MethodName = "auto",
    limit: Annotated[int, typer.Option("-n", "--limit", metavar="N", help="How many hits.")] = 20,
    weights: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A grey mask over the sketch: white counts, black does not."),
    ] = None,
    fold: Annotated[
        bool, typer.Option("--fold", help="One hit for identical copies and RAW+JPEG pairs.")
    ] = False,
    per_clip: Annotated[
        int, typer.Option(metavar="N", help="The most hits from one clip; 0 is any number.")
    ] = 3,
    paths: Annotated[bool, typer.Option("--paths", help="Print bare paths, one a line.")] = False,
    print0: Annotated[bool, typer.Option("--print0", help="Print bare paths for `xargs -0`.")] = False,
    contact_sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the hits as one picture.")
    ] = None,
    model: shared.ModelFolder = None,
    cluster: shared.ClusterAddress = None,
    index: shared.Index = None,
    json: shared.Json = False,
    **options: Any,
) -> None:
    """Find pictures by a sketch, an example, words and a filter, in any mix."""
    chosen = shared.chosen_method(method, options)
    with shared.open_library(index, model, cluster) as library:
        hits = library.search(
            sketch,
            like=like,
            text=text,
            filter=filter,
            method=chosen,
            weights=weights,
            limit=limit,
            fold=fold,
            per_clip=per_clip,
        )
        if contact_sheet and hits:
            from sketchfind.media.contact_sheet import write_contact_sheet

            write_contact_sheet(
                contact_sheet, [(hit.thumbnail(), f"{hit.rank}. {hit.path.name}") for hit in hits]
            )
    tell(*hits.notes)
    if json:
        print_json(
            {
                "results": [hit.fields() for hit in hits],
                "coverage": hits.coverage,
                "total": hits.total,
                "notes": hits.notes,
            }
        )
    elif paths or print0:
        unique = dict.fromkeys(os.fsencode(hit.path) for hit in hits)
        sys.stdout.buffer.writelines(path + (b"\0" if print0 else b"\n") for path in unique)
    elif hits:
        print_table([("rank", "score", "picture", "tags"), *map(_table_row, hits)], numbers=2)
    else:
        tell("No picture matches.")


def _table_row(hit: "Hit") -> tuple[object, ...]:
    remarks = [
        f"page {hit.page}" if hit.page else "",
        "" if hit.time is None else f"at {hit.time // 60:.0f}:{hit.time % 60:04.1f}",
        f"+{len(hit.copies)}" if hit.copies else "",
        "offline" if hit.offline else "",
    ]
    place = f"{hit.path} ({', '.join(filter(None, remarks))})" if any(remarks) else hit.path
    return (
        hit.rank,
        f"{hit.score:.3f}",
        place,
        ", ".join(hit.tags[:_TAGS_SHOWN]) + ", …" * (len(hit.tags) > _TAGS_SHOWN),
    )
