"""The fitted numbers of the default method."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sketchfind.arrays import Array
from sketchfind.methods.auto.term import Stage, Term

FILE = Path(__file__).with_name("weights.json")


class Weights(NamedTuple):
    channels: dict[str, dict[str, list[float]]]
    """By tier and stage, and then by term and channel: the weight for a single thing, and for a whole scene."""
    typical: dict[str, list[float]]
    """By stage and term, the deviation of each raw score over the galleries."""
    fair_and_good: dict[str, list[float]]
    """By tier and part, the scores that most sought pictures reach, and that the better half do."""

    def of(self, term: type[Term], tier: str, stage: Stage, scene_share: float) -> Array:
        """One for each of the term's channels. With them, a score is the log-odds of being the picture sought."""
        fitted = self.channels.get(f"{tier} {stage}", {})
        ends = [
            fitted.get(f"{term.__name__} {name}", [start, start]) for name, start in term.channels.items()
        ]
        return np.asarray(np.array(ends) @ (1 - scene_share, scene_share), np.float32)


@cache
def weights() -> Weights:
    return Weights(**json.loads(FILE.read_text(encoding="utf-8")))
