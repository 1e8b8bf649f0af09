"""Turns a failure to write into a one-line error."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sketchfind.errors import InputError


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """For a file, or for a folder and the files in it."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {error.filename or path}: {error.strerror}") from None
