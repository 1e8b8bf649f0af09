"""How like the examples a picture is. Examples add up, and of a clip's frames the best counts."""

from collections.abc import Sequence
from functools import reduce
from typing import ClassVar

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.learned import PLAIN_LENGTH
from sketchfind.measures.cells import correspondence
from sketchfind.measures.embedding import embedding_products, picture_query
from sketchfind.methods.auto.clues import Clues
from sketchfind.methods.auto.term import Columns, Stage, Term
from sketchfind.methods.auto.terms.words import Unwanted
from sketchfind.query.parts import Example

# The cosines that most photos of the same kind of thing reach, and that the closer do.
_FAIR_AND_GOOD = (0.3, 0.5)
_COPY_FLOOR = 0.25  # the cells of unrelated pictures seldom correspond better


class Examples(Term):
    """The cosine of the centred embeddings."""

    reads = "like"
    needs = ("embedding", "traits")
    channels: ClassVar = {"cosine": 2.0}
    fair_and_good = _FAIR_AND_GOOD

    def __init__(self, clues: Clues, stage: Stage) -> None:
        super().__init__(clues, stage)
        self._queries = [_queries(clues, example) for example in clues.query.likes]

    def raw(self, columns: Columns, rows: Array) -> Sequence[Array]:
        return [
            reduce(np.add, (_cosines(frames, columns, rows) for frames in self._queries)) / len(self._queries)
        ]


class Copies(Term):
    """Puts altered copies first: a crop or a poor JPEG changes a picture's embedding more than its cells."""

    reads = "like"
    needs = ("cells",)
    stages = (Stage.EXACT,)
    channels: ClassVar = {"correspondence": 60.0}
    sample_size = 1  # the floor is the same in any library
    shortlist = 500  # a hard crop can rank that low by its embedding

    def __init__(self, clues: Clues, stage: Stage) -> None:
        super().__init__(clues, stage)
        cells = clues.features["cells"]
        self._records = [
            np.array(each) for like in clues.query.likes for each in clues.search.example_records(cells, like)
        ]

    def raw(self, columns: Columns, rows: Array) -> Sequence[Array]:
        best = np.max([correspondence(record, columns["cells"], rows) for record in self._records], axis=0)
        return [best.astype(np.float32)[:, None]]

    def evidence(self, raw: Sequence[Array]) -> Sequence[Array]:
        return [np.maximum(raw[0] - _COPY_FLOOR, 0)]


class UnwantedExamples(Unwanted):
    reads = "unlike"
    needs = ("embedding", "traits")
    channels: ClassVar = {"likeness": -1.2}  # less than an example pulls up: a near miss is still near

    def __init__(self, clues: Clues, stage: Stage) -> None:
        super().__init__(clues, stage)
        self._queries = [_queries(clues, example) for example in clues.query.unlikes]

    def raw(self, columns: Columns, rows: Array) -> Sequence[Array]:
        return [_cosines(frames, columns, rows) for frames in self._queries]


def _queries(clues: Clues, example: Example) -> list[Array]:
    return [
        picture_query(record) for record in clues.search.example_records(clues.features["embedding"], example)
    ]


def _cosines(frames: list[Array], columns: Columns, rows: Array) -> Array:
    products = reduce(np.maximum, (embedding_products(query, columns["embedding"], rows) for query in frames))
    return np.asarray(products / columns["traits"][rows, PLAIN_LENGTH])[:, None]
