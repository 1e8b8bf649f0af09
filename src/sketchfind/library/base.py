"""Opens and closes an index, and says what it holds."""

from __future__ import annotations

import os
from functools import cached_property
from typing import TYPE_CHECKING, Self

from sketchfind.features.versions import LEARNED
from sketchfind.files.paths import absolute, default_index, named_model
from sketchfind.store import lookup
from sketchfind.store.database import Database, get_setting
from sketchfind.store.summary import Info, summarise

if TYPE_CHECKING:
    from sketchfind.cluster import Cluster
    from sketchfind.model.network import Network
    from sketchfind.store.snapshot import Snapshots

AnyPath = str | os.PathLike[str]


class Base:
    def __init__(
        self,
        path: AnyPath | None = None,
        *,
        model_folder: AnyPath | None = None,
        network: Network | None = None,
        cluster: Cluster | None = None,
    ) -> None:
        """`path` is the index's folder, which the first `add` makes. `model_folder` spares the download.

        Libraries that are given the same `network` share one loaded model. With a `cluster`, its workers do
        the indexing and the scanning.
        """
        self.path = absolute(path) if path else default_index()
        self._model_folder = absolute(model_folder) if model_folder else named_model()
        self._database = Database(self.path)
        self._info: tuple[int, Info] | None = None
        self._given_network = network
        self._cluster = cluster

    def info(self) -> Info:
        with self._database.reading() as connection:
            known, state = self._info, get_setting(connection, "state")
            if known is None or known[0] != state:
                known = self._info = state, summarise(self.path, connection, LEARNED)
            return known[1]

    def __len__(self) -> int:
        """The number of hits there can be: each page, key frame and identical copy counts."""
        if not self._database.exists():
            return 0
        with self._database.reading() as connection:
            return lookup.count_entries(connection)

    def __bool__(self) -> bool:
        return True

    def close(self) -> None:
        vars(self).pop("_snapshots", None)
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _snapshots(self) -> Snapshots:
        from sketchfind.store.snapshot import Snapshots

        return Snapshots(self._database)

    @cached_property
    def _network(self) -> Network:
        from sketchfind.model.network import Network

        return self._given_network or Network(self._model_folder)
