"""The features that the methods need an index to hold."""

import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from sketchfind.errors import InputError, SketchfindError
from sketchfind.features import colour, mpeg7, outline, picturefinder
from sketchfind.features.edge_plan import EdgePlan
from sketchfind.features.feature import Feature
from sketchfind.features.learned import LearnedFeatures
from sketchfind.methods.registry import all_methods, as_method
from sketchfind.methods.shared_options import BETA, GRID, SIZE
from sketchfind.methods.stored_edges import extend_plan, grid_named
from sketchfind.model.network import Network
from sketchfind.search.method import Method
from sketchfind.store.database import get_setting, put_setting
from sketchfind.store.keys import KEYS

MethodSource = str | Method | type[Method]
Methods = Mapping[str, type[Method]]


@dataclass(frozen=True)
class Needs:
    """What one run computes."""

    first: list[Feature] = field(default_factory=list)
    """While the files are read."""
    network: Network | None = None
    """None without the model."""
    methods: list[type[Method]] = field(default_factory=list)
    """Those that were asked for, whose features come last."""
    retry: bool = False
    """Whether to try again what has failed before, which is too costly for each pass of a watch."""


def checked_additions(betas: Iterable[int], grids: Iterable[str], sizes: Iterable[int]) -> EdgePlan:
    return EdgePlan(
        tuple(BETA.checked("beta", beta)[0] for beta in betas),
        tuple(grid_named(GRID.checked("grid", grid)) for grid in grids),
        tuple(SIZE.checked("size", size) for size in sizes),
    )


def checked_methods(sources: Iterable[MethodSource] | str) -> Methods:
    """Those of these methods whose features are stored only on request."""
    found: dict[str, type[Method]] = {}
    for source in [sources] if isinstance(sources, str) else sources:
        if isinstance(source, str) and "+" in source:  # a fusion needs what its members do
            found |= checked_methods(source.split("+"))
            continue
        method = type(as_method(source)) if isinstance(source, str | Method) else source
        if not (isinstance(method, type) and issubclass(method, Method) and hasattr(method, "name")):
            raise InputError(f"{source!r} is neither a method's name nor a subclass of Method with a name")
        if method.features() and (method.optional or method not in all_methods().values()):
            found[method.name] = method
    return found


def model_free(connection: sqlite3.Connection, additions: EdgePlan) -> list[Feature]:
    """The first pass's features. The additions are recorded, so that later runs keep them up."""
    added = [each for method in all_methods().values() if not method.optional for each in method.features()]
    edges = extend_plan(connection, additions).features()
    features = [
        outline.FEATURE,
        colour.FEATURE,
        *edges,
        *mpeg7.FEATURES.values(),
        picturefinder.FEATURE,
        *added,
    ]
    return list(dict.fromkeys(features))


def learned(network: Network) -> list[Feature]:
    return list(LearnedFeatures.of(network))


def rough_learned(network: Network) -> list[Feature]:
    """The same columns, from a quicker look at each picture."""
    return list(LearnedFeatures.of(network, quick=True))


def request(connection: sqlite3.Connection, methods: Methods) -> None:
    """Have later runs keep these methods' features up."""
    put_setting(connection, "methods", sorted({*get_setting(connection, "methods", []), *methods}))


def requested(connection: sqlite3.Connection, own: Methods) -> list[type[Method]]:
    """The methods asked for so far that are installed or among `own`. The columns of the others lie idle."""
    at_hand = {**all_methods(), **own}
    return [at_hand[name] for name in get_setting(connection, "methods", []) if name in at_hand]


def all_features(connection: sqlite3.Connection, network: Network, own: Methods) -> list[Feature]:
    """All that this index keeps. Two that differ must not share a name, which is their column's."""
    methods = requested(connection, own)
    optional = [each for method in methods for each in method.features()]
    features = list(dict.fromkeys([*model_free(connection, EdgePlan()), *learned(network), *optional]))
    names = [KEYS.name, *(each.name for each in features)]
    if clashes := [name for name in names if names.count(name) > 1]:
        raise SketchfindError(f"an added method has a feature named {clashes[0]!r}, like another feature")
    return features


def downloads(method: type[Method]) -> bool:
    return any("prepare" in vars(each) for each in method.__mro__ if each is not Method)
