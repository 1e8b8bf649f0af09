"""Several examples, and "not this", for any method that knows only one example and one text."""

from dataclasses import replace

import numpy as np

from sketchfind.arrays import Array
from sketchfind.query.parts import Query
from sketchfind.search.context import Search
from sketchfind.search.method import Method
from sketchfind.search.ranking import mean_ranks

# At 1, pictures that resemble nothing in the query would pass those that resemble both kinds of example.
_UNWANTED_WEIGHT = 0.5


def scores_with_feedback(method: Method, search: Search) -> Array:
    """The method runs once for each example and unwanted word, and the logarithms of the ranks are combined.

    Ranks need no scale, and their logarithms let only the pictures nearest to something unwanted feel it.
    """
    query = search.query
    if method.combines_examples or not (query.likes[1:] or query.unlikes or query.unwanted_words):
        scores = np.asarray(method.score(search))
        return scores if scores.dtype.kind == "f" else scores.astype(float)

    def scored(variant: Query) -> Array:
        return np.asarray(method.score(replace(search, query=variant, keep=None)), float)

    plain = replace(query, likes=query.likes[:1], unlikes=(), unwanted_words=())
    wanted = [scored(replace(plain, likes=(like,))) for like in query.likes] or [scored(plain)]
    total = -np.mean([np.log(mean_ranks(scores)) for scores in wanted], axis=0)
    unwanted = [replace(plain, likes=(unlike,)) for unlike in query.unlikes if "like" in method.parts_used()]
    unwanted += [
        replace(plain, text=words) for words in query.unwanted_words if "text" in method.parts_used()
    ]
    if unwanted:
        total += _UNWANTED_WEIGHT * np.log(np.min([mean_ranks(scored(each)) for each in unwanted], axis=0))
    search.remarks.fair_and_good = None  # those were on the method's own scale
    return np.where(np.max(wanted, axis=0) > -np.inf, total, -np.inf)
