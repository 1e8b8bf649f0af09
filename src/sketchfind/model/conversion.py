"""Turns the published weights into the files that `Network` runs. After this, the download is not needed."""

import os
import shutil
import tempfile
from pathlib import Path

import numpy as np
from safetensors import safe_open

from sketchfind.model import siglip
from sketchfind.model.download import TOKENIZER, WEIGHTS
from sketchfind.model.graph import Graph
from sketchfind.model.shapes import WIDTH


def convert(published: Path, target: Path, *, int8: bool, merging: bool) -> None:
    """`target` appears whole or not at all."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=target.parent) as scratch,
        safe_open(published / WEIGHTS, "np") as file,
    ):
        folder = Path(scratch) / "model"
        folder.mkdir()
        (folder / "vision.onnx").write_bytes(siglip.vision_graph(file.get_tensor, int8=int8, merging=merging))
        (folder / "text.onnx").write_bytes(siglip.text_graph(file.get_tensor, int8=int8))
        (folder / "probe.onnx").write_bytes(probe_graph(int8=int8))
        np.save(folder / "positions.npy", siglip.patch_positions(file.get_tensor))
        vocabulary = file.get_tensor("text_model.embeddings.token_embedding.weight")
        np.save(folder / "vocabulary.npy", vocabulary.astype(np.float16))
        shutil.copyfile(published / TOKENIZER, folder / TOKENIZER)
        for path in folder.iterdir():
            with path.open("r+b") as stream:
                os.fsync(stream.fileno())
        if not target.exists():  # another process may have been quicker
            folder.rename(target)


def probe_graph(*, int8: bool) -> bytes:
    """Adds up WIDTH ones, which int8 represents by its largest values."""
    graph = Graph(int8=int8)
    return graph.serialised(
        sums=graph.linear(graph.input("ones", [16, WIDTH]), np.ones((WIDTH, 16)), np.zeros(16))
    )
