"""Fits the weights of the default method, so that its score is the log-odds of being the sought picture."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from fitting.cases import Case
from sketchfind.arrays import Array
from sketchfind.methods.auto import weights
from sketchfind.methods.auto.scorer import SOFTNESS, soft_maximum
from sketchfind.methods.auto.term import Stage
from sketchfind.methods.auto.terms import TERMS

_RIDGE = 2e-4  # towards a term's own weights
_SCENE_RIDGE = 2e-3  # towards the same weight for scenes and things
_FAIR_AND_GOOD = (15, 55)  # percentiles of the targets' scores
_STARTS = {f"{term.__name__} {name}": start for term in TERMS for name, start in term.channels.items()}
_OFFSET = "Prior offset"


class Batch:
    """Cases with the same channels and shapes, as arrays: cases x channels x pictures x hypotheses."""

    def __init__(self, cases: Sequence[Case], names: list[str]) -> None:
        self.cases = cases
        by_shape = defaultdict(list)
        for name, values in cases[0].evidence.items():
            by_shape[values.shape].append(name)
        self._groups = [
            (
                [names.index(name) for name in group],
                np.array([[case.evidence[name] for name in group] for case in cases], "f"),
            )
            for group in by_shape.values()
        ]
        self._blends = np.array([(1 - case.scene_share, case.scene_share) for case in cases], "f")
        self._log_counts = np.array([case.log_counts for case in cases])
        self._weights = np.array([case.query.weight for case in cases], "f")

    def scores(self, values: Array) -> tuple[Array, Array]:
        """From channels x (thing, scene) to each picture's score, overall and by hypothesis."""
        own = self._blends @ values.T.astype("f")
        by_hypothesis = sum(np.einsum("qc,qcph->qph", own[:, places], each) for places, each in self._groups)
        return soft_maximum(by_hypothesis), by_hypothesis

    def loss(self, values: Array) -> tuple[float, Array]:
        """The targets' summed cross-entropy, and its gradient."""
        scores, by_hypothesis = self.scores(values)
        totals = logsumexp(scores + self._log_counts, axis=1)
        pulls = np.exp(scores + self._log_counts - totals[:, None])
        pulls[:, 0] -= 1
        shares = np.exp(np.maximum(by_hypothesis - scores[..., None], -20) / SOFTNESS) * pulls[..., None]
        gradient = np.zeros_like(values)
        for places, each in self._groups:
            summed = shares.sum(
                axis=tuple(axis for axis in (1, 2) if each.shape[axis + 1] == 1), keepdims=True
            )
            gradient[places] = (np.einsum("qph,qcph->cq", summed, each) * self._weights) @ self._blends
        return float((totals - scores[:, 0]) @ self._weights), gradient


def fit_weights(cases: Sequence[Case]) -> None:
    """Rewrite `weights.json`, and print what each kind of query reaches among its rivals."""
    groups, deviations = defaultdict(list), defaultdict(list)
    for case in cases:
        groups[case.tier, case.stage].append(case)
        for name, values in case.deviations.items():
            deviations[f"{case.stage} {name}"] += (
                [values[: 1 if name == "LabelBoxes" else None]] if values else []
            )
    typical = {key: np.mean(values, axis=0).round(4).tolist() for key, values in deviations.items() if values}
    fitted = weights.Weights({}, typical, {})
    for (tier, stage), group in groups.items():
        names = [name for name in _STARTS if any(name in case.evidence for case in group)]
        alike = defaultdict(list)
        for case in group:
            alike[tuple((name, each.shape) for name, each in case.evidence.items())].append(case)
        batches = [Batch(each, names) for each in alike.values()]
        values = _best_values(batches, names, sum(case.query.weight for case in group))
        if _OFFSET in names:
            values[names.index(_OFFSET)] = _offsets(_scored(batches, values))
        fitted.channels[f"{tier} {stage}"] = dict(zip(names, values.round(2).tolist(), strict=True))
        if stage is Stage.EXACT:
            scored = _scored(batches, values)
            for part in ("lines", "labels"):
                if targets := [scores[0] for case, scores in scored if case.parts == {part}]:
                    fitted.fair_and_good[f"{tier} {part}"] = (
                        np.percentile(targets, _FAIR_AND_GOOD).round(1).tolist()
                    )
            _print_recall(tier, scored)
    text = json.dumps(fitted._asdict(), indent=1)
    weights.FILE.write_text(
        re.sub(r"\[[^]]*]", lambda found: "".join(found[0].split()).replace(",", ", "), text) + "\n"
    )
    weights.weights.cache_clear()


def _best_values(batches: Sequence[Batch], names: list[str], total_weight: float) -> Array:
    start = np.array([[_STARTS[name]] * 2 for name in names])

    def loss(flat: Array) -> tuple[float, Array]:
        values = flat.reshape(-1, 2)
        losses, gradients = zip(*(batch.loss(values) for batch in batches), strict=True)
        gaps = values - values[:, ::-1]
        penalty = _RIDGE * ((values - start) ** 2).sum() + _SCENE_RIDGE * (gaps**2).sum() / 2
        slope = sum(gradients) / total_weight + 2 * _RIDGE * (values - start) + 2 * _SCENE_RIDGE * gaps
        return sum(losses) / total_weight + penalty, slope.ravel()

    return minimize(
        loss, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 70, "maxcor": 40}
    ).x.reshape(-1, 2)


def _scored(batches: Sequence[Batch], values: Array) -> list[tuple[Case, Array]]:
    return [pair for batch in batches for pair in zip(batch.cases, batch.scores(values)[0], strict=True)]


def _offsets(scored: list[tuple[Case, Array]]) -> Array:
    """With these, the odds of all other pictures add up to about 1, in every tier."""
    plain = [(case, scores) for case, scores in scored if case.parts == {"lines"}]
    blends = [(1 - case.scene_share, case.scene_share) for case, _ in plain]
    return np.linalg.lstsq(blends, [-logsumexp((scores + case.log_counts)[1:]) for case, scores in plain])[0]


def _print_recall(tier: str, scored: list[tuple[Case, Array]]) -> None:
    ranks = defaultdict(list)
    for case, scores in scored:
        ranks[case.query.kind].append(1 + np.exp(case.log_counts[scores > scores[0]]).sum())
    for kind, found in sorted(ranks.items()):
        at_1, at_10 = (100 * np.mean(np.array(found) < cut + 0.5) for cut in (1, 10))
        print(
            f"{tier:<11}{kind:<38}@1 {at_1:5.1f}  @10 {at_10:5.1f}  mean log rank {np.log(found).mean():.3f}"
        )
