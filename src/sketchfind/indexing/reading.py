"""Reads queued files on all cores, decoding each distinct content once."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from queue import Empty, SimpleQueue
from typing import NamedTuple, TypeVar

from sketchfind.errors import MissingExtra, UnreadableFile, reason_of
from sketchfind.files.online import is_online_only
from sketchfind.indexing import worker
from sketchfind.indexing.decoder import Decoded, DecoderCrashed, DecoderHung
from sketchfind.indexing.executor import Decoding, Executor
from sketchfind.indexing.stamps import with_sample
from sketchfind.indexing.survey import Job
from sketchfind.media.metadata import Metadata, merge
from sketchfind.media.sidecars import read_sidecar
from sketchfind.store import folders
from sketchfind.store.contents import has_content
from sketchfind.store.database import Database
from sketchfind.store.files import FileRecord
from sketchfind.store.outdated import METADATA, PARTS, PIXELS, Outdated

_BATCH_FILES, _BATCH_SECONDS = 128, 1.0  # files for each decoder
_REQUESTS = {METADATA: worker.DESCRIBE, PIXELS: worker.DECODE, PARTS: worker.DETAIL}

Task = TypeVar("Task")
Result = TypeVar("Result")


class Outcome(NamedTuple):
    record: FileRecord
    decoded: Decoded | None
    """None if the content is in the index already, or could not be decoded."""
    unchanged: bool = False
    """Only its attributes had changed."""


class Reader:
    """A pool of decoder processes, each driven by a thread."""

    def __init__(self, database: Database, executor: Executor) -> None:
        self._database = database
        self._decoders = [executor.decoder() for _ in range(executor.width())]
        self._threads = ThreadPoolExecutor(len(self._decoders), thread_name_prefix="read")
        self._batch_files = _BATCH_FILES * len(self._decoders)
        self._idle: SimpleQueue[Decoding] = SimpleQueue()
        for decoder in self._decoders:
            self._idle.put(decoder)
        self._uncommitted: dict[bytes, Future[Decoded]] = {}
        self._claiming = threading.Lock()

    def batches(self, jobs: Iterable[Job]) -> Iterator[list[Outcome]]:
        """Outcomes as they come, about once a second. Commit each batch before asking for the next."""
        for batch in self._in_batches(self._read, jobs):
            yield batch
            with self._claiming:
                for outcome in batch:
                    self._uncommitted.pop(outcome.record.digest or b"", None)

    def again(self, contents: Iterable[Outdated]) -> Iterator[list[tuple[Outdated, Decoded | Exception]]]:
        """As `batches`, for contents that are in the index. An `OSError` stands for a file that has changed too."""
        return self._in_batches(self._read_again, contents)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for decoder in self._decoders:
            decoder.stop()
        self._threads.shutdown()
        for decoder in self._decoders:
            decoder.close()

    def _in_batches(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[list[Result]]:
        remaining = iter(tasks)
        in_flight = 0
        finished: SimpleQueue[Future[Result]] = SimpleQueue()
        while True:
            # Twice a batch, so that the decoders go on while the caller stores one.
            for task in islice(remaining, 2 * self._batch_files - in_flight):
                self._threads.submit(work, task).add_done_callback(finished.put)
                in_flight += 1
            if not in_flight:
                return
            batch: list[Result] = []
            deadline = time.monotonic() + _BATCH_SECONDS
            while len(batch) < min(in_flight, self._batch_files):
                try:
                    batch.append(finished.get(timeout=max(0, deadline - time.monotonic())).result())
                except Empty:
                    break
            in_flight -= len(batch)
            yield batch

    def _read(self, queued: Job) -> Outcome:
        job = queued.sampled()
        record = FileRecord(job.folder, os.path.basename(job.path), job.stamp, job.sidecar_stamp)
        try:
            record.sidecars = merge(*map(read_sidecar, job.sidecars))
        except OSError:
            record.sidecar_stamp = "unread"
        if job.sidecars_only:
            return Outcome(record, None, unchanged=not queued.sidecars_only)
        decoded = None
        try:
            record.digest, decoded = self._with_decoder(lambda decoder: self._decode_if_new(decoder, job))
        except UnreadableFile as error:
            record.problem = str(error)
            record.extra = error.extra if isinstance(error, MissingExtra) else None
        except OSError as error:
            record.problem = reason_of(error)
            record.stamp = ""  # it may pass, so the next run reads the file again
        if record.digest and decoded and _is_icon(decoded, record.sidecars):
            self._uncommitted.pop(record.digest, None)
            record.digest, record.problem, decoded = None, folders.ICON, None
        return Outcome(record, decoded)

    def _read_again(self, content: Outdated) -> tuple[Outdated, Decoded | Exception]:
        request = _REQUESTS[content.what]
        try:
            if is_online_only(os.stat(content.path)):
                raise OSError("it is only in the cloud")
            digest, decoded = self._with_decoder(
                lambda each: each.read_for(request, content.path, content.size)
            )
            if digest != content.digest:
                raise OSError("it has changed")
            if content.stamp == folders.stamp(os.stat(content.path)):  # from before samples were kept
                content = content._replace(stamp=with_sample(content.stamp, content.path))
            return content, decoded
        except (UnreadableFile, OSError) as error:
            return content, error

    def _with_decoder(self, work: Callable[[Decoding], Result]) -> Result:
        decoder = self._idle.get()
        try:
            return work(decoder)
        except (DecoderCrashed, DecoderHung):
            # Perhaps not the file's fault: the system kills for memory, and disks sleep.
            return work(decoder)
        finally:
            self._idle.put(decoder)

    def _decode_if_new(self, decoder: Decoding, job: Job) -> tuple[bytes, Decoded | None]:
        digest = decoder.read(job.path, job.size)
        ours: Future[Decoded] = Future()
        with self._claiming, self._database.reading() as connection:
            if has_content(connection, digest):
                return digest, None
            claim = self._uncommitted.setdefault(digest, ours)
        if claim is ours:
            try:
                ours.set_result(decoder.decode())
            except BaseException as error:
                self._uncommitted.pop(digest, None)
                ours.set_exception(error)
        return digest, claim.result()


def _is_icon(decoded: Decoded, sidecars: Metadata) -> bool:
    """Tiny, and not from a camera or described by anyone."""
    if decoded.longest_side > folders.ICON_SIDE:
        return False
    known = merge(decoded.metadata, sidecars)
    return not (known.tags or known.title or known.caption or known.camera)
