"""`sketchfind tags`"""

from pathlib import Path
from typing import Annotated

import typer

from sketchfind.cli import shared
from sketchfind.cli.output import counted, tell

app = typer.Typer(help="Export the tags that tables have given.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def export(
    file: Annotated[Path, typer.Argument(metavar="FILE.csv", help="The table to write.")],
    index: shared.Index = None,
) -> None:
    """Write all imported tags, titles, dates, links and identifiers as one table for `index --tags`."""
    with shared.open_library(index) as library:
        rows = library.export_tags(file)
    tell(f"{counted(rows, 'row')} written to {file}.")
