"""Gathers what the HTML reports show."""

import math
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import NotFound
from sketchfind.evaluation import analysis, metrics, plots, previews
from sketchfind.evaluation.classes import ClassSweep
from sketchfind.evaluation.known_item import KnownItemSweep
from sketchfind.evaluation.results import Evaluation
from sketchfind.evaluation.settings import describe
from sketchfind.evaluation.sweep import Sweep
from sketchfind.library import Library
from sketchfind.media.encoding import data_url
from sketchfind.reports.pages import write_report

_TEMPLATES = Path(__file__).parent / "templates"
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#b05a9b", "#b8860b", "#4a9fd0", "#555555")
_MOST_HITS = 5
_HIT_BUDGET = 10_000  # over the whole report; each distinct picture adds about 1.6 KB
_EXAMPLES_A_CLASS = 3
_CURVE_POINTS = 80


def write_known_item_report(library: Library, sweep: KnownItemSweep, path: Path) -> None:
    lines = [row.line for row in sweep.rows]
    series = analysis.all_series(sweep)
    targets = sweep.clusters()
    colours = _colours(sweep)
    betas = analysis.best_betas(sweep)
    cuts = np.union1d(np.geomspace(1, sweep.pictures, _CURVE_POINTS).round(), metrics.RECALL_AT)
    curves = [metrics.recall_intervals(each.ranks, targets, cuts) for each in series]
    at_cuts = np.searchsorted(cuts, metrics.RECALL_AT)
    write_report(
        path,
        _TEMPLATES / "known_item.html",
        **_common(library, sweep, lines, [row for line in lines for row in sweep.relevant[line][:1]]),
        series=series,
        recalls=[np.array(curve)[:, at_cuts].T.tolist() for curve in curves],
        recall_plots={
            each: plots.recall_plot(each, series, curves, cuts, colours, sweep.pictures) for each in colours
        },
        stroke_plot=plots.stroke_plot(sweep, colours) if sweep.stroke_ranks else None,
        beta_settings=max((len(analysis.single_betas(sweep, method)) for method in betas), default=0),
        targets=targets,
        filter_lines=analysis.filter_lines(sweep, series),
        betas=betas,
        beta_counts={method: _sketches_by_beta(sweep, best) for method, best in betas.items()},
        along=lambda rank: round(100 * math.log(rank) / math.log(sweep.pictures + 1), 2),
        ticks=[10**power for power in range(len(str(sweep.pictures)))],
        metrics=metrics,
    )


def write_class_report(library: Library, sweep: ClassSweep, path: Path) -> None:
    groups = [(places, _best_to_worst(places, sweep.figures[places, 0, 0])) for places in sweep.clusters()]
    lines = [sweep.rows[place].line for _, shown in groups for place in shown]
    write_report(path, _TEMPLATES / "classes.html", **_common(library, sweep, lines), classes=groups)


def _common(
    library: Library, sweep: KnownItemSweep | ClassSweep, lines: list[int], targets: Iterable[int] = ()
) -> dict[str, Any]:
    """For a report that shows the queries on these lines, their first hits, and the rows in `targets`."""
    hits_shown = max(1, min(_MOST_HITS, sweep.depth, _HIT_BUDGET // (len(lines) * len(sweep.methods))))
    rows = set(targets)
    for hits in sweep.hits.values():
        rows.update(row for line in lines if line in hits for row in hits[line].rows[:hits_shown].tolist())
    pictures = {}
    for row in sorted(rows):
        with suppress(NotFound):  # deleted while the sweep ran
            thumbnail = library.thumbnail(sweep.entries[row].id)
            pictures[row] = data_url(previews.picture_preview(thumbnail), "image/webp")
    return {
        "sweep": sweep,
        "names": [describe(each) for each in sweep.settings],
        "colours": _colours(sweep),
        "hits_shown": hits_shown,
        "pictures": pictures,
        "previews": {
            line: data_url(sweep.previews[line], "image/webp") for line in lines if line in sweep.previews
        },
        "comparisons": Evaluation(sweep).comparisons,
        "side": previews.SIDE,
        "rank": _written_rank,
    }


def _colours(sweep: Sweep) -> dict[str, str]:
    return {method: _COLOURS[number % len(_COLOURS)] for number, method in enumerate(sweep.methods)}


def _written_rank(rank: float) -> str:
    return "miss" if rank == np.inf else f"{rank:,.2f}".rstrip("0").rstrip(".")


def _sketches_by_beta(sweep: KnownItemSweep, best: list[int | None]) -> Counter[int]:
    """A sketch that the table repeats for several filters counts once."""
    by_sketch = {(row["sketch"], row["photo"]): beta for row, beta in zip(sweep.rows, best, strict=True)}
    return Counter(beta for beta in by_sketch.values() if beta is not None)


def _best_to_worst(places: list[int], precisions: Array) -> list[int]:
    spread = np.unique(np.linspace(0, len(places) - 1, _EXAMPLES_A_CLASS).astype(int))
    return [places[at] for at in np.argsort(-precisions, kind="stable")[spread]]
