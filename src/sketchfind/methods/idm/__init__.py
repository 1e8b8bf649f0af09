"""The image distortion model (section 4.2.2 of the sketch paper)."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from sketchfind.methods.idm.options import IdmOptions

if TYPE_CHECKING:
    from sketchfind.arrays import Array
    from sketchfind.search.context import Search
    from sketchfind.search.explanation import Explanation


@dataclass(frozen=True)
class Idm(IdmOptions):
    name: ClassVar[str] = "idm"
    summary: ClassVar[str] = (
        "The image distortion model: each patch of the sketch seeks its best match nearby."
    )
    takes: ClassVar[tuple[str, ...]] = ("sketch",)
    layers: ClassVar[tuple[str, ...]] = ("lines",)

    def score(self, search: "Search") -> "Array":
        from sketchfind.methods.idm.match import IdmMatch

        return IdmMatch(search, self).scores()

    def explain(self, search: "Search") -> "Explanation":
        from sketchfind.methods.idm.match import IdmMatch

        return IdmMatch(search, self).explain()
