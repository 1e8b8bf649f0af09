"""`sketchfind search`"""

import os
import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sketchfind.cli import shared
from sketchfind.cli.output import plain, print_json, print_table, tell
from sketchfind.errors import InputError
from sketchfind.query.crops import Crop, checked_box
from sketchfind.query.declared import LAYOUT_HELP, PARTS

if TYPE_CHECKING:
    from sketchfind.library import Library
    from sketchfind.search.hits import Hit, Results
    from sketchfind.store.lookup import Entry

_TAGS_SHOWN, _SUGGESTIONS_SHOWN = 4, 2


@shared.with_method_options
def search(
    sketch: Annotated[Path | None, typer.Option(metavar="FILE", help=PARTS["sketch"].help)] = None,
    like: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE",
            help=f"{PARTS['like'].help} A clip or a hit's id will do. For a box in it: FILE@0.1,0.2,0.5,0.6",
        ),
    ] = None,
    unlike: Annotated[list[str] | None, typer.Option(metavar="FILE", help=PARTS["unlike"].help)] = None,
    text: Annotated[str | None, typer.Option(metavar="WORDS", help=PARTS["text"].help)] = None,
    filter: Annotated[list[str] | None, typer.Option(metavar="QUERY", help=PARTS["filter"].help)] = None,
    method: shared.MethodName = "auto",
    limit: Annotated[int, typer.Option("-n", "--limit", metavar="N", help="How many hits.")] = 20,
    weights: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A grey mask over the sketch: white counts, black does not."),
    ] = None,
    sort: Annotated[str | None, typer.Option(metavar="best|newest|oldest", help=LAYOUT_HELP["sort"])] = None,
    stack: Annotated[bool, typer.Option("--stack", help=LAYOUT_HELP["stack"])] = False,
    fold: Annotated[bool, typer.Option("--fold", help=LAYOUT_HELP["fold"])] = False,
    per_clip: Annotated[int, typer.Option(metavar="N", help=LAYOUT_HELP["per_clip"])] = 3,
    around: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="List the shots just before and after this picture or id."),
    ] = None,
    timeline: Annotated[
        bool, typer.Option("--timeline", help="Count the pictures that pass the filter, month by month.")
    ] = False,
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
    """Find pictures by a sketch, examples, words and a filter, in any mix. With none, list the newest."""
    chosen = shared.chosen_method(method, options)
    if (around or timeline) and (sketch or like or unlike or text or (around and (filter or timeline))):
        raise InputError("--around takes no query, and --timeline only a filter")
    with shared.open_library(index, model, cluster) as library:
        if timeline:
            return _print_timeline(library, filter, json=json)
        if around:
            return _print_neighbours(library, around, (limit + 1) // 2, json=json, paths=paths, print0=print0)
        hits = library.search(
            sketch,
            like=_examples(like),
            unlike=_examples(unlike),
            text=text,
            filter=filter,
            method=chosen,
            weights=weights,
            limit=limit,
            sort=sort,  # type: ignore[arg-type]
            stack=stack,
            fold=fold,
            per_clip=per_clip,
        )
        suggestions = library.suggest(text) if text else []
        if contact_sheet and hits:
            from sketchfind.media.contact_sheet import write_contact_sheet

            write_contact_sheet(
                contact_sheet, [(hit.thumbnail(part=True), f"{hit.rank}. {hit.path.name}") for hit in hits]
            )
    tell(*hits.notes)
    if json:
        overview = {name: value for name, value in hits.fields().items() if name != "listing"}
        print_json({"results": [hit.fields() for hit in hits], **overview, "suggestions": suggestions})
    elif paths or print0:
        _print_paths(hits, print0=print0)
    else:
        _print_hits(hits)
        for each in suggestions[:_SUGGESTIONS_SHOWN]:
            flags = shlex.join([*(["--text", each.text] if each.text else []), "--filter", each.filter])
            tell(f"For the {each.kind} {each.label}, try: {flags}")
    return None


def _examples(names: list[str] | None) -> list[str | Crop]:
    def example(name: str) -> str | Crop:
        boxed = re.fullmatch(r"(.+)@([\d.]+,[\d.,]+)", name, re.DOTALL)
        return Crop(boxed[1], checked_box(boxed[2])) if boxed and not os.path.lexists(name) else name

    return list(map(example, names or ()))


def _print_hits(hits: "Results") -> None:
    if not hits:
        tell("No picture matches." if not hits.unanalysed else "The pictures that pass are not analysed yet.")
        return
    columns: dict[str, list[str]] = {
        "rank": [str(hit.rank) for hit in hits],
        "score": [f"{hit.score:.3f}" if hits.ranked or hits.order == "best" else "" for hit in hits],
        "fit": [hit.fit or "" for hit in hits],
        "date": [_day(hit) if hits.order != "best" else "" for hit in hits],
        "picture": [_picture(hit) for hit in hits],
        "place": [hit.place for hit in hits],
        "tags": [", ".join(hit.tags[:_TAGS_SHOWN]) + ", …" * (len(hit.tags) > _TAGS_SHOWN) for hit in hits],
    }
    shown = {name: [name, *cells] for name, cells in columns.items() if any(cells) or name == "tags"}
    print_table(list(zip(*shown.values(), strict=True)), numbers=1 + ("score" in shown))
    if hits.nothing_fits:
        tell("Nothing fits well.")


def _picture(hit: "Hit") -> str:
    remarks = [
        f"page {hit.page}" if hit.page else "",
        "" if hit.time is None else f"at {hit.time // 60:.0f}:{hit.time % 60:04.1f}",
        "box " + ",".join(f"{edge:.3f}" for edge in hit.box) if hit.box else "",
        f"+{len(hit.copies)}" if hit.copies else "",
        f"stack of {hit.stack_size}" if hit.stack else "",
        "offline" if hit.offline else "",
    ]
    return f"{hit.path} ({', '.join(filter(None, remarks))})" if any(remarks) else str(hit.path)


def _day(entry: "Entry", length: int = len("2019-07-31")) -> str:
    """A question mark follows a guess."""
    return entry.date_text or (entry.date or "")[:length].replace("T", " ") + "?" * entry.date_guessed


def _print_paths(entries: Sequence["Entry"], *, print0: bool) -> None:
    """A program gets the exact bytes. A terminal would obey a name's escape codes, so there they are spelt out."""
    names = (plain(entry.path) if sys.stdout.isatty() else entry.path for entry in entries)
    ending = b"\0" if print0 else b"\n"
    sys.stdout.buffer.writelines(name + ending for name in dict.fromkeys(map(os.fsencode, names)))


def _print_timeline(library: "Library", filters: list[str] | None, *, json: bool) -> None:
    months = library.timeline(filters)
    if json:
        print_json(months)
    else:
        print_table(
            [("pictures", "month"), *((each.count, each.month or "no date") for each in months)], numbers=1
        )


def _print_neighbours(
    library: "Library", picture: str, count: int, *, json: bool, paths: bool, print0: bool
) -> None:
    sides = library.neighbours(picture, count)._asdict()
    if json:
        print_json(sides)
    elif paths or print0:
        _print_paths([entry for side in sides.values() for entry in side], print0=print0)
    else:
        rows = [
            (name, _day(entry, len("2019-07-31 22:00:00")), entry.path)
            for name, side in sides.items()
            for entry in side
        ]
        print_table([("", "taken", "picture"), *rows])
