"""Packs files into a ZIP archive while it is being downloaded."""

import io
import itertools
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

_CHUNK_BYTES = 2**20
_NOTE = "missing files.txt"
# What Windows forbids in a name or takes for a folder, and the stand-ins for bytes that are not Unicode.
_UNPORTABLE = re.compile(r'[\x00-\x1f\\:*?"<>|\ud800-\udfff]')


class _Pipe(io.RawIOBase):
    """Cannot seek, so `zipfile` writes each file's size and checksum after its data."""

    def __init__(self) -> None:
        self._written: list[bytes] = []

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._written.append(data)
        return len(data)

    def drain(self) -> bytes:
        written, self._written = self._written, []
        return b"".join(written)


def zipped(paths: Sequence[Path]) -> Iterator[bytes]:
    """Uncompressed, as pictures do not shrink. Files that have gone meanwhile are named in a note."""
    pipe = _Pipe()
    missing = []
    with zipfile.ZipFile(pipe, "w") as archive:
        for path, name in zip(paths, _distinct_names(paths), strict=True):
            try:
                member = zipfile.ZipInfo.from_file(path, name, strict_timestamps=False)
                source = path.open("rb")
            except OSError:
                missing.append(name)
                continue
            with source, archive.open(member, "w") as target:
                while chunk := source.read(_CHUNK_BYTES):
                    target.write(chunk)
                    yield pipe.drain()
        if missing:
            archive.writestr(_NOTE, "\n".join(missing))
    yield pipe.drain()


def _distinct_names(paths: Sequence[Path]) -> Iterator[str]:
    """Cameras repeat names from folder to folder, and most file systems ignore letter case."""
    taken = set()
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: itertools.count(2))
    for path in paths:
        name = path.name
        while (portable := _UNPORTABLE.sub("_", name)).casefold() in taken:
            name = f"{path.stem} ({next(numbers[path.name.casefold()])}){path.suffix}"
        taken.add(portable.casefold())
        yield portable
