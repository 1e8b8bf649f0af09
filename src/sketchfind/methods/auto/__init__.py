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
    layers: ClassVar[tuple[str, ...]] = ("lines",)
    uses_model: ClassVar[bool] = False

    def score(self, search: "Search") -> "Array":
        from sketchfind.methods.auto.scoring import scores

        return scores(search, self, model=self.uses_model)

    def explain(self, search: "Search") -> "Explanation":
        from sketchfind.methods.auto.explaining import explanation

        return explanation(search, self, model=self.uses_model)


@dataclass(frozen=True)
class Auto(Outline):
    name = "auto"
    summary = "The default: a sketch from memory, labels, examples and words, alone or together."
    takes = ("sketch", "like", "text")
    layers = ("lines", "paint", "labels")
    uses_model = True
    combines_examples = True
