"""`sketchfind evaluate`"""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from sketchfind.cli import shared
from sketchfind.cli.output import print_json, print_table, progress_bar, tell


@shared.with_method_options
def evaluate(
    queries: Annotated[
        Path, typer.Argument(metavar="QUERIES.csv", help="Rows of sketch,photo or of file,class.")
    ],
    method: shared.MethodName = "auto",
    words: Annotated[
        bool, typer.Option("--text", "--words", help="Add the `words` column to each query.")
    ] = False,
    filter: Annotated[
        bool, typer.Option("--filter", help="Apply the `filter` column to each query.")
    ] = False,
    model: shared.ModelFolder = None,
    index: shared.Index = None,
    json: shared.Json = False,
    **options: Any,
) -> None:
    """Measure how well a method finds known answers."""
    from sketchfind.evaluation.classes import evaluate_classes
    from sketchfind.evaluation.known_item import evaluate_known_items
    from sketchfind.tables import has_columns

    chosen, columns = shared.chosen_method(method, options), ["words"] * words + ["filter"] * filter
    with shared.open_library(index, model) as library, progress_bar() as bar:
        step = partial(bar, "Searching")
        if has_columns(queries, ["file", "class"]):
            figures = vars(evaluate_classes(library, queries, chosen, step=step))
        else:
            result = evaluate_known_items(library, queries, chosen, columns=columns, step=step)
            figures = (
                {f"recall@{cut}": share for cut, share in result.summary.recall.items()}
                | vars(result.summary)
                | vars(result)
            )
            del figures["summary"], figures["recall"]
    tell(*(f"warning: {warning}" for warning in figures["warnings"]))
    if json:
        print_json({"method": chosen.name, "options": vars(chosen)} | figures)
    else:
        print_table(
            [
                (name.replace("_", " "), f"{value:.4g}")
                for name, value in figures.items()
                if not isinstance(value, list)
            ]
        )
