"""The built-in methods and their options.

The command line reads this module to build its flags, so each method imports its recipe only when it runs.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from sketchfind.search.method import Method
from sketchfind.search.options import Option, option

if TYPE_CHECKING:
    from sketchfind.arrays import Array
    from sketchfind.search.context import Search
    from sketchfind.search.explanation import Explanation

BLANK = Option("choice", "Whether blank areas mean that nothing was there.", choices=("unknown", "empty"))
BETA = Option("range", "Edge threshold β, or a range whose best match counts. Low keeps more edges.", 2, 50)
GRID = Option(
    "text",
    "Angular by radial partitions.",
    choices=("8x4", "8x8", "16x8"),
    pattern=r"([2-9]|[12]\d|3[0-2])x([1-9]|1[0-6])",
)
SIZE = Option("integer", "Side of the small edge maps, in pixels.", 8, 64)


@dataclass(frozen=True)
class Outline(Method):
    name: ClassVar[str] = "outline"
    summary: ClassVar[str] = "Oriented edges. Needs no model, and suits careful drawings."
    takes: ClassVar[tuple[str, ...]] = ("sketch",)

    anywhere: bool = option(
        False, Option("flag", "What was drawn may be anywhere in the picture, at any size.")
    )
    mirrored: bool = option(False, Option("flag", "The picture may be mirrored."))
    turned: bool = option(False, Option("flag", "The picture may be turned by quarter turns."))
    blank: str = option("unknown", BLANK)

    def score(self, search: "Search") -> "Array":
        from sketchfind.search.by_sketch import SketchMatch

        return SketchMatch(search, self, learned=False).scores()

    def explain(self, search: "Search") -> "Explanation":
        from sketchfind.search.by_sketch import SketchMatch

        return SketchMatch(search, self, learned=False).explain()


@dataclass(frozen=True)
class Auto(Outline):
    name = "auto"
    summary = "The default: a sketch from memory, an example and words, alone or together."
    takes = ("sketch", "like", "text")

    def score(self, search: "Search") -> "Array":
        from sketchfind.search.auto import auto_scores

        return auto_scores(search, self)

    def explain(self, search: "Search") -> "Explanation":
        from sketchfind.search.by_sketch import SketchMatch

        return SketchMatch(search, self, learned=True).explain()


@dataclass(frozen=True)
class Arp(Method):
    name: ClassVar[str] = "arp"
    summary: ClassVar[str] = "Angular radial partitioning: how much line lies in each sector of each ring."
    takes: ClassVar[tuple[str, ...]] = ("sketch",)

    beta: int | tuple[int, int] = option((2, 50), BETA)
    blank: str = option("empty", BLANK)
    grid: str = option("8x4", GRID)
    translation: bool = option(False, Option("flag", "Forgive a drawing that is out of place."))
    scale: bool = option(False, Option("flag", "Forgive a drawing that is too large or small."))
    aspect: bool = option(False, Option("flag", "Forgive a drawing that is too wide or tall."))
    rotation: bool = option(False, Option("flag", "Forgive any turn."))

    def score(self, search: "Search") -> "Array":
        from sketchfind.search.by_arp import ArpMatch

        return ArpMatch(search, self).scores()

    def explain(self, search: "Search") -> "Explanation":
        from sketchfind.search.by_arp import ArpMatch

        return ArpMatch(search, self).explain()


@dataclass(frozen=True)
class Idm(Method):
    name: ClassVar[str] = "idm"
    summary: ClassVar[str] = (
        "The image distortion model: each patch of the sketch seeks its best match nearby."
    )
    takes: ClassVar[tuple[str, ...]] = ("sketch",)

    warp: int = option(3, Option("integer", "How many small pixels a line may be out of place.", 0, 5))
    context: int = option(
        3, Option("integer", "How many small pixels around each one must match with it.", 0, 3)
    )
    beta: int | tuple[int, int] = option((2, 50), BETA)
    blank: str = option("unknown", BLANK)
    size: int = option(32, SIZE)
    proportional: bool = option(
        False, Option("flag", "Keep the proportions, as the paper does, instead of squashing.")
    )

    def score(self, search: "Search") -> "Array":
        from sketchfind.search.by_idm import IdmMatch

        return IdmMatch(search, self).scores()

    def explain(self, search: "Search") -> "Explanation":
        from sketchfind.search.by_idm import IdmMatch

        return IdmMatch(search, self).explain()


@dataclass(frozen=True)
class ArpIdm(Idm, Arp):
    name = "arp-idm"
    summary = "ARP picks candidates, and IDM puts them in order."

    candidates: int = option(
        1000, Option("integer", "How many of ARP's best are ranked by IDM.", 1, 10_000_000)
    )
    arp_blank: str = option("empty", Option("choice", "`blank` for the ARP stage.", choices=BLANK.choices))

    def score(self, search: "Search") -> "Array":
        from dataclasses import replace
        from functools import partial

        rough = Arp.score(replace(self, blank=self.arp_blank), search)
        return search.reranked(rough, self.candidates, partial(Idm.score, self))


@dataclass(frozen=True)
class _Descriptor(Method):
    takes: ClassVar[tuple[str, ...]] = ("like",)

    def score(self, search: "Search") -> "Array":
        from sketchfind.search.by_example import descriptor_scores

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


class Tags(Method):
    name = "tags"
    summary = "The share of tags in common (Jaccard similarity)."
    takes = ("like",)

    def score(self, search: "Search") -> "Array":
        from sketchfind.search.by_example import tag_scores

        return tag_scores(search)


@dataclass(frozen=True)
class Random(Method):
    name = "random"
    summary = "A fixed shuffle for each query, as a baseline."
    takes = ("sketch", "like", "text")

    seed: int = option(0, Option("integer", "Chooses the shuffle.", 0, 2**31 - 1))

    def score(self, search: "Search") -> "Array":
        from sketchfind.search.ranking import scrambled

        shuffle = scrambled(search.snapshot.keys[search.rows], search.query.fingerprint() + self.seed)
        return (shuffle >> 11) / 2**53
