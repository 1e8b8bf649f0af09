"""The command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import io
import sys

from sketchfind.errors import SketchfindError


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a file name need not fit the terminal's encoding
            stream.reconfigure(errors="backslashreplace")
    from sketchfind.cli.output import tell

    try:
        from sketchfind.cli.app import app

        app(prog_name="sketchfind")
    except SketchfindError as error:
        tell(f"error: {error}")
        sys.exit(1)
