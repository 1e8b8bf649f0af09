"""Methods that add up the ranks given by other methods (section 3.1 of the example paper)."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from sketchfind.errors import InputError
from sketchfind.methods.descriptors import ColourStructure
from sketchfind.methods.registry import PAPER_PAIRS, method_named
from sketchfind.search.method import Method
from sketchfind.search.options import Option, option

if TYPE_CHECKING:
    from sketchfind.arrays import Array
    from sketchfind.search.context import Search

_MEASURES = Option(
    "text",
    "The methods whose ranks are added.",
    choices=(*PAPER_PAIRS, "outline+idm"),
    pattern=r"[\w.-]+(\+[\w.-]+){0,15}",
)
_RANKS = Option("choice", "Add the ranks themselves or their logarithms.", choices=("plain", "log"))


@dataclass(frozen=True)
class Fusion(Method):
    name: ClassVar[str] = "fusion"
    summary: ClassVar[str] = "The sum of ranks, or of log ranks, over any methods. `a+b` is short for it."
    takes: ClassVar[tuple[str, ...]] = ("sketch", "like", "text")

    measures: str = option("eh+cs", _MEASURES)
    ranks: str = option("plain", _RANKS)
    prefilter: int = option(
        0, Option("integer", "Rank only this many of Colour Structure's best. 0 ranks all.", 0, 10_000_000)
    )

    def members(self) -> list[Method]:
        return [method_named(name) for name in self.measures.split("+")]

    def parts_used(self) -> tuple[str, ...]:
        return tuple(part for part in self.takes if any(part in each.parts_used() for each in self.members()))

    def layers_used(self) -> tuple[str, ...]:
        by_sketch = [each for each in self.members() if "sketch" in each.parts_used()]
        return tuple(layer for layer in self.layers if any(layer in each.layers_used() for each in by_sketch))

    def score(self, search: "Search") -> "Array":
        if self.prefilter:
            return search.reranked(ColourStructure().score(search), self.prefilter, self._rank_sums)
        return self._rank_sums(search)

    def _rank_sums(self, search: "Search") -> "Array":
        """A picture that one member does not find ties for its last place. One that none finds is no hit."""
        import numpy as np

        from sketchfind.search.ranking import mean_ranks

        total = np.zeros(len(search.rows))
        found = np.zeros(len(search.rows), bool)
        for member in self.members():
            if not set(member.parts_used()) & set(search.query.parts()):
                raise InputError(f"{member.name} needs {' or '.join(member.parts_used())}")
            scores = np.asarray(member.score(search.over(search.rows, keep=None)), float)
            found |= scores > -np.inf
            ranks = mean_ranks(scores)
            total -= np.log(ranks) if self.ranks == "log" else ranks
        search.remarks.notes[:] = dict.fromkeys(search.remarks.notes)
        return np.where(found, total, -np.inf)


@dataclass(frozen=True)
class Mpeg7(Fusion):
    name = "mpeg7"
    summary = "The example paper's winner: log ranks over all five MPEG-7 descriptors."
    takes = ("like",)

    measures: str = option("cs+sc+cl+eh+dc", _MEASURES)
    ranks: str = option("log", _RANKS)
