"""What an index's folder holds, and who may read it."""

import os
from contextlib import suppress
from pathlib import Path

from sketchfind.errors import IndexUnavailable

CATALOGUE, LOCK, COLUMNS = "catalogue.sqlite", "writer.lock", "columns"

_OURS = (CATALOGUE, LOCK, "shortlist.sqlite", ".")


def claim(folder: Path) -> None:
    """Start an index in a new or empty folder, or in one whose catalogue was deleted."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    others = [path for path in folder.iterdir() if not path.name.startswith(_OURS) and path.name != "server"]
    if others and (
        others != [folder / COLUMNS] or not all(name.endswith(".bin") for name in os.listdir(others[0]))
    ):
        raise IndexUnavailable(f"{folder} holds other files: name a new or empty folder for the index")
    (folder / CATALOGUE).touch(0o600)
    make_private(folder)


def make_private(folder: Path) -> None:
    """The parts too, since the folder may be a shared one that is not ours to change."""
    for path in (folder, folder / COLUMNS, *folder.glob(f"{CATALOGUE}*")):
        with suppress(OSError):  # some file systems have no permissions
            path.chmod(path.stat().st_mode & 0o700)
