"""`sketchfind check`"""

import typer

from sketchfind.cli import shared
from sketchfind.cli.output import plain, print_json


def check(model: shared.ModelFolder = None, index: shared.Index = None, json: shared.Json = False) -> None:
    """Look for damage in the index and the model's files, and exit with 1 if there is any."""
    with shared.open_library(index, model) as library:
        problems = library.check()
    if json:
        print_json({"ok": not problems, "problems": problems})
    else:
        print(*map(plain, problems or ["The index is sound."]), sep="\n")
    if problems:
        raise typer.Exit(1)
