"""Reads queued files on all cores, decoding each distinct content once."""

import os
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from queue import Empty, SimpleQueue
from typing import NamedTuple

from sketchfind.errors import MissingExtra, UnreadableFile, reason_of
from sketchfind.indexing.decoder import Decoded, DecoderCrashed
from sketchfind.indexing.executor import Decoding, Executor
from sketchfind.indexing.survey import Job
from sketchfind.media.metadata import merge
from sketchfind.media.sidecars import read_sidecar
from sketchfind.store.database import Database
from sketchfind.store.files import FileRecord, has_content

_BATCH_FILES, _BATCH_SECONDS = 128, 1.0  # files for each decoder


class Outcome(NamedTuple):
    record: FileRecord
    decoded: Decoded | None
    """None if the content is in the index already, or could not be decoded."""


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
        remaining = iter(jobs)
        in_flight = 0
        finished: SimpleQueue[Future[Outcome]] = SimpleQueue()
        while True:
            # Twice a batch, so that the decoders go on while the caller stores one.
            for job in islice(remaining, 2 * self._batch_files - in_flight):
                self._threads.submit(self._read, job).add_done_callback(finished.put)
                in_flight += 1
            if not in_flight:
                return
            batch: list[Outcome] = []
            deadline = time.monotonic() + _BATCH_SECONDS
            while len(batch) < min(in_flight, self._batch_files):
                try:
                    batch.append(finished.get(timeout=max(0, deadline - time.monotonic())).result())
                except Empty:
                    break
            in_flight -= len(batch)
            yield batch
            with self._claiming:
                for outcome in batch:
                    self._uncommitted.pop(outcome.record.digest or b"", None)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for decoder in self._decoders:
            decoder.stop()
        self._threads.shutdown()
        for decoder in self._decoders:
            decoder.close()

    def _read(self, job: Job) -> Outcome:
        record = FileRecord(job.folder, os.path.basename(job.path), job.stamp, job.sidecar_stamp)
        try:
            record.sidecars = merge(*map(read_sidecar, job.sidecars))
        except OSError:
            record.sidecar_stamp = "unread"
        if job.sidecars_only:
            return Outcome(record, None)
        decoder = self._idle.get()
        decoded = None
        try:
            try:
                record.digest, decoded = self._decode_if_new(decoder, job)
            except DecoderCrashed:  # perhaps not the file's fault: the system kills for memory
                record.digest, decoded = self._decode_if_new(decoder, job)
        except UnreadableFile as error:
            record.problem = str(error)
            record.extra = error.extra if isinstance(error, MissingExtra) else None
        except OSError as error:
            record.problem = reason_of(error)
            record.stamp = ""  # it may pass, so the next run reads the file again
        finally:
            self._idle.put(decoder)
        return Outcome(record, decoded)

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
                del self._uncommitted[digest]
                ours.set_exception(error)
        return digest, claim.result()
