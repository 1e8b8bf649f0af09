"""The sketch paper's two methods as a cascade."""

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from sketchfind.methods.arp import Arp
from sketchfind.methods.idm import Idm
from sketchfind.methods.shared_options import BLANK
from sketchfind.search.options import Option, option

if TYPE_CHECKING:
    from sketchfind.arrays import Array
    from sketchfind.search.context import Search


@dataclass(frozen=True)
class ArpIdm(Idm, Arp):
    name = "arp-idm"
    summary = "ARP picks candidates, and IDM puts them in order."

    candidates: int = option(
        1000, Option("integer", "How many of ARP's best are ranked by IDM.", 1, 10_000_000)
    )
    arp_blank: str = option("empty", Option("choice", "`blank` for the ARP stage.", choices=BLANK.choices))

    def score(self, search: "Search") -> "Array":
        rough = Arp.score(replace(self, blank=self.arp_blank), search)
        return search.reranked(rough, self.candidates, partial(Idm.score, self))
