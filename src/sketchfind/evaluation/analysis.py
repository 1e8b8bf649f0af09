"""The sketch paper's views of a known-item sweep: the oracle, each sketch's best β, and Table 4."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from sketchfind.arrays import Array
from sketchfind.evaluation.known_item import KnownItemSweep, TextOnly
from sketchfind.evaluation.metrics import best_beta
from sketchfind.evaluation.settings import describe


@dataclass(frozen=True)
class Series:
    """One rank a query: by a method's fixed setting, or by its oracle, which picks each query's best afterwards."""

    method: str
    label: str
    oracle: bool
    ranks: Array
    unfiltered_ranks: Array
    chosen: Array
    """Each query's setting, as a place in the sweep's."""


@dataclass(frozen=True)
class FilterLine:
    """A line of the paper's Table 4: one target and one filter. Ranks are means, one for each series."""

    photo: str
    filter: str
    queries: int
    text_only: TextOnly
    unfiltered: list[float]
    filtered: list[float]


def all_series(sweep: KnownItemSweep) -> list[Series]:
    """Each method's fixed setting, followed by its oracle if it has more settings."""

    def best_among(places: list[int], method: str, label: str) -> Series:
        ranks, unfiltered = sweep.ranks[:, places], sweep.unfiltered_ranks[:, places]
        chosen = np.array(places)[ranks.argmin(axis=1)]
        return Series(method, label, len(places) > 1, ranks.min(axis=1), unfiltered.min(axis=1), chosen)

    series = []
    for method, places in sweep.methods.items():
        series.append(best_among(places[:1], method, describe(sweep.settings[places[0]])))
        if len(places) > 1:
            series.append(best_among(places, method, f"{method} oracle (best of {len(places):,})"))
    return series


def single_betas(sweep: KnownItemSweep, method: str) -> dict[int, int]:
    """By place, the β of each of a method's settings that has one value of it and not a range."""
    ranges = {place: getattr(sweep.settings[place], "beta", None) for place in sweep.methods[method]}
    return {at: ends[0] for at, ends in ranges.items() if isinstance(ends, tuple) and ends[0] == ends[1]}


def best_betas(sweep: KnownItemSweep) -> dict[str, list[int | None]]:
    """For each method that was run with several single values of β, each query's best, without its filter."""
    found = {}
    for method in sweep.methods:
        betas = single_betas(sweep, method)
        if len(set(betas.values())) > 1:
            ranks = sweep.unfiltered_ranks[:, list(betas)]
            found[method] = [best_beta(each, list(betas.values())) for each in ranks]
    return found


def filter_lines(sweep: KnownItemSweep, series: list[Series]) -> list[FilterLine]:
    lines = []
    for target in sweep.clusters():
        by_filter = defaultdict(list)
        for place in target:
            if sweep.rows[place].line in sweep.text_only:
                by_filter[sweep.rows[place]["filter"]].append(place)
        for text, places in by_filter.items():
            row = sweep.rows[places[0]]
            unfiltered = [sweep.summary(each.unfiltered_ranks[places]).mean for each in series]
            filtered = [sweep.summary(each.ranks[places]).mean for each in series]
            lines.append(
                FilterLine(row["photo"], text, len(places), sweep.text_only[row.line], unfiltered, filtered)
            )
    return lines
