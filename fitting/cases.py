"""Gathers, for one query and stage, the evidence of every term for the target and for pictures that rival it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fitting.queries import Tuning
from sketchfind import Auto
from sketchfind.arrays import Array
from sketchfind.methods.auto.cascade import Cascade
from sketchfind.methods.auto.clues import Clues
from sketchfind.methods.auto.scoring import TIERS, terms_by_tier
from sketchfind.methods.auto.term import Stage
from sketchfind.search.engine import Engine

_RIVALS, _BYSTANDERS = 96, 32  # the best by the rough score, and a random few that stand for all the rest


class Case(NamedTuple):
    """The target is the first picture."""

    query: Tuning
    tier: str
    stage: Stage
    scene_share: float
    parts: frozenset[str]
    evidence: dict[str, Array]
    """By term and channel: pictures (or 1) x hypotheses (or 1)."""
    log_counts: Array
    """How many pictures each stands for."""
    deviations: dict[str, list[float]]
    """By term, of its raw scores."""


def cases(engine: Engine, query: Tuning, tiers: list[str], random: np.random.Generator) -> Iterator[Case]:
    """The present weights only choose the rivals."""
    everything = engine.rows_meeting(None)
    (target,) = engine.rows_of_path(query.photo)
    asked = engine.query(query.sketch, text=query.words)
    clues = Clues(engine.search(asked, everything), Auto())
    for tier, kinds in terms_by_tier(clues.parts, TIERS).items():
        if tier not in tiers:
            continue
        cascade = Cascade([clues], kinds, tier)
        stages = {
            stage: cascade.at(stage).scorers[0] for stage in (Stage.COARSE, Stage.ROUGH) if cascade.has(stage)
        }
        stages[Stage.EXACT] = cascade.exact.scorers[0]
        others = everything[np.argsort(-stages.get(Stage.ROUGH, cascade.exact)(cascade.columns, everything))]
        others = others[others != target]
        rows = np.r_[target, others[:_RIVALS], random.choice(others[_RIVALS:], _BYSTANDERS)]
        counts = np.r_[np.ones(1 + _RIVALS), np.full(_BYSTANDERS, (len(others) - _RIVALS) / _BYSTANDERS)]
        for stage, scorer in stages.items():
            evidence = {
                f"{type(term).__name__} {name}": np.asarray(values, np.float16)
                for term, channels in zip(scorer.terms, scorer.evidence(cascade.columns, rows), strict=True)
                for name, values in zip(term.channels, channels, strict=True)
            }
            deviations = {
                type(term).__name__: [each.deviation for each in term.z_scores] for term in scorer.terms
            }
            parts = frozenset(clues.parts)
            yield Case(
                query, tier, stage, clues.scene_share, parts, evidence, np.log(counts, dtype="f"), deviations
            )
