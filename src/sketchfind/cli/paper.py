"""`sketchfind paper`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from sketchfind.cli.output import tell


def paper(
    output: Annotated[Path, typer.Argument(metavar="FILE", help="A PDF or PNG.")] = Path(
        "sketchfind-sheet.pdf"
    ),
    paper: Annotated[
        Literal["a4", "letter"], typer.Option(case_sensitive=False, help="The paper's size.")
    ] = "a4",
    shape: Annotated[
        Literal["landscape", "portrait", "square"], typer.Option(help="The drawing frame's shape.")
    ] = "landscape",
) -> None:
    """Make a sheet to print, draw on and photograph."""
    from sketchfind.ink.sheet import write_sheet

    write_sheet(output, paper=paper, shape=shape)
    tell(
        f"Print {output}, draw in its frame, and give a photo of the whole sheet to `search --sketch` or the page."
    )
