"""Turns the published weights into the files that `Network` runs."""

from pathlib import Path

import numpy as np

from sketchfind.model import siglip
from sketchfind.model.published import TOKENIZER_FILE, Weights


def convert_vision(weights: Weights, folder: Path, *, int8: bool, merging: bool) -> None:
    (folder / "vision.onnx").write_bytes(siglip.vision_graph(weights, int8=int8, merging=merging))
    np.save(folder / "positions.npy", siglip.patch_positions(weights))


def convert_text(weights: Weights, tokenizer: bytes, folder: Path, *, int8: bool) -> None:
    (folder / "text.onnx").write_bytes(siglip.text_graph(weights, int8=int8))
    np.save(
        folder / "vocabulary.npy", weights("text_model.embeddings.token_embedding.weight").astype(np.float16)
    )
    (folder / TOKENIZER_FILE).write_bytes(tokenizer)
