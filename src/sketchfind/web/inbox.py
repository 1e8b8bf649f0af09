"""Reads each drawing that a pen or scanner drops into a folder."""

import os
import threading
from contextlib import suppress
from pathlib import Path

from sketchfind.errors import InputError
from sketchfind.ink.read import read_editable
from sketchfind.web.schema import InboxItem, ReadDrawing

_LOOK_SECONDS = 0.3  # scanners write to network shares, which send no events
_UNFINISHED = (".tmp", ".part", ".partial", ".crdownload")


class Inbox:
    """Files that are there at the start are left alone, and nothing in the folder is ever changed."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise InputError(f"the inbox {folder} is not a folder")
        self.latest: InboxItem | None = None
        self._folder = folder
        self._handled = self._listing()
        self._stop = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._listen, name="inbox", daemon=True).start()

    def stop(self) -> None:
        self._stop.set()

    def _listen(self) -> None:
        before = self._handled
        while not self._stop.wait(_LOOK_SECONDS):
            with suppress(OSError):  # the share is away, or a file went between listing and looking
                now = self._listing()
                # A file is complete once it has stayed the same between two looks.
                for _, _, name in sorted((now & before) - self._handled):
                    self._read(name)
                self._handled = now & before | now & self._handled
                before = now

    def _listing(self) -> set[tuple[int, int, str]]:
        with os.scandir(self._folder) as entries:
            files = [each for each in entries if each.is_file() and not each.name.startswith((".", "~"))]
        return {
            (each.stat().st_mtime_ns, each.stat().st_size, each.name)
            for each in files
            if each.stat().st_size and not each.name.lower().endswith(_UNFINISHED)
        }

    def _read(self, name: str) -> None:
        content = problem = None
        try:
            drawing, options = read_editable(self._folder / name)
            content = ReadDrawing(drawing=drawing, options=options)
        except InputError as error:
            problem = str(error).removeprefix(f"{self._folder / name}: ")
        number = self.latest.number + 1 if self.latest else 1
        self.latest = InboxItem(
            number=number, name=name.encode(errors="replace").decode(), content=content, error=problem
        )
