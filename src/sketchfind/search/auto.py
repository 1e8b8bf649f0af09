"""The default method: adds up the evidence of a sketch, an example and words."""

from functools import partial

import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError, ModelUnavailable
from sketchfind.features.learned import LearnedFeatures
from sketchfind.measures.whole import picture_cosines, text_scores
from sketchfind.search.by_sketch import SketchMatch
from sketchfind.search.context import Search
from sketchfind.search.fusion import Mpeg7
from sketchfind.search.methods import Auto
from sketchfind.search.weights import standardised, weights

_EXAMPLE_WEIGHT = 1.0


def auto_scores(search: Search, method: Auto) -> Array:
    query = search.query
    if not (query.text or query.example):
        return SketchMatch(search, method, learned=True).scores()
    features = LearnedFeatures.of(search.network)
    rows = search.covered(*features)
    # Beside a sketch, a picture that the model has not seen counts as an average fit to the rest of the query.
    meaning = np.full(len(search.rows), 0 if query.sketch else -np.inf, np.float32)
    try:
        if not len(search.snapshot.column(features.whole)):
            raise ModelUnavailable(
                "the index has no learned features yet: run `sketchfind index` with the model"
            )
        meaning[: len(rows)] = (weights().learned.text * text_evidence(search, rows) if query.text else 0) + (
            _EXAMPLE_WEIGHT * example_evidence(search, rows) if query.example else 0
        )
    except ModelUnavailable as error:
        return _without_model(search, method, error)
    if query.sketch:
        return SketchMatch(search, method, learned=True).scores(meaning)
    if len(rows) < len(search.rows):
        search.remarks.notes.append(
            f"only the {len(rows):,} of {len(search.rows):,} pictures with learned features were searched"
        )
    return meaning


def text_evidence(search: Search, rows: Array) -> Array:
    feature = LearnedFeatures.of(search.network).whole
    measure = partial(text_scores, search.network.read(search.query.text), search.snapshot.column(feature))
    return standardised(search, "text", feature, measure, rows)


def example_evidence(search: Search, rows: Array) -> Array:
    features = LearnedFeatures.of(search.network)
    wholes, traits = search.snapshot.column(features.whole), search.snapshot.column(features.traits)
    records = search.example_records(features.whole)

    def measure(chosen: Array) -> Array:
        return np.asarray(
            np.max([picture_cosines(record, wholes, traits, chosen) for record in records], axis=0)
        )

    return standardised(search, "like", features.whole, measure, rows)


def _without_model(search: Search, method: Auto, error: ModelUnavailable) -> Array:
    query = search.query
    if not (query.sketch or query.example):
        raise InputError(f"words need the model, but {error}; a filter searches tags and names") from error
    search.remarks.coverage = 0.0
    if query.sketch:
        search.remarks.notes.append(f"only the sketch was used, since {error}")
        return SketchMatch(search, method, learned=True).scores()
    search.remarks.notes.append(f"only the example's colours and edges were used, since {error}")
    return Mpeg7().score(search)
