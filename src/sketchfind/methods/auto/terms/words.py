"""How well the picture fits the words, and those that the user does not want."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.constants import picture_constants
from sketchfind.measures.embedding import embedding_products, text_query
from sketchfind.methods.auto.clues import Clues
from sketchfind.methods.auto.term import Columns, Stage, Term

_FITTING = 4.5  # the standard score at which a picture simply shows the thing named
_SENTENCE_BYTES = 40  # a text this long describes one picture, so that a still better fit says more
_LEAST_DETAIL = 0.1
# For a noun, a phrase and a sentence: the model's cosines that most right pictures reach, and that the better half do.
_TEXT_BYTES = (8, 18, _SENTENCE_BYTES)
_FAIR_AND_GOOD = ((0.08, 0.11, 0.118), (0.1, 0.13, 0.145))
_CHANCE_LIKENESS = 1.0  # the standard score up to which a picture has nothing to do with something unwanted


class Words(Term):
    reads = "text"
    needs = ("embedding",)
    channels: ClassVar = {"fit": 1.4, "closer fit": 1.4}

    def __init__(self, clues: Clues, stage: Stage) -> None:
        super().__init__(clues, stage)
        text = clues.search.network.encode_text(clues.query.text)
        self._query = text_query(text)
        length = len(clues.query.text.encode())
        self._detail = np.float32(np.clip(length / _SENTENCE_BYTES, _LEAST_DETAIL, 1) ** 2)
        cosines = np.array([np.interp(length, _TEXT_BYTES, each) for each in _FAIR_AND_GOOD])
        self.fair_and_good = tuple((cosines - text @ picture_constants().embedding_mean).tolist())

    def raw(self, columns: Columns, rows: Array) -> Sequence[Array]:
        return [embedding_products(self._query, columns["embedding"], rows)[:, None]]

    def evidence(self, raw: Sequence[Array]) -> Sequence[Array]:
        (fit,) = super().evidence(raw)
        return np.minimum(fit, _FITTING), np.maximum(fit - _FITTING, 0) * self._detail


class Unwanted(Term):
    """Pushes a picture down by its likeness to the nearest of some things."""

    channels: ClassVar = {"likeness": -1.0}

    def calibrate(self, sample: Sequence[Array], typical: Sequence[float]) -> None:
        super().calibrate(sample, list(typical[:1]) * len(sample))

    def evidence(self, raw: Sequence[Array]) -> Sequence[Array]:
        return [np.maximum(np.max(super().evidence(raw), axis=0) - _CHANCE_LIKENESS, 0)]


class UnwantedWords(Unwanted):
    reads = "unwanted"
    needs = ("embedding",)
    channels: ClassVar = {"likeness": -4.0}  # more than words pull up, since the thing often comes with them

    def __init__(self, clues: Clues, stage: Stage) -> None:
        super().__init__(clues, stage)
        self._queries = [
            text_query(clues.search.network.encode_text(each)) for each in clues.query.unwanted_words
        ]

    def raw(self, columns: Columns, rows: Array) -> Sequence[Array]:
        return [embedding_products(query, columns["embedding"], rows)[:, None] for query in self._queries]
