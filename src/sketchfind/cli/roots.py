"""`sketchfind roots`"""

import re
import shlex
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sketchfind.cli import shared
from sketchfind.cli.output import counted, print_json, print_table, tell

if TYPE_CHECKING:
    from sketchfind.store.folders import Root

app = typer.Typer(
    help="List, remove or move the indexed folders, and edit their excludes.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Globs = Annotated[list[str], typer.Argument(metavar="GLOB", help="A name, or a path from the root.")]
OneRoot = Annotated[Path | None, typer.Option(metavar="DIR", help="Only in this root, instead of in all.")]

_KINDS_SHOWN = 12


@app.command("list")
def list_roots(index: shared.Index = None, json: shared.Json = False) -> None:
    """Show the indexed folders, with their excludes."""
    with shared.open_library(index) as library:
        roots = library.info().roots
    print_json(roots) if json else print_table([(root.path, describe_root(root)) for root in roots])


@app.command()
def remove(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="As it was indexed.")],
    index: shared.Index = None,
) -> None:
    """Forget a root, or an offline folder within one. Its files are not touched."""
    from sketchfind.files.excludes import is_walked
    from sketchfind.files.paths import absolute
    from sketchfind.store.roots import root_above

    with shared.open_library(index) as library:
        before = {root.path for root in library.info().roots}
        library.remove_root(folder)
        after = {root.path for root in library.info().roots}
    above = root_above(absolute(folder), after)
    if above and absolute(folder).is_dir() and is_walked(absolute(folder).relative_to(above)):
        tell(f"What {folder} holds stays part of {above}: `sketchfind roots exclude` leaves it out.")
    else:
        tell(f"{folder} is no longer in the index.")
    tell(
        *(
            f"Nor is {inner}, which lay within it."
            for inner in sorted(before - after)
            if absolute(folder) in inner.parents
        )
    )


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


@app.command()
def exclude(globs: Globs, root: OneRoot = None, index: shared.Index = None) -> None:
    """Leave out matching files and folders from now on, and take them out of the index."""
    with shared.open_library(index) as library:
        before = library.info().files
        library.add_excludes(*globs, root=root)
        tell(f"{counted(before - library.info().files, 'file')} left the index.")


@app.command()
def include(globs: Globs, root: OneRoot = None, index: shared.Index = None) -> None:
    """Take back excludes, named as `roots list` shows them."""
    with shared.open_library(index) as library:
        library.remove_excludes(*globs, root=root)
    tell("The next `sketchfind index` or `sketchfind serve` adds what was left out.")


def left_out_lines(counts: Mapping[str, int]) -> list[str]:
    """One line, or none if nothing was left out. The rarest suffixes are added up."""
    suffixes = [kind for kind in counts if kind.startswith(".")]
    shown = Counter(counts)
    for kind in suffixes[_KINDS_SHOWN:]:
        shown["other files"] += shown.pop(kind)
    parts = [f"{count:,} {kind if count > 1 else _singular(kind)}" for kind, count in shown.items()]
    return [f"left out: {', '.join(parts)}"] if parts else []


def _singular(kind: str) -> str:
    return re.sub(r"\b(file|folder|picture)s\b", r"\1", kind).replace("copies", "copy")


def describe_root(root: "Root") -> str:
    excludes = f", without {shlex.join(root.excludes)}" if root.excludes else ""
    return counted(root.files, "file") + (", offline" if root.offline else "") + excludes
