"""The default method, and its model-free part."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from sketchfind.methods.auto.options import SketchOptions

if TYPE_CHECKING:
    from sketchfind.arrays import Array
    from sketchfind.search.context import Search
    from sketchfind.search.explanation import Explanation


@dataclass(frozen=True)
class Outline(SketchOptions):
    name: ClassVar[str] = "outline"
    summary: ClassVar[str] = "Oriented edges. Needs no model, and suits careful drawings."
    takes: ClassVar[tuple[str, ...]] = ("sketch",)

    def score(self, search: "Search") -> "Array":
        from sketchfind.methods.auto.by_sketch import SketchMatch

        return SketchMatch(search, self, learned=False).scores()

    def explain(self, search: "Search") -> "Explanation":
        from sketchfind.methods.auto.by_sketch import SketchMatch

        return SketchMatch(search, self, learned=False).explain()


@dataclass(frozen=True)
class Auto(Outline):
    name = "auto"
    summary = "The default: a sketch from memory, an example and words, alone or together."
    takes = ("sketch", "like", "text")

    def score(self, search: "Search") -> "Array":
        from sketchfind.methods.auto.scoring import auto_scores

        return auto_scores(search, self)

    def explain(self, search: "Search") -> "Explanation":
        from sketchfind.methods.auto.by_sketch import SketchMatch

        return SketchMatch(search, self, learned=True).explain()
