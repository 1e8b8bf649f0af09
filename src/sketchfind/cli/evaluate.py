"""`sketchfind evaluate`"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sketchfind.cli import shared
from sketchfind.cli.output import print_json, print_table, progress_bar, tell
from sketchfind.errors import InputError

if TYPE_CHECKING:
    from sketchfind.evaluation.classes import ClassSweep
    from sketchfind.evaluation.known_item import KnownItemSweep

_SETTINGS_SHOWN = 30
_SWEEP_FIGURES = ("recall@1", "recall@10", "recall@100", "median", "mean", "map", "precision_at_10", "anmrr")


@shared.with_method_options
def evaluate(
    queries: Annotated[
        Path, typer.Argument(metavar="QUERIES.csv", help="Rows of sketch,photo or of file,class.")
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
    cutoff: Annotated[
        int | None, typer.Option(metavar="K", help="NMRR's cutoff for sketches. Else the number of pictures.")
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
    from sketchfind.evaluation.classes import sweep_classes
    from sketchfind.evaluation.known_item import sweep_known_items
    from sketchfind.evaluation.settings import combinations
    from sketchfind.files.tables import has_columns

    if preset not in (None, "paper"):
        raise InputError(f"there is no preset {preset!r}, only paper")
    if trec_depth < 1:
        raise InputError(f"the TREC depth must be at least 1, not {trec_depth}")
    settings = combinations(method or (), _values(options, sweep or []), paper=bool(preset))
    columns = ["words"] * words + ["filter"] * filter
    depth = trec_depth if out else 0
    # One of the two names is enough, so that the error can name the other.
    by_class = not has_columns(queries, ["sketch"]) and any(
        has_columns(queries, [name]) for name in ("file", "class")
    )
    if by_class and (columns or cutoff is not None):
        raise InputError("--text, --filter and --cutoff are for sketch,photo tables, not for file,class")
    if out:
        from sketchfind.evaluation import outputs  # which loads Matplotlib

        outputs.prepare_folder(out, queries)
    with shared.open_library(index, model) as library:
        with progress_bar() as bar:
            step = partial(bar, "Searching" if len(settings) == 1 else f"Trying {len(settings):,} settings")
            result = (
                sweep_classes(library, queries, settings, depth=depth, step=step)
                if by_class
                else sweep_known_items(
                    library, queries, settings, columns=columns, cutoff=cutoff, depth=depth, step=step
                )
            )
        tell(*(f"warning: {warning}" for warning in result.warnings))
        (_print_one if len(settings) == 1 else _print_several)(result, json)
        if out:
            outputs.write_outputs(library, result, out)
            tell(f"The report is {out / outputs.REPORT}")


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


def _figures(sweep: "KnownItemSweep | ClassSweep", place: int) -> dict[str, Any]:
    from sketchfind.evaluation.classes import ClassResult, ClassSweep
    from sketchfind.evaluation.known_item import KnownItemResult

    setting = {"method": sweep.settings[place].name, "options": vars(sweep.settings[place])}
    if isinstance(sweep, ClassSweep):
        return setting | vars(ClassResult.of(sweep, place))
    result = KnownItemResult.of(sweep, place)
    others = {name: value for name, value in vars(result).items() if name != "summary"}
    return setting | result.summary.figures() | {"cutoff": sweep.cutoff} | others


def _print_one(sweep: "KnownItemSweep | ClassSweep", json: bool) -> None:
    figures = _figures(sweep, 0)
    if json:
        print_json(figures)
    else:
        numbers = {name: value for name, value in figures.items() if isinstance(value, int | float)}
        print_table([(name.replace("_", " "), _number(value)) for name, value in numbers.items()])


def _print_several(sweep: "KnownItemSweep | ClassSweep", json: bool) -> None:
    from sketchfind.evaluation.analysis import all_series
    from sketchfind.evaluation.known_item import KnownItemSweep, listed
    from sketchfind.evaluation.settings import describe

    settings: list[dict[str, Any]] = [
        {"setting": describe(setting), "fixed": place in sweep.fixed} | _figures(sweep, place)
        for place, setting in enumerate(sweep.settings)
    ]
    oracles: list[dict[str, Any]] = []
    if isinstance(sweep, KnownItemSweep):
        oracles = [
            {"setting": each.label, "method": each.method, "ranks": listed(each.ranks)}
            | sweep.summary(each.ranks).figures()
            for each in all_series(sweep)
            if each.oracle
        ]
    if json:
        print_json({"settings": settings, "oracles": oracles})
        return
    shown = [each for each in settings if each["fixed"] or len(settings) <= _SETTINGS_SHOWN]
    names = [name for name in _SWEEP_FIGURES if name in settings[0]]
    lines = [[*(_number(each[name]) for name in names), each["setting"]] for each in shown + oracles]
    print_table([[*(name.replace("_", " ") for name in names), "setting"], *lines], numbers=len(names))
    if len(shown) < len(settings):
        tell(f"Of {len(settings):,} settings, only the fixed ones are shown: --json and --out give all.")
    if oracles:
        tell("An oracle takes each sketch's best setting, chosen afterwards: an upper bound, not a method.")


def _number(value: float) -> str:
    return f"{value:.0f}" if value >= 1000 else f"{value:.4g}"
