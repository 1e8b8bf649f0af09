"""Indexes and searches on a Dask cluster (the `cluster` extra)."""

from importlib.util import find_spec

from sketchfind.errors import ClusterUnavailable
from sketchfind.files.paths import install_command

if not find_spec("distributed"):
    raise ClusterUnavailable(f"a cluster needs an extra: {install_command(['cluster'])}")

from sketchfind.cluster.connection import Cluster

__all__ = ["Cluster"]
