"""The options of `auto` and `outline`."""

from dataclasses import dataclass

from sketchfind.methods.shared_options import BLANK
from sketchfind.search.method import Method
from sketchfind.search.options import Option, option


@dataclass(frozen=True)
class SketchOptions(Method):
    anywhere: bool = option(False, Option("flag", "The place and size of the drawing mean nothing."))
    mirrored: bool = option(False, Option("flag", "The picture is as likely mirrored as not."))
    turned: bool = option(False, Option("flag", "The picture may be turned by quarter turns."))
    blank: str = option("unknown", BLANK)
