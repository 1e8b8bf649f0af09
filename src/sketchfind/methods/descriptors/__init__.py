"""The example paper's single measures: the MPEG-7 descriptors and PictureFinder."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from sketchfind.search.method import Method

if TYPE_CHECKING:
    from sketchfind.arrays import Array
    from sketchfind.search.context import Search


@dataclass(frozen=True)
class _Descriptor(Method):
    takes: ClassVar[tuple[str, ...]] = ("like",)

    def score(self, search: "Search") -> "Array":
        from sketchfind.methods.descriptors.match import descriptor_scores

        return descriptor_scores(search, self.name)


class ColourStructure(_Descriptor):
    name, summary = "cs", "MPEG-7 Colour Structure: which colours occur, and how they clump."


class ScalableColour(_Descriptor):
    name, summary = "sc", "MPEG-7 Scalable Colour: a colour histogram."


class ColourLayout(_Descriptor):
    name, summary = "cl", "MPEG-7 Colour Layout: where the colours are."


class EdgeHistogram(_Descriptor):
    name, summary = "eh", "MPEG-7 Edge Histogram: where edges of five kinds are."


class DominantColour(_Descriptor):
    name, summary = "dc", "MPEG-7 Dominant Colour: up to eight main colours."


class PictureFinder(_Descriptor):
    name, summary = "picturefinder", "Colours and texture in overlapping cells at several scales."
