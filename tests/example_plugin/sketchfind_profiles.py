"""A search method for sketchfind: how much edge lies in each row and each column of a picture."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from sketchfind import Method
from sketchfind.features.feature import Feature, Inputs
from sketchfind.search.options import Option, option

if TYPE_CHECKING:
    from sketchfind.arrays import Array
    from sketchfind.search.context import Search

BINS = 32
PARTS = {"both": slice(0, 2), "rows": slice(0, 1), "columns": slice(1, 2)}


def edge_profiles(edges: Array) -> Array:
    """2 x BINS: the share of the edges in each band of rows, and in each band of columns."""
    small = np.asarray(Image.fromarray(edges.astype(np.float32)).resize((BINS, BINS), Image.Resampling.BOX))
    return np.stack([small.sum(axis=1), small.sum(axis=0)]) / max(small.sum(), 1e-9)


def picture_profiles(inputs: Inputs) -> Array:
    grey = np.pad(inputs.pixels.mean(axis=2), 1, mode="edge")
    return edge_profiles(np.hypot(*np.gradient(grey)) > 16)


PROFILES = Feature("profiles", version="1", dtype="<f4", shape=(2, BINS), extract=picture_profiles)


@dataclass(frozen=True)
class Profiles(Method):
    name = "profiles"
    summary = "How much edge lies in each row and each column."
    takes = ("sketch", "like")
    layers = ("lines",)

    axis: str = option("both", Option("choice", "Which profiles are compared.", choices=tuple(PARTS)))

    @classmethod
    def features(cls) -> list[Feature]:
        return [PROFILES]

    def score(self, search: Search) -> Array:
        wanted = search.example_records(PROFILES) if search.query.example else []
        if search.query.sketch:
            wanted.append(edge_profiles(search.sketch.lines))
        part = PARTS[self.axis]

        def closeness(column: Array, rows: Array) -> Array:
            distances = [np.abs(column[rows, part] - each[part]).sum(axis=(1, 2)) for each in wanted]
            return -np.min(distances, axis=0)

        return search.scored(closeness, PROFILES)
