"""python -m benchmarks.ablation DATA WORK: the default method with one term taken away at a time, and not refitted."""

from pathlib import Path
from unittest import mock

from benchmarks import galleries
from benchmarks.common import run_parts
from benchmarks.quality import recalls
from fitting.remembering import RememberingNetwork
from sketchfind import Library
from sketchfind.methods.auto import scoring
from sketchfind.methods.auto.term import Stage
from sketchfind.methods.auto.terms import TERMS, gist

TABLES = {"scenes/memory.csv": "lines", "known-item/memory.csv": "lines", "scenes/labels.jsonl": "labels"}


def without_each(data: Path, work: Path) -> None:
    """Only the last stage loses the term, so that every variant orders the same shortlist."""
    for table, part in TABLES.items():
        index = galleries.indexed(data, work, table.partition("/")[0])
        with Library(index, network=RememberingNetwork(work / "seen")) as library:
            recalls(f"{table}, everything", library, data / table)
            for term in (each for each in TERMS if each.reads == part and Stage.EXACT in each.stages):
                with mock.patch.object(term, "stages", tuple(set(term.stages) - {Stage.EXACT})):
                    recalls(f"  without {term.__name__}", library, data / table)


def embedding_alone(data: Path, work: Path) -> None:
    """Our own picture vector: int8, centred for photos and for sketches, and partly whitened."""
    for table in (table for table, part in TABLES.items() if part == "lines"):
        index = galleries.indexed(data, work, table.partition("/")[0])
        with Library(index) as library, mock.patch.object(scoring, "TERMS", [gist.SketchEmbedding]):
            recalls(f"{table}, the embedding alone", library, data / table)


if __name__ == "__main__":
    run_parts(without_each, embedding_alone)
