"""The default method: picks the terms that the query and each picture's features allow, and runs their cascade."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError, ModelUnavailable
from sketchfind.features import colour, outline
from sketchfind.methods.auto.cascade import Cascade
from sketchfind.methods.auto.clues import Clues
from sketchfind.methods.auto.options import SketchOptions
from sketchfind.methods.auto.term import Term
from sketchfind.methods.auto.terms import TERMS
from sketchfind.methods.fusion import Mpeg7
from sketchfind.search.context import Search
from sketchfind.search.feedback import scores_with_feedback

_MODEL_FREE = ("outline", "colour")
_CELLS = (*_MODEL_FREE, "cells", "coarse_cells", "embedding", "traits")
TIERS = {"model-free": _MODEL_FREE, "cells": _CELLS, "regions": (*_CELLS, "regions", "coarse_regions")}
"""The features that a picture may have while indexing is under way. Each tier has its own weights."""

_LEAST_PICTURES = 24  # fewer cannot tell what is usual, so their scores would not compare with another tier's
_WORDED = {"text": "words", "unwanted": "words", "labels": "labels"}
_ONLY_AGAINST = {"unlike", "unwanted", "empty"}  # parts that cannot find anything by themselves


def scores(search: Search, options: SketchOptions, *, model: bool) -> Array:
    """Without the `model`, paint and labels are left out too."""
    search.required(outline.FEATURE, colour.FEATURE)
    found = cascades(search, options, model=model)
    if not found and search.query.likes:
        search.remarks.notes.append("only the example's colours and edges were used")
        return scores_with_feedback(Mpeg7(), search)
    parts, done = [np.empty(0, np.float32)], 0
    for cascade, count in found:
        parts.append(cascade.scores(search.over(search.rows[done:count], keep=search.keep)))
        done = count
    if found:
        search.remarks.fair_and_good = found[0][0].exact.scorers[0].fair_and_good(found[0][0].tier)
    return search.padded(parts[1] if len(parts) == 2 else np.concatenate(parts))


def cascades(search: Search, options: SketchOptions, *, model: bool) -> list[tuple[Cascade, int]]:
    """From the richest tier down, each cascade with the number of leading rows that have its features.

    What the model cannot give is left out, with a note: first whatever needs words, and then the rest.
    """
    turns = 4 if options.turned and search.query.sketch else 1
    poses = [Clues(search, options, quarters) for quarters in range(turns)]
    parts = set(poses[0].parts)
    if not model:
        return list(_by_tier(poses, parts & {"lines", "empty"}, ["model-free"]))
    try:
        if parts & {*_WORDED, "like"} and not len(search.snapshot.column(poses[0].features["embedding"])):
            raise ModelUnavailable(
                "no picture has been analysed yet (indexing does that, unless with --no-model)"
            )
        return list(_by_tier(poses, parts, TIERS))
    except ModelUnavailable as error:
        if parts - _ONLY_AGAINST == {"text"}:
            raise InputError(
                f"words need the model, but {error}; a filter searches tags and names"
            ) from error
        search.remarks.coverage = 0.0
        if worded := sorted({_WORDED[part] for part in parts & _WORDED.keys()}):
            try:
                found = list(_by_tier(poses, parts - _WORDED.keys(), TIERS))
                search.remarks.notes.insert(0, f"the {' and '.join(worded)} were not used, since {error}")
                return found
            except ModelUnavailable:
                pass
        search.remarks.notes.append(f"the model was not used, since {error}")
        return list(_by_tier(poses, parts, ["model-free"], quietly=True))


def terms_by_tier(parts: Collection[str], tiers: Collection[str]) -> dict[str, Sequence[type[Term]]]:
    """From the richest tier down. Of tiers with the same terms the poorest serves: it covers the most pictures."""
    by_terms = {
        tuple(kind for kind in TERMS if kind.reads in parts and set(kind.needs) <= set(TIERS[tier])): tier
        for tier in reversed(list(tiers))
    }
    return {tier: kinds for kinds, tier in by_terms.items() if {kind.reads for kind in kinds} - _ONLY_AGAINST}


def _by_tier(
    poses: list[Clues], parts: Collection[str], tiers: Collection[str], *, quietly: bool = False
) -> Iterator[tuple[Cascade, int]]:
    search = poses[0].search
    by_tier = terms_by_tier(parts, tiers)
    parts_read = [{kind.reads for kind in kinds} for kinds in by_tier.values()]
    done, reached = 0, {}
    for place, (tier, kinds) in enumerate(by_tier.items()):
        features = [poses[0].features[name] for name in TIERS[tier]]
        count = reached[tier] = len(search.covered(*features))
        filled = min(len(search.snapshot.column(each)) for each in features)
        can_wait = (
            filled < min(_LEAST_PICTURES, len(search.snapshot.keys))
            and parts_read[place] in parts_read[place + 1 :]
        )
        if count > done and not can_wait:
            yield Cascade(poses, kinds, tier), (done := count)
    if not quietly:
        search.remarks.notes += _shortfalls(search, reached)


def _shortfalls(search: Search, reached: dict[str, int]) -> Iterator[str]:
    """`reached` holds, for each tier that was of use, how many leading rows have it."""

    def share(rows: Array) -> str:
        return f"{search.count_pictures(rows):,} of {search.count_pictures(search.rows):,} pictures"

    analysed = reached.get("cells", len(search.rows))
    if len(waiting := search.rows[reached.get("regions", analysed) : analysed]):
        yield f"{share(waiting)} are yet to be analysed anew, which finds scenes and labels better"
    if len(waiting := search.rows[analysed:]):
        outcome = "matched by lines and colours alone" if "model-free" in reached else "not searched"
        yield f"{share(waiting)} are not analysed yet, so they were {outcome}"
