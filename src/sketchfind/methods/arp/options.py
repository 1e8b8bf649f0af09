"""The options of `arp`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from sketchfind.methods.shared_options import BETA, BLANK, GRID
from sketchfind.search.method import Method
from sketchfind.search.options import Option, option

if TYPE_CHECKING:
    pass


@dataclass(frozen=True)
class ArpOptions(Method):
    beta: int | tuple[int, int] = option((2, 50), BETA)
    blank: str = option("empty", BLANK)
    grid: str = option("8x4", GRID)
    translation: bool = option(False, Option("flag", "Forgive a drawing that is out of place."))
    scale: bool = option(False, Option("flag", "Forgive a drawing that is too large or small."))
    aspect: bool = option(False, Option("flag", "Forgive a drawing that is too wide or tall."))
    rotation: bool = option(False, Option("flag", "Forgive any turn."))
