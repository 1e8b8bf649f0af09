"""`sketchfind shortlist`"""

from typing import TYPE_CHECKING, Annotated

import typer

from sketchfind.cli import shared
from sketchfind.cli.output import counted, print_json, print_table, tell

if TYPE_CHECKING:
    from sketchfind.library import Library

app = typer.Typer(help="List or change the pictures put aside.", no_args_is_help=True, rich_markup_mode=None)

Pictures = Annotated[list[str], typer.Argument(metavar="PICTURE", help="A hit's id, or an indexed file.")]


@app.command("list")
def list_pictures(index: shared.Index = None, json: shared.Json = False) -> None:
    """Show the shortlist, the latest first."""
    with shared.open_library(index) as library:
        entries = library.shortlist.entries()
        missing = len(library.shortlist.ids()) - len(entries)
    print_json(entries) if json else print_table([(entry.id, entry.path) for entry in entries])
    if missing:
        tell(f"Not in the library now: {counted(missing, 'more picture')}.")


@app.command()
def add(pictures: Pictures, index: shared.Index = None) -> None:
    """Put pictures aside."""
    with shared.open_library(index) as library:
        library.shortlist.add(*pictures)
        _tell_length(library)


@app.command()
def remove(pictures: Pictures, index: shared.Index = None) -> None:
    """Take pictures off the shortlist. Their files are not touched."""
    with shared.open_library(index) as library:
        library.shortlist.remove(*pictures)
        _tell_length(library)


@app.command()
def clear(index: shared.Index = None) -> None:
    """Empty the shortlist."""
    with shared.open_library(index) as library:
        library.shortlist.clear()
        _tell_length(library)


def _tell_length(library: "Library") -> None:
    tell(f"The shortlist holds {counted(len(library.shortlist.ids()), 'picture')}.")
