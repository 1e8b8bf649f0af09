"""`sketchfind roots`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sketchfind.cli import shared
from sketchfind.cli.output import counted, print_json, print_table, tell

if TYPE_CHECKING:
    from sketchfind.store.folders import Root

app = typer.Typer(
    help="List, remove or move the indexed folders.", no_args_is_help=True, rich_markup_mode=None
)


@app.command("list")
def list_roots(index: shared.Index = None, json: shared.Json = False) -> None:
    """Show the indexed folders."""
    with shared.open_library(index) as library:
        roots = library.info().roots
    print_json(roots) if json else print_table([(root.path, describe_root(root)) for root in roots])


@app.command()
def remove(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="As it was indexed.")],
    index: shared.Index = None,
) -> None:
    """Forget a root, or an offline folder within one. Its files are not touched."""
    with shared.open_library(index) as library:
        library.remove_root(folder)
    tell(f"{folder} is no longer in the index.")


@app.command()
def move(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="The root.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="Where its files are now.")],
    index: shared.Index = None,
) -> None:
    """Point a root at its new place, without recomputing anything."""
    with shared.open_library(index) as library:
        library.move_root(old, new)
    tell(f"The pictures of {old} are now looked for in {new}.")


def describe_root(root: "Root") -> str:
    excludes = f", without {' '.join(root.excludes)}" if root.excludes else ""
    return counted(root.files, "file") + (", offline" if root.offline else "") + excludes
