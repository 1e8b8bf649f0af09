"""`sketchfind export`"""

from pathlib import Path
from typing import Annotated

import typer

from sketchfind.cli import shared
from sketchfind.cli.output import print_json, print_table, tell


def export(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="DIR", help="Where to write. Without it, the features are only listed."),
    ] = None,
    feature: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Write only this feature. Repeat it for more.")
    ] = None,
    index: shared.Index = None,
    json: shared.Json = False,
) -> None:
    """Write the stored features as NumPy arrays, with a table of their rows."""
    from sketchfind.evaluation.export import export_features, stored_columns

    with shared.open_library(index) as library:
        columns = export_features(library, folder, feature or ()) if folder else stored_columns(library)
    if json:
        print_json(columns)
    else:
        lines = ((each.name, each.dtype, " x ".join(map(str, each.shape))) for each in columns)
        print_table([("feature", "type", "shape"), *lines])
    if len({each.shape[0] for each in columns}) > 1:
        tell("warning: indexing is unfinished, so the shorter arrays hold only the table's first rows")
    tell(f"The arrays and rows.csv are in {folder}" if folder else "Name a folder to write them to.")
