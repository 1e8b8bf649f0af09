"""The options of `arp`."""

from dataclasses import dataclass

from sketchfind.methods.shared_options import BETA, BLANK, GRID
from sketchfind.search.method import Method
from sketchfind.search.options import Option, option


@dataclass(frozen=True)
class ArpOptions(Method):
    beta: int | tuple[int, int] = option((2, 50), BETA)
    blank: str = option("empty", BLANK)
    grid: str = option("8x4", GRID)
    translation: bool = option(False, Option("flag", "Forgive a drawing that is out of place."))
    scale: bool = option(False, Option("flag", "Forgive a drawing that is too large or small."))
    aspect: bool = option(False, Option("flag", "Forgive a drawing that is too wide or tall."))
    rotation: bool = option(False, Option("flag", "Forgive any turn."))
    counts: str = option(
        "root",
        Option(
            "choice",
            "Compare square roots of edge counts, or raw counts as the paper does.",
            choices=("root", "raw"),
        ),
    )
