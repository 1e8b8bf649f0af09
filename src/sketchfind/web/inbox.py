"""Reads each drawing that a pen or scanner drops into a folder."""

import os
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sketchfind.errors import InputError
from sketchfind.ink.read import NotASketch, read_editable
from sketchfind.media.formats import PICTURE_SUFFIXES
from sketchfind.web.schema import InboxItem, ReadDrawing

_LOOK_SECONDS = 0.3  # scanners write to network shares, which send no events
_PATIENCE_SECONDS = 5.0  # a scanner may pause this long within a file
_IGNORED_SUFFIXES = (
    ".tmp",
    ".part",
    ".partial",
    ".crdownload",
    ".thm",
)  # unfinished, or a camera's thumbnail
# Only a file with one of these is meant as a drawing whatever it holds. Scanners write others beside theirs.
_SKETCH_SUFFIXES = {*PICTURE_SUFFIXES, ".svg", ".inkml"}


class _Version(NamedTuple):
    modified: int
    size: int
    name: str


class Inbox:
    """Files that are there at the start are left alone, and nothing in the folder is ever changed."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise InputError(f"the inbox {folder} is not a folder")
        self.latest: InboxItem | None = None
        self._folder = folder
        self._taken: InboxItem | None = None
        self._listed = self._listing()
        self._handled = set(self._listed)
        self._failures: dict[_Version, tuple[float, str]] = {}
        """When and why each failed, until it has changed or been reported."""
        self._stop = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._listen, name="inbox", daemon=True).start()

    def stop(self) -> None:
        self._stop.set()

    def take(self) -> InboxItem | None:
        """The latest item. Until a drawing has been taken, only another drawing replaces it."""
        self._taken = item = self.latest
        return item

    def look(self, now: float) -> None:
        """Read the files that have stayed the same since the last look. `now` is in seconds."""
        before, self._listed = self._listed, self._listing()
        self._handled &= self._listed
        self._failures = {file: failure for file, failure in self._failures.items() if file in self._listed}
        for file in sorted((self._listed & before) - self._handled):
            self._handled.add(file)
            self._read(file, now)
        for file, (failed, reason) in list(self._failures.items()):
            drawing_waits = self.latest and self.latest.content and self.latest is not self._taken
            if now - failed >= _PATIENCE_SECONDS and not drawing_waits:
                del self._failures[file]
                self._offer(file, None, reason)

    def _listen(self) -> None:
        while not self._stop.wait(_LOOK_SECONDS):
            with suppress(OSError):  # the share is away, or a file went between listing and looking
                self.look(time.monotonic())

    def _listing(self) -> set[_Version]:
        with os.scandir(self._folder) as entries:
            files = {
                each.name: each.stat() for each in entries if _may_be_drawing(each.name) and each.is_file()
            }
        return {
            _Version(stat.st_mtime_ns, stat.st_size, name) for name, stat in files.items() if stat.st_size
        }

    def _read(self, file: _Version, now: float) -> None:
        path = self._folder / file.name
        try:
            drawing, options = read_editable(path)
        except InputError as error:
            reason = str(error).removeprefix(f"{path}: ")
            if path.suffix.lower() in _SKETCH_SUFFIXES or not isinstance(error, NotASketch):
                self._failures[file] = now, reason
        else:
            self._offer(file, ReadDrawing(drawing=drawing, options=options), None)

    def _offer(self, file: _Version, content: ReadDrawing | None, error: str | None) -> None:
        number = self.latest.number + 1 if self.latest else 1
        name = file.name.encode(errors="replace").decode()
        self.latest = InboxItem(number=number, name=name, content=content, error=error)


def _may_be_drawing(name: str) -> bool:
    return not (name.startswith((".", "~")) or name.lower().endswith(_IGNORED_SUFFIXES))
