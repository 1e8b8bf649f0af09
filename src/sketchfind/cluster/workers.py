"""Waits for workers and their results, but never for ever."""

from __future__ import annotations  # an older Dask cannot subscript `Future`

from typing import Any

from distributed import Client, Future

from sketchfind.errors import ClusterUnavailable

PATIENCE_SECONDS = 20
"""How long a cluster may be without a scheduler or any worker."""


def live_workers(client: Client) -> dict[str, int]:
    """Each worker's address and number of threads."""
    try:
        if client.status != "running":
            raise ClusterUnavailable("the cluster's scheduler is gone")
        while not (threads := client.nthreads()):  # the one that came may be gone again
            client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
        return dict(sorted(threads.items()))
    except TimeoutError:
        raise ClusterUnavailable("the cluster has no workers") from None
    except OSError as error:
        raise ClusterUnavailable("the cluster's scheduler is gone") from error


def result_of(client: Client, future: Future[Any]) -> Any:
    """A task may take long, but not while there is no worker to do it."""
    while True:
        try:
            return future.result(timeout=2)
        except (TimeoutError, UnboundLocalError):  # Dask raises the latter if its own wait is cancelled
            if future.done():
                return future.result()
            live_workers(client)
