"""The part of the folders that a scan has to look at."""

import os
from collections.abc import Collection, Iterator

from sketchfind.indexing.photos_library import is_photos_library


class Scope:
    """Everything, or only what the `changed` files and folders touch. Folders' paths end in a separator."""

    def __init__(self, changed: Collection[str] | None = None) -> None:
        self._everything = changed is None
        paths = [_widened(path) for path in changed or ()]
        self._trees = {path + os.sep for path in paths}
        self._parents = {os.path.join(os.path.dirname(path), "") for path in paths}
        self._way = {above for parent in self._parents for above in _upwards(parent)}

    def enters(self, folder: str) -> bool:
        """It is listed, or lies on the way to one that is."""
        return folder in self._way or self.lists(folder)

    def lists(self, folder: str) -> bool:
        return self._everything or folder in self._parents or not self._trees.isdisjoint(_upwards(folder))


def _upwards(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = folder[: folder.rfind(os.sep, 0, -1) + 1]


def _widened(path: str) -> str:
    """In a Photos library, one file's arrival decides whether another is wanted."""
    return next((above[:-1] for above in _upwards(path + os.sep) if is_photos_library(above[:-1])), path)
