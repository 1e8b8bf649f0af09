"""The link to a Dask scheduler."""

import logging
from importlib.metadata import version
from typing import Self

from distributed import Client

from sketchfind.cluster.indexing import RemoteExecutor
from sketchfind.cluster.scanning import RemoteScanner
from sketchfind.cluster.workers import PATIENCE_SECONDS, live_workers
from sketchfind.errors import ClusterUnavailable
from sketchfind.features.versions import LEARNED


class Cluster:
    """Pass it to a `Library`. TLS and the like come from Dask's own configuration."""

    def __init__(self, address: str) -> None:
        # A lost worker is handled, or else reported as an error. Dask's own account of it would only alarm.
        for logger in ("distributed", "distributed.client"):
            logging.getLogger(logger).setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            reason = str(error).partition("\n")[0]
            raise ClusterUnavailable(f"no Dask scheduler answers at {address} ({reason})") from error
        try:
            self._check_workers()
        except BaseException:
            self.close()
            raise
        self.executor = RemoteExecutor(self._client)
        self.scanner = RemoteScanner(self._client)

    def close(self) -> None:
        self._client.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_workers(self) -> None:
        live_workers(self._client)
        try:
            theirs = self._client.run(_versions)
        except Exception as error:  # whatever a worker raised on importing us
            raise ClusterUnavailable(f"a worker cannot run sketchfind: {error}") from error
        if others := [worker for worker, versions in theirs.items() if versions != _versions()]:
            raise ClusterUnavailable(f"the worker {others[0]} has another version of sketchfind")


def _versions() -> tuple[str, str]:
    return version("sketchfind"), LEARNED
