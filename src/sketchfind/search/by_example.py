"""The example paper's single measures: the MPEG-7 descriptors, PictureFinder and tags."""

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features import mpeg7, picturefinder
from sketchfind.measures.mpeg7 import DISTANCES
from sketchfind.measures.picturefinder import distances as picturefinder_distances
from sketchfind.search.context import Search
from sketchfind.store.matching import TagCounts

DESCRIPTORS = {name: (feature, DISTANCES[name]) for name, feature in mpeg7.FEATURES.items()} | {
    "picturefinder": (picturefinder.FEATURE, picturefinder_distances)
}


def descriptor_scores(search: Search, name: str) -> Array:
    feature, distances = DESCRIPTORS[name]
    records = search.example_records(feature)
    return search.scored(
        lambda column, rows: -np.min([distances(each, column, rows) for each in records], axis=0), feature
    )


def tag_scores(search: Search) -> Array:
    """Jaccard similarity. A picture that shares no tag is no hit."""
    tags = search.query.example.tags if search.query.example else None
    if not tags:
        search.remarks.notes.append("the example has no tags")
        return np.full(len(search.rows), -np.inf)
    counts = search.snapshot.derived("tag counts", lambda: TagCounts.read(search.connection))
    shared = counts.shared(search.connection, tags)
    jaccard = shared / (len(tags) + counts.totals - shared)
    scores = np.full(len(search.snapshot.keys), -np.inf)
    np.maximum.at(scores, counts.rows[shared > 0], jaccard[shared > 0])
    return scores[search.rows]
