"""The published model as spans of bytes, each of which can be fetched and verified without the others."""

import hashlib
import json
import logging
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import ModelUnavailable
from sketchfind.model.shapes import REPOSITORY

WEIGHTS_FILE, TOKENIZER_FILE = "model.safetensors", "tokenizer.model"
REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
CHUNK = 2**25
"""Each span has a SHA-256 for every so many bytes, so that damage shows long before a download ends."""

_log = logging.getLogger(__name__)

Weights = Callable[[str], Array]
"""A tensor by its published name."""


class Span(NamedTuple):
    name: str
    file: str
    start: int
    stop: int

    @property
    def size(self) -> int:
        return self.stop - self.start


HEADER = Span("header", WEIGHTS_FILE, 0, 49_032)
TEXT = Span("text", WEIGHTS_FILE, HEADER.stop, 1_129_264_008)
VISION = Span("vision", WEIGHTS_FILE, TEXT.stop, 1_500_800_904)
TOKENIZER = Span("tokenizer", TOKENIZER_FILE, 0, 4_241_003)


class Copy(NamedTuple):
    """A span on this machine: in the whole published file, or in a file of its own."""

    span: Span
    path: Path
    offset: int = 0

    def read(self) -> bytes:
        return np.fromfile(self.path, np.uint8, self.span.size, offset=self.offset).tobytes()

    def checksums(self, start: int = 0) -> Iterator[str]:
        """Of each chunk, from the one at byte `start` of the span."""
        with self.path.open("rb") as stream:
            stream.seek(self.offset + start)
            for at in range(start, self.span.size, CHUNK):
                yield hashlib.sha256(stream.read(min(CHUNK, self.span.size - at))).hexdigest()

    def verified(self, start: int = 0) -> int:
        """Up to which byte the span is as published, in whole chunks. Those before `start` are trusted."""
        expected = _checksums()[self.span.name]
        for at, found in enumerate(self.checksums(start), start // CHUNK):
            if found != expected[at]:
                return at * CHUNK
        return self.span.size


def weights_in(header: Copy, tower: Copy) -> Weights:
    """Reads one tower's tensors, all float32. The safetensors library would want the whole file."""
    text = header.read()
    end_of_header = 8 + int.from_bytes(text[:8], "little")
    tensors = json.loads(text[8:end_of_header])

    def weights(name: str) -> Array:
        start, stop = tensors[name]["data_offsets"]
        offset = tower.offset + end_of_header + start - tower.span.start
        return np.fromfile(tower.path, "<f4", (stop - start) // 4, offset=offset).reshape(
            tensors[name]["shape"]
        )

    return weights


def check_folder(folder: Path) -> None:
    """A quick look at a folder that is said to hold the model."""
    for last in TOKENIZER, VISION:
        if not (folder / last.file).is_file() or (folder / last.file).stat().st_size != last.stop:
            raise _refusal(folder, f"does not hold the {last.file} of {REPOSITORY}")


def in_folder(folder: Path, span: Span) -> Copy:
    copy = Copy(span, folder / span.file, span.start)
    if copy.verified() < span.size:
        raise _refusal(folder, f"has a {span.file} that is damaged, or is not the published {REPOSITORY}")
    return copy


def _refusal(folder: Path, reason: str) -> ModelUnavailable:
    _log.warning("The model was looked for in %s.", folder)  # not in the error, which a visitor may see
    return ModelUnavailable(f"the folder named for the model {reason}")


@cache
def _checksums() -> dict[str, list[str]]:
    return dict(json.loads(Path(__file__).with_name("checksums.json").read_bytes()))
