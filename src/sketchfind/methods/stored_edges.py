"""Checks a query's β, grid and size against what the index stores."""

import sqlite3
from dataclasses import astuple

from sketchfind.errors import InputError
from sketchfind.features.arp import Grid
from sketchfind.features.edge_plan import Betas, EdgePlan
from sketchfind.features.edges import EdgePoints, edge_points
from sketchfind.media.thumbnails import working_pixels
from sketchfind.search.context import Search
from sketchfind.store import lookup
from sketchfind.store.database import get_setting, put_setting


def stored_plan(connection: sqlite3.Connection) -> EdgePlan:
    betas, grids, sizes = get_setting(connection, "edges", astuple(EdgePlan()))
    return EdgePlan(tuple(betas), tuple(Grid(*grid) for grid in grids), tuple(sizes))


def extend_plan(connection: sqlite3.Connection, additions: EdgePlan) -> EdgePlan:
    plan = stored_plan(connection)
    extended = EdgePlan(
        tuple(sorted({*plan.betas, *additions.betas})),
        tuple(sorted({*plan.grids, *additions.grids})),
        tuple(sorted({*plan.sizes, *additions.sizes})),
    )
    if extended != plan:
        put_setting(connection, "edges", astuple(extended))
    return extended


def grid_named(name: str) -> Grid:
    return Grid(*map(int, name.split("x")))


def betas_within(plan: EdgePlan, beta: int | tuple[int, int]) -> list[tuple[Betas, list[int]]]:
    """Each group of stored β values that has some in the range, with their places in the group."""
    low, high = (beta, beta) if isinstance(beta, int) else beta
    groups = [
        (group, [at for at, each in enumerate(group) if low <= each <= high]) for group in plan.beta_groups()
    ]
    if not any(places for _, places in groups):
        raise not_stored(f"β {low}", f"--add-beta {low}")
    return [(group, places) for group, places in groups if places]


def not_stored(what: str, flag: str) -> InputError:
    return InputError(f"{what} is not stored: add it with `sketchfind index {flag}`")


def edges_of_hit(search: Search) -> EdgePoints:
    """Edge maps are never stored, so an explanation makes its picture's again."""
    return edge_points(working_pixels(lookup.thumbnail(search.connection, int(search.rows[0]))))
