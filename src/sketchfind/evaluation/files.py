"""Writing into a folder that the user names."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sketchfind.reports.writing import writing


@contextmanager
def writing_into(folder: Path) -> Iterator[None]:
    """Make the folder, and turn a failure to write there into a one-line error."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        yield


def file_stem(name: str) -> str:
    """Other packages choose the names of their methods and features, which need not suit a file."""
    return re.sub(r"[^\w.+-]", "_", name)
