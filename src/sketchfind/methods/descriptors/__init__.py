"""Single descriptors: the example paper's measures, and those that the sketch paper names for comparison."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from sketchfind.methods.shared_options import BLANK
from sketchfind.search.method import Method
from sketchfind.search.options import option

if TYPE_CHECKING:
    from sketchfind.arrays import Array
    from sketchfind.features.feature import Feature
    from sketchfind.search.context import Search


@dataclass(frozen=True)
class _Descriptor(Method):
    takes: ClassVar[tuple[str, ...]] = ("like",)

    def score(self, search: "Search") -> "Array":
        from sketchfind.methods.descriptors.match import descriptor_scores

        return descriptor_scores(search, self)


class ColourStructure(_Descriptor):
    name, summary = "cs", "MPEG-7 Colour Structure: which colours occur, and how they clump."


class ScalableColour(_Descriptor):
    name, summary = "sc", "MPEG-7 Scalable Colour: a colour histogram."


class ColourLayout(_Descriptor):
    name, summary = "cl", "MPEG-7 Colour Layout: where the colours are."
    takes, layers = ("sketch", "like"), ("lines", "paint")


class EdgeHistogram(_Descriptor):
    name, summary = "eh", "MPEG-7 Edge Histogram: where edges of five kinds are."
    takes, layers = ("sketch", "like"), ("lines",)


class DominantColour(_Descriptor):
    name, summary = "dc", "MPEG-7 Dominant Colour: up to eight main colours."


class PictureFinder(_Descriptor):
    name, summary = "picturefinder", "Colours and texture in overlapping cells at several scales."
    takes, layers = ("sketch", "like"), ("lines", "paint")


@dataclass(frozen=True)
class _GradientGrid(Method):
    takes: ClassVar[tuple[str, ...]] = ("sketch", "like")
    layers: ClassVar[tuple[str, ...]] = ("lines",)
    optional: ClassVar[bool] = True

    blank: str = option("unknown", BLANK)

    @classmethod
    def features(cls) -> Sequence["Feature"]:
        from sketchfind.methods.descriptors.match import GRIDS

        return [GRIDS[cls.name][0]]

    def score(self, search: "Search") -> "Array":
        from sketchfind.methods.descriptors.match import grid_scores

        return grid_scores(search, self, self.blank)


class Hog(_GradientGrid):
    name, summary = "hog", "Histograms of oriented gradients, in overlapping blocks."


class Tensor(_GradientGrid):
    name, summary = "tensor", "The main direction of the gradients in each cell, by its structure tensor."
