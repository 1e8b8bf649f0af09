"""Orders scores. Higher is better, and equal scores go by key."""

import numpy as np

from sketchfind.arrays import Array
from sketchfind.store.keys import PART_BITS

_WORTH_SAMPLING, _STRIDE = 100_000, 61


def best_places(scores: Array, keys: Array, rows: Array, count: int | None) -> Array:
    """The places in `scores` of the best `count` (None: all), ascending. Minus infinity is left out."""
    lowest = np.finfo(scores.dtype).min
    if count is None or count >= len(scores):
        return np.flatnonzero(scores >= lowest)
    places = np.flatnonzero(scores >= max(lowest, _score_that_enough_reach(scores, count)))
    if len(places) <= count:
        return places
    floor = np.partition(scores[places], -count)[-count]
    places = places[scores[places] >= floor]
    tied = np.flatnonzero(scores[places] == floor)
    in_order = tied[np.argsort(keys[rows[places[tied]]], kind="stable")]
    return np.delete(places, in_order[len(tied) - (len(places) - count) :])


def _score_that_enough_reach(scores: Array, count: int) -> float:
    """One that `count` or somewhat more do. Of many scores, a sample nearly always gives one."""
    sample = scores[::_STRIDE]
    taken = int(1.2 * count / _STRIDE) + 30
    if len(scores) > _WORTH_SAMPLING and taken < len(sample):
        guess = np.partition(sample, -taken)[-taken]
        if np.count_nonzero(scores >= guess) >= count:
            return float(guess)
    return float(np.partition(scores, -count)[-count])


def best_first(scores: Array, keys: Array, rows: Array, count: int | None) -> Array:
    """The places that `best_places` gives, best first."""
    places = best_places(scores, keys, rows, count)
    return places[np.lexsort((keys[rows[places]], -scores[places]))]


def surplus_moments(scores: Array, keys: Array, rows: Array, frames: Array, per_clip: int) -> Array:
    """The places of all but each clip's best moments. `frames` are the rows of the index that have a time."""
    places = places_of(frames, rows)
    places = places[places >= 0]
    clips = keys[rows[places]] >> np.uint64(PART_BITS)
    order = np.lexsort((places, -scores[places], clips))
    place_in_clip = np.arange(len(order)) - np.searchsorted(clips[order], clips[order])
    return np.asarray(places[order[place_in_clip >= per_clip]])


def best_of_each(scores: Array, keys: Array, rows: Array, labels: Array) -> Array:
    """The place of the best among the rows that share each label, ascending. `labels` are by row."""
    own = labels[rows]
    best = np.full(len(labels), -np.inf, scores.dtype)
    np.maximum.at(best, own, scores)
    places = np.flatnonzero(scores == best[own])
    own, own_keys = own[places], keys[rows[places]]
    first = np.full(len(labels), np.iinfo(np.uint64).max, np.uint64)
    np.minimum.at(first, own, own_keys)
    return np.asarray(places[own_keys == first[own]])


def places_of(wanted: Array, ascending: Array) -> Array:
    """Where each of `wanted` is in `ascending`, or -1."""
    if not len(ascending):
        return np.full(len(wanted), -1)
    places = np.searchsorted(ascending, wanted)
    return np.where(ascending.take(places, mode="clip") == wanted, places, -1)


def mean_ranks(scores: Array) -> Array:
    """Ranks from 1, with equal scores sharing the mean of theirs."""
    order = np.argsort(-scores)
    ordered = scores[order]
    starts = np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1]])
    sizes = np.diff(starts, append=len(scores))
    ranks = np.empty(len(scores))
    ranks[order] = np.repeat(starts + (sizes + 1) / 2, sizes)
    return ranks


def scrambled(keys: Array, seed: int = 0) -> Array:
    """A fixed pseudo-random 64-bit number for each key (the finaliser of SplitMix64)."""
    mixed = keys + np.uint64(seed * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray(mixed ^ (mixed >> np.uint64(31)))
