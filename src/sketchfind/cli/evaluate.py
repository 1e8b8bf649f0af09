"""`sketchfind evaluate`"""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from sketchfind.cli import shared
from sketchfind.cli.output import plain, print_json, progress_bar, tell
from sketchfind.errors import InputError


@shared.with_method_options
def evaluate(
    queries: Annotated[
        Path,
        typer.Argument(
            metavar="QUERIES", help="CSV or JSON Lines: the parts of each query, and its photo or class."
        ),
    ],
    method: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help=f"One of {', '.join(shared.METHOD_NAMES)}. Repeat it to compare several.  [default: auto]",
            autocompletion=lambda: shared.METHOD_NAMES,
        ),
    ] = None,
    sweep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="OPTION=A,B",
            help="Try each value, as in beta=2,5,8 or warp=0..5. Repeat it to try all combinations, up to 2,000.",
        ),
    ] = None,
    preset: Annotated[
        str | None, typer.Option(metavar="paper", help="Sweep arp and idm over the sketch paper's settings.")
    ] = None,
    words: Annotated[
        bool, typer.Option("--text", "--words", help="Add the `words` column to each query.")
    ] = False,
    filter: Annotated[
        bool, typer.Option("--filter", help="Apply the `filter` column to each query.")
    ] = False,
    parts: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="Search with exactly these columns, such as words alone."),
    ] = None,
    classes: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.csv", help="Rows of file,class. Else tags and folder names are the classes."
        ),
    ] = None,
    strokes: Annotated[
        str | None,
        typer.Option(
            metavar="25,50,75", help="Also search with only these percentages of each sketch's strokes."
        ),
    ] = None,
    cutoff: Annotated[
        int | None, typer.Option(metavar="K", help="NMRR's cutoff for a photo. Else the number of pictures.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write an HTML report, ranks, TREC files and the settings here."),
    ] = None,
    trec_depth: Annotated[int, typer.Option(metavar="N", help="Hits a query in the TREC run files.")] = 100,
    model: shared.ModelFolder = None,
    index: shared.Index = None,
    json: shared.Json = False,
    **options: Any,
) -> None:
    """Measure how well methods and their settings find known answers."""
    from sketchfind.evaluation import running
    from sketchfind.evaluation.settings import combinations

    if preset not in (None, "paper"):
        raise InputError(f"there is no preset {preset!r}, only paper")
    if trec_depth < 1:
        raise InputError(f"the TREC depth must be at least 1, not {trec_depth}")
    settings = combinations(method or (), _values(options, sweep or []), paper=bool(preset))
    if not all(share.isdecimal() for share in _listed(strokes)):
        raise InputError(f"--strokes takes percentages, such as 25,50,75, not {strokes!r}")
    if out:
        from sketchfind.evaluation import outputs  # which loads Matplotlib

        outputs.prepare_folder(out, queries)
    with shared.open_library(index, model) as library:
        with progress_bar() as bar:
            step = partial(bar, "Searching" if len(settings) == 1 else f"Trying {len(settings):,} settings")
            result = running.evaluate(
                library,
                queries,
                settings,
                parts=_listed(parts),
                columns=["words"] * words + ["filter"] * filter,
                classes=classes,
                cutoff=cutoff,
                strokes=[int(share) for share in _listed(strokes)],
                depth=trec_depth if out else 0,
                step=step,
            )
        tell(*(f"warning: {warning}" for warning in result.sweep.warnings))
        if json:
            print_json(result.as_json())
        else:
            print(*map(plain, str(result).splitlines()), sep="\n")
            tell(*result.notes())
        if out:
            outputs.write_outputs(library, result.sweep, out)
            tell(f"The report is {out / outputs.REPORT}")


def _listed(text: str | None) -> list[str]:
    return [item.strip().lower().removesuffix("%") for item in text.split(",")] if text else []


def _values(flags: dict[str, Any], swept: list[str]) -> dict[str, Any]:
    values: dict[str, Any] = {name: [value] for name, value in flags.items() if value is not None}
    for text in swept:
        name, equals, listed = text.partition("=")
        name = name.strip().replace("-", "_")
        if not equals:
            raise InputError(f"--sweep takes an option and its values, such as beta=2,5,8, not {text!r}")
        if name in values:
            raise InputError(f"{name} is given twice: list all its values in one --sweep")
        values[name] = listed
    return values
