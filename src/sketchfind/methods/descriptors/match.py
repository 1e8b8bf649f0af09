"""Scores pictures by one descriptor's distance from the example."""

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features import mpeg7, picturefinder
from sketchfind.measures.mpeg7 import DISTANCES
from sketchfind.measures.picturefinder import distances as picturefinder_distances
from sketchfind.search.context import Search

DESCRIPTORS = {name: (feature, DISTANCES[name]) for name, feature in mpeg7.FEATURES.items()} | {
    "picturefinder": (picturefinder.FEATURE, picturefinder_distances)
}


def descriptor_scores(search: Search, name: str) -> Array:
    feature, distances = DESCRIPTORS[name]
    records = search.example_records(feature)
    return search.scored(
        lambda column, rows: -np.min([distances(each, column, rows) for each in records], axis=0), feature
    )
