"""The default method: adds up the evidence of a sketch, an example and words."""

from functools import partial, reduce

import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError, ModelUnavailable
from sketchfind.features.learned import PLAIN_LENGTH, LearnedFeatures
from sketchfind.measures.cells import correspondence
from sketchfind.measures.embedding import embedding_products, picture_query, text_query
from sketchfind.methods.auto.by_sketch import SketchMatch
from sketchfind.methods.auto.evidence import embedding_cosines
from sketchfind.methods.auto.options import SketchOptions
from sketchfind.methods.auto.weights import Term, weights
from sketchfind.methods.fusion import Mpeg7
from sketchfind.search.context import Search

_COPY_CANDIDATES = 500
_COPY_FLOOR = 0.25  # the cells of unrelated pictures seldom correspond better
_COPY_WEIGHT = 30


def auto_scores(search: Search, method: SketchOptions) -> Array:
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
                "no picture has learned features yet (indexing adds them, unless with --no-model)"
            )
        meaning[: len(rows)] = _likeness(search.over(rows, keep=None)) if query.example else 0
        if query.text:
            fit = text_evidence(search)(rows)
            meaning[: len(rows)] += fit if query.parts() == ["text"] else weights().learned.worded(fit)
    except ModelUnavailable as error:
        return _without_model(search, method, error)
    if query.sketch:
        return SketchMatch(search, method, learned=True).scores(meaning)
    if len(rows) < len(search.rows):
        search.remarks.notes.append(
            f"only the {len(rows):,} of {len(search.rows):,} pictures with learned features were searched"
        )
    return meaning


def text_evidence(search: Search) -> Term:
    feature = LearnedFeatures.of(search.network).whole
    query = text_query(search.network.encode_text(search.query.text))
    return Term(
        "text", partial(search.scan, partial(embedding_products, query), feature), search.sample(feature)
    )


def example_evidence(search: Search) -> Term:
    feature = LearnedFeatures.of(search.network, for_query=True).whole
    queries = [picture_query(record) for record in search.example_records(feature)]

    def best_cosines(rows: Array) -> Array:
        return reduce(np.maximum, (embedding_cosines(search, query, PLAIN_LENGTH, rows) for query in queries))

    return Term("like", best_cosines, search.sample(feature))


def _likeness(search: Search) -> Array:
    """The example's evidence, raised for copies: a crop or a poor JPEG changes the whole vector more than its cells."""
    scores = example_evidence(search)(search.rows)
    feature = LearnedFeatures.of(search.network, for_query=True).cells
    places = search.best(scores, _COPY_CANDIDATES)
    column = search.snapshot.column(feature)
    matched = [
        correspondence(record, column, search.rows[places]) for record in search.example_records(feature)
    ]
    scores[places] += _COPY_WEIGHT * np.maximum(np.max(matched, axis=0) - _COPY_FLOOR, 0)
    return scores


def _without_model(search: Search, method: SketchOptions, error: ModelUnavailable) -> Array:
    query = search.query
    if not (query.sketch or query.example):
        raise InputError(f"words need the model, but {error}; a filter searches tags and names") from error
    search.remarks.coverage = 0.0
    if query.sketch:
        search.remarks.notes.append(f"only the sketch was used, since {error}")
        return SketchMatch(search, method, learned=True).scores()
    search.remarks.notes.append(f"only the example's colours and edges were used, since {error}")
    return Mpeg7().score(search)
