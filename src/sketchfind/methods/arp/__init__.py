"""Angular radial partitioning (section 4.2.1 of the sketch paper)."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from sketchfind.methods.arp.options import ArpOptions

if TYPE_CHECKING:
    from sketchfind.arrays import Array
    from sketchfind.search.context import Search
    from sketchfind.search.explanation import Explanation


@dataclass(frozen=True)
class Arp(ArpOptions):
    name: ClassVar[str] = "arp"
    summary: ClassVar[str] = "Angular radial partitioning: how much line lies in each sector of each ring."
    takes: ClassVar[tuple[str, ...]] = ("sketch",)
    layers: ClassVar[tuple[str, ...]] = ("lines",)

    def score(self, search: "Search") -> "Array":
        from sketchfind.methods.arp.match import ArpMatch

        return ArpMatch(search, self).scores()

    def explain(self, search: "Search") -> "Explanation":
        from sketchfind.methods.arp.match import ArpMatch

        return ArpMatch(search, self).explain()
