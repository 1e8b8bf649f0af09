"""The options of `auto` and `outline`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from sketchfind.methods.shared_options import BLANK
from sketchfind.search.method import Method
from sketchfind.search.options import Option, option

if TYPE_CHECKING:
    pass


@dataclass(frozen=True)
class SketchOptions(Method):
    anywhere: bool = option(
        False, Option("flag", "What was drawn may be anywhere in the picture, at any size.")
    )
    mirrored: bool = option(False, Option("flag", "The picture may be mirrored."))
    turned: bool = option(False, Option("flag", "The picture may be turned by quarter turns."))
    blank: str = option("unknown", BLANK)
