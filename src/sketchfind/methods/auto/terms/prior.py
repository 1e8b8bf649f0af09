"""How likely each layout is before any picture is looked at."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from sketchfind.arrays import Array
from sketchfind.measures.layouts import DEPARTURES
from sketchfind.methods.auto.clues import Clues
from sketchfind.methods.auto.term import Columns, Stage, Term


class Prior(Term):
    """Its offset makes the scores of pictures in different tiers comparable."""

    reads = "lines"
    stages = (Stage.ROUGH, Stage.EXACT)
    channels: ClassVar = dict.fromkeys(("offset", *DEPARTURES), 0.0)

    def __init__(self, clues: Clues, stage: Stage) -> None:
        super().__init__(clues, stage)
        departures = stage.blended(clues.layouts, clues.layouts.departures)
        self._values = np.vstack([np.ones(len(departures), np.float32), departures.T])[:, None]

    def raw(self, columns: Columns, rows: Array) -> Sequence[Array]:
        return list(self._values)

    def evidence(self, raw: Sequence[Array]) -> Sequence[Array]:
        return raw
