"""Options that several methods have, or that indexing checks too."""

from sketchfind.search.options import Option

BLANK = Option("choice", "Whether blank areas mean that nothing was there.", choices=("unknown", "empty"))
BETA = Option("range", "Edge threshold β, or a range whose best match counts. Low keeps more edges.", 2, 50)
GRID = Option(
    "text",
    "Angular by radial partitions.",
    choices=("8x4", "8x8", "16x8"),
    pattern=r"([2-9]|[12]\d|3[0-2])x([1-9]|1[0-6])",
)
SIZE = Option("integer", "Side of the small edge maps, in pixels.", 8, 64)
