"""The fitted weights of the default method, and the standardising that they apply to."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from sketchfind.arrays import Array

FILE = Path(__file__).with_name("weights.json")

SOFTNESS = 0.6
"""How softly the best placement is chosen."""
SURE_OUTLINE = 4.0
"""The standard score past which outlines seldom agree by chance, and so count for more."""
FITTING_TEXT = 4.5
"""The standard score at which a picture simply fits the words, and a higher one says little more."""

_TYPICAL_COUNTS_AS = 16  # sample pictures
_LEAST_DEVIATION = 0.4  # of the typical one


@dataclass(frozen=True)
class Mix:
    """Weights of standard scores. Their sum is a log-odds, which makes two mixes comparable."""

    outline: float
    sure_outline: float
    departures: list[float]
    """The prior over placements, a weight for each of `Placements.departures`."""
    offset: float = 0
    cells: float = 0
    whole: float = 0
    concepts: float = 0
    text: float = 0
    fitting_text: float = 0
    paint: float = 0

    def placed(self, outline: Array, cells: Array | None) -> Array:
        """The evidence that depends on where the sketch lies."""
        evidence = self.outline * outline + self.sure_outline * np.maximum(outline - SURE_OUTLINE, 0)
        return np.asarray(evidence if cells is None else evidence + self.cells * cells)

    def worded(self, text: Array) -> Array:
        """The evidence of words beside other evidence."""
        return self.text * text + self.fitting_text * np.minimum(text, FITTING_TEXT)

    def prior(self, departures: Array) -> Array:
        """Of each placement, as a log."""
        odds = (departures * np.array(self.departures, np.float32)).sum(axis=1)
        return np.asarray(odds - soft_maximum(odds))


@dataclass(frozen=True)
class Weights:
    learned: Mix
    model_free: Mix
    typical: dict[str, float]
    """The deviation of each raw score over the gallery."""


@cache
def weights() -> Weights:
    stored = json.loads(FILE.read_text(encoding="utf-8"))
    return Weights(Mix(**stored["learned"]), Mix(**stored["model_free"]), stored["typical"])


def soft_maximum(values: Array) -> Array:
    """Over the last axis."""
    best = values.max(axis=-1, keepdims=True)
    return np.asarray(
        best[..., 0] + SOFTNESS * np.log(np.exp(np.maximum(values - best, -30) / SOFTNESS).sum(axis=-1))
    )


class ZScore:
    """RequestQueue one kind of raw score into standard ones, by how it spreads over the library's fixed sample."""

    def __init__(self, name: str, sample: Array) -> None:
        self.mean = float(sample.mean(dtype=float))
        self.raw_deviation = float(sample.std(dtype=float))
        # The typical spread is blended in, since five pictures say little about one.
        own = len(sample) / (len(sample) + _TYPICAL_COUNTS_AS)
        typical = weights().typical[name]
        blended = (own * self.raw_deviation**2 + (1 - own) * typical**2) ** 0.5
        self._deviation: float = max(blended, _LEAST_DEVIATION * typical)

    def __call__(self, raw: Array, weight: float = 1.0) -> Array:
        """In place: at a million pictures, fresh arrays would cost as much as the scan."""
        raw -= self.mean
        raw *= weight / self._deviation
        return raw


class Term:
    """A raw score of rows, standardised."""

    def __init__(self, name: str, raw: Callable[[Array], Array], sample: Array) -> None:
        self._raw = raw
        self.standard = ZScore(name, raw(sample))

    def __call__(self, rows: Array, weight: float = 1.0) -> Array:
        return self.standard(self._raw(rows), weight)
