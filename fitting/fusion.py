"""Fits the weights of the default method, so that its score is the log-odds of being the sought picture."""

import dataclasses
import json
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from sketchfind import Auto
from sketchfind.arrays import Array
from sketchfind.methods.auto import weights
from sketchfind.methods.auto.by_sketch import PoseMatch
from sketchfind.methods.auto.evidence import LineEvidence, paint_evidence
from sketchfind.methods.auto.poses import Pose
from sketchfind.methods.auto.scoring import example_evidence, text_evidence
from sketchfind.methods.auto.weights import FITTING_TEXT, SOFTNESS, SURE_OUTLINE, Mix, soft_maximum
from sketchfind.search.context import Search
from sketchfind.search.engine import Engine
from sketchfind.store import lookup

_RIVALS, _BYSTANDERS = 96, 32  # the best by rough score, and a random few that stand for all the rest
_PLACED = ("outline", "sure_outline", "cells")
_OVERALL = ("whole", "concepts", "text", "fitting_text", "paint")
_RIDGE = 1e-3
_DEPARTURE_UNITS = np.array([1, 50, 3, 10, 1])  # so that the optimiser sees numbers of like size


class Query(NamedTuple):
    sketch: Image.Image
    row: int
    words: str = ""


class Case(NamedTuple):
    """The evidence for one query's target, which comes first, and for other pictures."""

    placed: Array
    """Pictures x placements x _PLACED."""
    overall: Array
    departures: Array
    log_counts: Array
    """How many pictures each stands for."""


def fit_weights(engine: Engine, queries: Sequence[Query]) -> None:
    """Rewrite `weights.json`. Its present weights only choose the rivals."""
    random = np.random.default_rng(0)
    searches = [_search(engine, query) for query in queries]
    stored = {"typical": _typical(searches[:: len(searches) // 200])}
    for name in ("learned", "model_free"):
        cases = [
            _case(search, query.row, name == "learned", random)
            for search, query in zip(searches, queries, strict=True)
        ]
        stored[name] = dataclasses.asdict(_best_mix(cases))
    for unused in ("cells", *_OVERALL):
        del stored["model_free"][unused]
    weights.FILE.write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")
    weights.weights.cache_clear()


def _search(engine: Engine, query: Query) -> Search:
    """The target is its example, which only `_typical` looks at."""
    (target,) = lookup.entries(engine.connection, [query.row])[query.row]
    return engine.search(engine.query(query.sketch, target, query.words), engine.snapshot.rows)


def _match(search: Search, learned: bool) -> PoseMatch:
    return PoseMatch(
        search, Auto(), LineEvidence(search, Pose(search.sketch, None), anywhere=False), learned=learned
    )


def _typical(searches: Sequence[Search]) -> dict[str, float]:
    """The deviation of each raw score over the gallery, averaged over queries."""
    deviations = defaultdict(list)
    for search in searches:
        match = _match(search, learned=True)
        standards = {
            "outline": match.lines.standard,
            "cells": match.learned.standard,
            "concepts": match.learned.concept_standard,
            "glimpse": match.learned.glimpse.standard,
            "rough": match.learned.rough_cells.standard,
            "whole": match.learned.whole.standard,
            "like": example_evidence(search).standard,
        }
        if search.query.text:
            standards["text"] = text_evidence(search).standard
        for name, standard in standards.items():
            deviations[name].append(standard.raw_deviation)
    return {name: round(float(np.mean(values)), 4) for name, values in deviations.items()}


def _case(search: Search, target: int, learned: bool, random: np.random.Generator) -> Case:
    match = _match(search, learned)
    everything = search.rows
    paint = search.sketch.paint
    # The hub term is left out: the bank holds tuning sketches, and so knows these very targets.
    overall = np.zeros((len(everything), len(_OVERALL)), np.float32)
    if match.learned:
        overall[:, 0], overall[:, 1] = match.learned.whole(everything), match.learned.traits(everything, 1, 0)
        overall[:, 2] = text_evidence(search)(everything) if search.query.text else 0
        overall[:, 3] = np.minimum(overall[:, 2], FITTING_TEXT)
        overall[:, 4] = 0 if paint is None else paint_evidence(search, paint, everything)
    rough = match.rough(everything) + overall[:, 2:] @ [getattr(match.mix, name) for name in _OVERALL[2:]]
    others = everything[np.argsort(-rough)]
    others = others[others != target]
    rows = np.r_[target, others[:_RIVALS], random.choice(others[_RIVALS:], _BYSTANDERS)]
    outline = match.lines.outline(rows)
    cells = match.learned.cells(rows) if match.learned else np.zeros_like(outline)
    counts = np.r_[np.ones(1 + _RIVALS), np.full(_BYSTANDERS, (len(others) - _RIVALS) / _BYSTANDERS)]
    placed = np.stack([outline, np.maximum(outline - SURE_OUTLINE, 0), cells], axis=2)
    return Case(placed, overall[rows], match.lines.placements.departures * _DEPARTURE_UNITS, np.log(counts))


def _best_mix(cases: Sequence[Case]) -> Mix:
    def loss(values: Array) -> tuple[float, Array]:
        parts = [_loss(case, values.astype(np.float32))[:2] for case in cases]
        return np.mean([each for each, _ in parts]) + _RIDGE * values @ values, np.mean(
            [each for _, each in parts], axis=0
        ) + 2 * _RIDGE * values

    start = np.r_[np.full(len(_PLACED + _OVERALL), 0.5), 0, -1, 0, -1, -1]
    # Class names alone would have a better fit to the words count against a picture. A fuller description must not.
    bounds = [(0.15 if name == "text" else None, None) for name in _PLACED + _OVERALL]
    bounds += [(None, None)] * len(_DEPARTURE_UNITS)
    values = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 30}).x
    named = dict(zip(_PLACED + _OVERALL, values.round(2).tolist(), strict=False))
    # With this offset, the odds of all pictures add up to about 1, under either mix.
    offset = -np.median([_loss(case, values)[2] for case in cases if not case.overall[:, 2:].any()])
    return Mix(
        **named,
        departures=(values[-len(_DEPARTURE_UNITS) :] * _DEPARTURE_UNITS).round(2).tolist(),
        offset=round(float(offset), 2),
    )


def _loss(case: Case, values: Array) -> tuple[float, Array, float]:
    """The target's cross-entropy, its gradient, and the log of the summed odds of the other pictures."""
    placed_weights, overall_weights, departure_weights = np.split(
        values, [len(_PLACED), len(_PLACED + _OVERALL)]
    )
    prior = (case.departures @ departure_weights).astype(np.float32)
    by_placement = case.placed @ placed_weights + (prior - soft_maximum(prior))
    scores = soft_maximum(by_placement) + case.overall @ overall_weights + case.log_counts
    pull = softmax(scores)
    pull[0] -= 1
    shares = softmax(by_placement / SOFTNESS, axis=1) * pull[:, None].astype(np.float32)
    gradient = np.r_[
        shares.ravel() @ case.placed.reshape(-1, len(_PLACED)),
        pull @ case.overall,
        shares.sum(axis=0) @ case.departures,
    ]
    return logsumexp(scores) - scores[0], gradient, logsumexp(scores[1:])
