"""Gives a picture that is indexed in detail the score of its best part."""

from typing import NamedTuple

import numpy as np

from sketchfind.arrays import Array
from sketchfind.search.ranking import best_of_each

# The ranks between which the scores' tail is measured: below the true hits, and within any cascade's exact stage.
_NEAR, _FAR = 10, 100
_NEAREST = 3  # in a small library they move up, but a true hit must not set its own penalty


class MatchedParts(NamedTuple):
    """The pictures that fit best by a part, ascending, and the row of that part for each."""

    pictures: Array
    parts: Array


NO_PARTS = MatchedParts(np.empty(0, np.int64), np.empty(0, np.int64))


def fold_parts(rows: Array, owners: Array, scores: Array, keys: Array) -> tuple[Array, MatchedParts]:
    """One score for each picture among `rows`, in their order. `owners` has each row's picture.

    The best of n chance scores lies about log n above a single one, in units of their tail's scale. Taking that off
    keeps a picture from winning by the number of its parts. The whole picture has half the chances, and its parts
    share the rest.
    """
    is_part = rows != owners
    parts = np.bincount(owners[is_part & (scores > -np.inf)], minlength=len(keys))[owners]
    tries = np.where(is_part, 2 * np.maximum(parts, 1), 1 + (parts > 0))
    fair = (scores - _tail_scale(scores) * np.log(tries)).astype(scores.dtype)
    owner_by_row = np.zeros(len(keys), np.int64)
    owner_by_row[rows] = owners
    best = best_of_each(fair, keys, rows, owner_by_row)
    best = best[np.unique(owners[best], return_index=True)[1]]
    by_part = best[is_part[best] & (fair[best] > -np.inf)]
    return fair[best], MatchedParts(owners[by_part], rows[by_part])


def _tail_scale(scores: Array) -> float:
    """How far the scores fall while their rank grows by a factor of e. Each method's have their own unit."""
    scores = scores[scores > -np.inf]
    far = min(_FAR, (len(scores) + 1) // 2)
    if (near := max(_NEAREST, far * _NEAR // _FAR)) >= far:
        return 0.0
    best = np.sort(np.partition(scores, -far)[-far:])
    return float(best[-near] - best[0]) / float(np.log(far / near))
