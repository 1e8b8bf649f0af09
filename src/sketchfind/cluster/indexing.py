"""Runs the decoders and feature extraction of `indexing` on the workers."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, nullcontext
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker

from sketchfind.cluster.workers import live_workers, result_of
from sketchfind.errors import ClusterUnavailable
from sketchfind.features.feature import Feature
from sketchfind.indexing import worker
from sketchfind.indexing.decoder import Decoded, Decoder, DecoderCrashed
from sketchfind.indexing.executor import Computed, Executor
from sketchfind.media.metadata import Metadata
from sketchfind.media.thumbnails import Thumbnail
from sketchfind.model.download import Step
from sketchfind.model.network import Network

_TASKS_PER_THREAD = 2  # in flight, so that a worker has its next task while a result travels
_this_thread = threading.local()
_one_suspect = threading.Lock()


class RemoteExecutor(Executor):
    """Dask gives a lost worker's task to another by itself."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def width(self) -> int:
        return _TASKS_PER_THREAD * sum(live_workers(self._client).values())

    def decoder(self) -> "RemoteDecoder":
        return RemoteDecoder(self._client)

    def fetching(self, network: Network, step: Step) -> AbstractContextManager[None]:
        """Each worker fetches its own, when the first task needs it."""
        return nullcontext()

    def records(self, features: Sequence[Feature], thumbnails: Sequence[bytes]) -> list[Computed]:
        try:
            return list(_run(self._client, _Job(Executor().records, features, thumbnails)))
        except KilledWorker as error:
            raise ClusterUnavailable(
                "workers keep dying while computing features: give them more memory"
            ) from error


class RemoteDecoder:
    """Reads and decodes in one task, since a second might reach another worker."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._decoded = Decoded()

    def read(self, path: str, size: int) -> bytes:
        digest, self._decoded = self.read_for(worker.DECODE, path, size)
        return digest

    def decode(self) -> Decoded:
        return self._decoded

    def read_for(self, request: int, path: str, size: int) -> tuple[bytes, Decoded]:
        decoded = Decoded()
        try:
            digest, decoded.metadata, thumbnails = _run(self._client, _Job(_read_for, request, path, size))
        except KilledWorker:
            raise DecoderCrashed("it kills the cluster's workers") from None
        for thumbnail in thumbnails:
            decoded.add(thumbnail)
        return digest, decoded

    def stop(self) -> None:
        """The task in flight is short, and is left to end."""

    def close(self) -> None:
        """The worker keeps its decoder process for the next run."""


class _Job:
    """A call whose arguments Dask passes on untouched, instead of searching them for its own keys."""

    def __init__(self, function: Callable[..., Any], *arguments: object) -> None:
        self._function = function
        self._arguments = arguments

    def __call__(self) -> Any:
        try:
            return self._function(*self._arguments)
        except Exception as error:
            return error  # as a value: a traceback that Dask cannot pickle leaves its client waiting


def _run(client: Client, job: _Job) -> Any:
    """Dask blames every task that a dying worker held. So each suspect is tried again, apart from the others."""
    try:
        return _run_once(client, job)
    except KilledWorker:
        with _one_suspect:
            return _run_once(client, job)


def _run_once(client: Client, job: _Job) -> Any:
    try:
        result = result_of(client, client.submit(job, key=f"sketchfind-{uuid4().hex}"))
    except CancelledError as error:
        raise ClusterUnavailable("the cluster's scheduler is gone") from error
    if isinstance(result, Exception):
        raise result
    return result


def _read_for(request: int, path: str, size: int) -> tuple[bytes, Metadata, list[Thumbnail]]:
    """In a process of its own there too, so that a crash or a hang costs no worker."""
    if not hasattr(_this_thread, "decoder"):
        _this_thread.decoder = Decoder()
    digest, decoded = _this_thread.decoder.read_for(request, path, size)
    return digest, decoded.metadata, list(decoded.thumbnails())
