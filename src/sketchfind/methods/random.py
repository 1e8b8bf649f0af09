"""The baseline that knows nothing."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from sketchfind.search.method import Method
from sketchfind.search.options import Option, option

if TYPE_CHECKING:
    from sketchfind.arrays import Array
    from sketchfind.search.context import Search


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
