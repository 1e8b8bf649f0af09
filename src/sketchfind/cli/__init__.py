"""The command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import io
import os
import sys

from sketchfind.errors import SketchfindError

_OWN_OPTIONS = ("-h", "--help", "--version", "--install-completion", "--show-completion")


def main() -> None:
    if sys.stdout is None:  # started by pythonw, which has no console
        sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a file name need not fit the terminal's encoding
            stream.reconfigure(errors="backslashreplace")
    from sketchfind.cli.output import tell

    try:
        from sketchfind.cli.app import app

        app(_with_command(sys.argv[1:]), prog_name="sketchfind")
    except SketchfindError as error:
        tell(f"error: {error}")
        sys.exit(1)


def _with_command(arguments: list[str]) -> list[str] | None:
    """`sketchfind` alone, or with options alone, is `serve`. None leaves the arguments to Typer."""
    is_bare = not arguments or (arguments[0].startswith("-") and arguments[0] not in _OWN_OPTIONS)
    return ["serve", *arguments] if is_bare else None
