"""A script that renders the SVG on stdin to a PNG on stdout, fitted into a square of argv[1] pixels."""

import contextlib
import sys
from xml.etree.ElementTree import fromstring, tostring

import resvg_py

from sketchfind.ink.svg_styles import simplify_styles

_MAX_MEMORY = 2**30


def main() -> None:
    with contextlib.suppress(ImportError, ValueError, OSError):  # not every system can limit memory
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY, _MAX_MEMORY))
    side = int(sys.argv[1])
    root = fromstring(sys.stdin.buffer.read())  # `render_svg` wrote it, from a tree that it has checked
    simplify_styles(root)
    root.set("xmlns", "http://www.w3.org/2000/svg")
    svg = tostring(root, "unicode")
    try:
        png = resvg_py.svg_to_bytes(svg, width=side, height=side, dpi=96, skip_system_fonts=True)
    except ValueError as error:
        sys.stdout.buffer.write(str(error).encode())
        sys.exit(1)
    sys.stdout.buffer.write(png)


if __name__ == "__main__":
    main()
