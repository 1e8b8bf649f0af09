"""Writing to a file or folder that the user names."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sketchfind.errors import InputError, reason_of


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write the file, or the folder and the files in it, into a one-line error."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {error.filename or path}: {reason_of(error)}") from None


@contextmanager
def writing_into(folder: Path) -> Iterator[None]:
    """The same, once the folder is made."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        yield


def file_stem(name: str) -> str:
    """Other packages choose the names of their methods and features, which need not suit a file."""
    return re.sub(r"[^\w.+-]", "_", name)
