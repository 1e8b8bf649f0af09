"""The fitted weights of the default method, and the standardising that they apply to."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.feature import Feature
from sketchfind.search.context import Search

FILE = Path(__file__).with_name("weights.json")

SOFTNESS = 0.6
"""How softly the best placement is chosen."""
SURE_OUTLINE = 4.0
"""The standard score past which outlines seldom agree by chance, and so count for more."""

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
    paint: float = 0

    def by_placement(self, outline: Array, cells: Array | None, departures: Array) -> Array:
        """Each placement's evidence plus its log prior."""
        prior = (departures * np.array(self.departures, np.float32)).sum(axis=1)
        evidence = self.outline * outline + self.sure_outline * np.maximum(outline - SURE_OUTLINE, 0)
        return np.asarray(
            evidence + (0 if cells is None else self.cells * cells) + (prior - soft_maximum(prior))
        )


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


def standardiser(
    search: Search, name: str, feature: Feature, measure: Callable[[Array], Array]
) -> Callable[[Array], Array]:
    """Turns raw scores into standard ones, by how `measure` spreads over the library's fixed sample.

    The typical spread is blended in, since five pictures say little about one.
    """
    sample = measure(search.sample(feature)).astype(np.float64)
    mean, own = float(sample.mean()), len(sample) / (len(sample) + _TYPICAL_COUNTS_AS)
    typical = weights().typical[name]
    variance = own * sample.var() + (1 - own) * typical**2
    deviation = max(float(variance) ** 0.5, _LEAST_DEVIATION * typical)
    return lambda raw: (raw - mean) / deviation


def standardised(
    search: Search, name: str, feature: Feature, measure: Callable[[Array], Array], rows: Array
) -> Array:
    return standardiser(search, name, feature, measure)(measure(rows))
