"""Records what a folder of converted files holds, so that damage to it is noticed."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

_MANIFEST = "manifest.json"


def seal(folder: Path) -> None:
    """Bring the folder's files to disk, and record them."""
    files = {path.name: [*_stamp(path), checksum(path)] for path in folder.iterdir()}
    (folder / _MANIFEST).write_text(json.dumps(files), encoding="utf-8")
    for path in folder.iterdir():
        with path.open("r+b") as stream:
            os.fsync(stream.fileno())


def damaged_files(folder: Path, *, thorough: bool = False) -> list[str]:
    """The names of those that are missing or changed. Unless `thorough`, size and time vouch for a file."""
    try:
        files = json.loads((folder / _MANIFEST).read_bytes()).items()
        damaged = [name for name, recorded in files if not _is_as_recorded(folder / name, recorded, thorough)]
    except (OSError, ValueError, AttributeError, LookupError, TypeError):
        return [_MANIFEST]
    for name in damaged if thorough else ():
        with suppress(OSError):
            os.utime(folder / name)  # so that the quick look finds it too
    return damaged


def checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _is_as_recorded(path: Path, recorded: list[object], thorough: bool) -> bool:
    try:
        return (not thorough and _stamp(path) == recorded[:2]) or checksum(path) == recorded[2]
    except OSError:
        return False


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]
