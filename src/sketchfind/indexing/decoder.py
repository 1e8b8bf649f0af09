"""Drives one worker process, and replaces it when it crashes or hangs."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import Any

from sketchfind.errors import SketchfindError, UnreadableFile
from sketchfind.indexing import worker
from sketchfind.indexing.priority import lower_priority
from sketchfind.media.metadata import Metadata
from sketchfind.media.thumbnails import Thumbnail

COMMAND = [sys.executable, "-P", "-m", worker.__name__]
PATIENCE_SECONDS = 60.0
"""How long an answer may take, plus a second for each megabyte of the file."""

_SPOOL_BYTES = 1 << 19
_ON_WINDOWS = 0
if sys.platform == "win32":
    _ON_WINDOWS = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS


class DecoderCrashed(UnreadableFile):
    """The process died without being told to."""


class DecoderHung(UnreadableFile):
    """The process gave no answer in time, and was ended."""


class Decoded:
    """A file's thumbnails and metadata. Those of a long clip wait on disk rather than in memory."""

    def __init__(self) -> None:
        self.metadata = Metadata()
        self._spool = SpooledTemporaryFile(_SPOOL_BYTES)  # noqa: SIM115 (copies of a file share it)
        self._count = 0
        self.longest_side = 0

    def add(self, thumbnail: Thumbnail) -> None:
        pickle.dump(thumbnail, self._spool)
        self._count += 1
        self.longest_side = max(self.longest_side, thumbnail.width, thumbnail.height)

    def thumbnails(self) -> Iterator[Thumbnail]:
        self._spool.seek(0)
        return (pickle.load(self._spool) for _ in range(self._count))

    def __del__(self) -> None:
        self._spool.close()


class Decoder:
    """For use by one thread, though `stop` may come from another. The process starts when first needed."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._patience = PATIENCE_SECONDS
        self._stopped = False

    def read(self, path: str, size: int) -> bytes:
        """Have the file read, and return its hash."""
        if self._process is None:
            self._start()
        self._patience = PATIENCE_SECONDS + size / 1e6
        try:
            return bytes(self._exchange(path))
        except DecoderHung:  # nothing was decoded yet, so the disk is at fault rather than the file
            raise TimeoutError(f"its disk gave no answer in {self._patience:.0f} seconds") from None

    def decode(self) -> Decoded:
        """Decode the file that was read last."""
        return self._answers(worker.DECODE)

    def read_for(self, request: int, path: str, size: int) -> tuple[bytes, Decoded]:
        """The hash, and the answer to one of the worker's requests."""
        return self.read(path, size), self._answers(request)

    def stop(self) -> None:
        """End the process for good, and with it any wait for an answer."""
        self._stopped = True
        if process := self._process:
            process.kill()

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()

    def _answers(self, request: int) -> Decoded:
        decoded = Decoded()
        answer = self._exchange(request)
        while isinstance(answer, Thumbnail):
            decoded.add(answer)
            answer = self._exchange()
        decoded.metadata = answer
        return decoded

    def _start(self) -> None:
        if self._stopped:
            raise SketchfindError("indexing was stopped")
        self._process = subprocess.Popen(
            COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,  # Ctrl-C is for the parent, which would else blame the file
            creationflags=_ON_WINDOWS,
        )
        lower_priority(self._process.pid)
        try:
            self._exchange()
        except UnreadableFile:
            raise SketchfindError(f"cannot start a decoder process: try `{' '.join(COMMAND)}`") from None

    def _exchange(self, *requests: object) -> Any:
        process = self._process
        assert process and process.stdin and process.stdout
        watchdog = threading.Timer(self._patience, process.kill)
        watchdog.start()
        try:
            for request in requests:
                pickle.dump(request, process.stdin)
                process.stdin.flush()
            answer = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            watchdog.join(0.05)
            hung = watchdog.finished.is_set()
            self.close()
            if hung:
                raise DecoderHung(f"the decoder gave no answer in {self._patience:.0f} seconds") from None
            raise DecoderCrashed("the decoder crashed") from None
        finally:
            watchdog.cancel()
        if isinstance(answer, Exception):
            raise answer
        return answer
