"""The features that the methods need an index to hold."""

import sqlite3
from collections.abc import Iterable

from sketchfind.errors import SketchfindError
from sketchfind.features import colour, mpeg7, outline, picturefinder
from sketchfind.features.edge_plan import EdgePlan
from sketchfind.features.feature import Feature
from sketchfind.features.learned import LearnedFeatures
from sketchfind.methods.registry import all_methods
from sketchfind.methods.shared_options import BETA, GRID, SIZE
from sketchfind.methods.stored_edges import extend_plan, grid_named
from sketchfind.model.network import Network
from sketchfind.store.columns import KEYS


def checked_additions(betas: Iterable[int], grids: Iterable[str], sizes: Iterable[int]) -> EdgePlan:
    return EdgePlan(
        tuple(BETA.checked("beta", beta)[0] for beta in betas),
        tuple(grid_named(GRID.checked("grid", grid)) for grid in grids),
        tuple(SIZE.checked("size", size) for size in sizes),
    )


def model_free(connection: sqlite3.Connection, additions: EdgePlan) -> list[Feature]:
    """The first pass's features. The additions are recorded, so that later runs keep them up."""
    added = [feature for method in all_methods().values() for feature in method.features()]
    edges = extend_plan(connection, additions).features()
    features = [
        outline.FEATURE,
        colour.FEATURE,
        *edges,
        *mpeg7.FEATURES.values(),
        picturefinder.FEATURE,
        *added,
    ]
    names = [KEYS, *LearnedFeatures._fields, *(feature.name for feature in dict.fromkeys(features))]
    if clashes := [name for name in names if names.count(name) > 1]:
        raise SketchfindError(f"an added method has a feature named {clashes[0]!r}, like another feature")
    return list(dict.fromkeys(features))


def learned(network: Network) -> list[Feature]:
    return list(LearnedFeatures.of(network))
