"""Makes a tower in the background, so that the caller can work meanwhile, and can stop though the network stalls."""

import threading

from sketchfind.model.download import Step
from sketchfind.model.towers import Tower

_REPORT_SECONDS = 0.2
_PARTING_SECONDS = 1.0  # enough unless the network has stalled, and then the thread ends by itself


class _Cancelled(BaseException):
    pass


class Fetch:
    """Starts at once, unless the tower is ready."""

    def __init__(self, tower: Tower) -> None:
        self._tower = tower
        self._downloaded = 0
        self._cancelled = False
        self._error: BaseException | None = None
        self._done = threading.Event()
        if tower.is_ready():
            self._done.set()
        else:
            threading.Thread(target=self._make, name=f"fetch {tower.name}", daemon=True).start()

    def wait(self, step: Step) -> None:
        """`step` may raise, to stop waiting."""
        while not self._done.wait(_REPORT_SECONDS):
            step(self._downloaded, self._tower.size if self._downloaded else 0)
        if self._error:
            raise self._error

    def close(self) -> None:
        """What has been downloaded stays for the next time."""
        self._cancelled = True
        self._done.wait(_PARTING_SECONDS)

    def _make(self) -> None:
        try:
            self._tower.make(self._advance)
        except BaseException as error:
            self._error = error
        self._done.set()

    def _advance(self, downloaded: int | None) -> None:
        if self._cancelled:
            raise _Cancelled
        self._downloaded = downloaded or self._downloaded
