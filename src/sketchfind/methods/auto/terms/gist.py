"""Whether sketch and picture show the same as a whole, wherever it is."""

from collections.abc import Sequence
from typing import ClassVar

from sketchfind.arrays import Array
from sketchfind.features.learned import WHITENED_LENGTH
from sketchfind.measures.embedding import concept_scores, embedding_products
from sketchfind.methods.auto.clues import Clues
from sketchfind.methods.auto.term import Columns, Diminishing, Stage


class SketchEmbedding(Diminishing):
    """The cosine of the two whitened embeddings."""

    reads = "lines"
    needs = ("embedding", "traits")
    stages = (Stage.ROUGH, Stage.EXACT)
    channels: ClassVar = {"cosine": 0.4}

    def __init__(self, clues: Clues, stage: Stage) -> None:
        super().__init__(clues, stage)
        self._query = clues.view.embedding

    def raw(self, columns: Columns, rows: Array) -> Sequence[Array]:
        products = embedding_products(self._query, columns["embedding"], rows)
        return [(products / columns["traits"][rows, WHITENED_LENGTH])[:, None]]


class Concepts(Diminishing):
    """Each side is compared with words first, which bridges the gap between drawings and photos."""

    reads = "lines"
    needs = ("traits",)
    channels: ClassVar = {"agreement": 0.4}

    def __init__(self, clues: Clues, stage: Stage) -> None:
        super().__init__(clues, stage)
        self._shares = clues.view.concepts

    def raw(self, columns: Columns, rows: Array) -> Sequence[Array]:
        return [concept_scores(self._shares, columns["traits"], rows)[:, None]]
