"""An evaluation's figures, as data and as tables of text."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sketchfind.evaluation.analysis import all_series
from sketchfind.evaluation.classes import ClassResult, ClassSweep
from sketchfind.evaluation.comparison import FEWEST_ANSWERS, Comparison, compare
from sketchfind.evaluation.known_item import KnownItemResult, KnownItemSweep, listed
from sketchfind.evaluation.settings import describe

SETTINGS_SHOWN = 30  # about a screenful
_MAIN_FIGURES = (
    *("recall@1", "recall@10", "recall@100", "median", "mean"),
    *("map", "precision_at_10", "anmrr", "median_ms"),
)


@dataclass(frozen=True, repr=False)
class Evaluation:
    """Printing it gives the tables that `sketchfind evaluate` prints."""

    sweep: KnownItemSweep | ClassSweep

    @cached_property
    def settings(self) -> list[dict[str, Any]]:
        """The figures of each setting."""
        return [self._figures(place) for place in range(len(self.sweep.settings))]

    @cached_property
    def oracles(self) -> list[dict[str, Any]]:
        if isinstance(sweep := self.sweep, ClassSweep):
            return []
        return [
            {"setting": each.label, "method": each.method, "ranks": listed(each.ranks)}
            | sweep.summary(each.ranks).figures()
            for each in all_series(sweep)
            if each.oracle
        ]

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """Of each shown setting with the first."""
        return compare(self.sweep, self.shown)

    @property
    def shown(self) -> list[int]:
        """The places of all settings, or of the fixed ones if there are many."""
        count = len(self.sweep.settings)
        return list(range(count)) if count <= SETTINGS_SHOWN else sorted(self.sweep.fixed)

    def as_json(self) -> dict[str, Any]:
        if len(self.settings) == 1:
            return self.settings[0]
        comparisons = [vars(each) for each in self.comparisons]
        return {"settings": self.settings, "oracles": self.oracles, "comparisons": comparisons}

    def notes(self) -> list[str]:
        """What a reader of the tables must know."""
        notes = [f"Searched with: {', '.join(self.sweep.topics.parts)}."]
        if len(self.shown) < (count := len(self.settings)):
            notes.append(f"Of {count:,} settings, only the fixed ones are shown: --json and --out give all.")
        if self.oracles:
            notes.append(
                "An oracle takes each query's best setting, chosen afterwards: an upper bound, not a method."
            )
        if any(each.interval is None for each in self.comparisons):
            notes.append(
                f"Too few different answers to tell settings apart: that takes {FEWEST_ANSWERS} or more."
            )
        return notes

    def __repr__(self) -> str:
        tables = [self._main_table(), self._comparison_table(), self._stroke_table()]
        return "\n\n".join(_aligned(table) for table in tables if len(table) > 1)

    def _figures(self, place: int) -> dict[str, Any]:
        sweep, setting = self.sweep, self.sweep.settings[place]
        figures = {
            "setting": describe(setting),
            "fixed": place in sweep.fixed,
            "method": setting.name,
            "options": vars(setting),
            "parts": list(sweep.topics.parts),
        }
        if isinstance(sweep, ClassSweep):
            return figures | vars(ClassResult.of(sweep, place)) | sweep.times(place)
        result = KnownItemResult.of(sweep, place)
        figures |= result.summary.figures() | {"cutoff": sweep.cutoff}
        figures |= {name: value for name, value in vars(result).items() if name != "summary"}
        if sweep.stroke_ranks:
            figures["by_strokes"] = [
                {"percent": share} | sweep.summary(ranks[:, place]).figures()
                for share, ranks in sweep.stroke_ranks.items()
            ]
        return figures | sweep.times(place)

    def _main_table(self) -> list[list[str]]:
        if len(self.settings) == 1:
            numbers = {name: value for name, value in self.settings[0].items() if type(value) in (int, float)}
            width = max(map(len, numbers))
            return [[name.replace("_", " ").ljust(width), _number(value)] for name, value in numbers.items()]
        names = [name for name in _MAIN_FIGURES if name in self.settings[0]]
        lines = [*(self.settings[place] for place in self.shown), *self.oracles]
        return [
            [*(name.replace("_", " ") for name in names), "setting"],
            *(
                [*(_number(each[name]) if name in each else "" for name in names), each["setting"]]
                for each in lines
            ),
        ]

    def _comparison_table(self) -> list[list[str]]:
        lines = [
            [
                each.figure.replace("_", " "),
                f"{each.difference:+.3f}",
                "{:+.3f} to {:+.3f}".format(*each.interval) if each.interval else "",
                f"{each.p:.2g}",
                f"{each.setting} less {each.baseline}",
            ]
            for each in self.comparisons
        ]
        return [["figure", "difference", "95% interval", "p", "settings"], *lines]

    def _stroke_table(self) -> list[list[str]]:
        names = _MAIN_FIGURES[:4]
        lines = [
            [f"{each['percent']}%", *(_number(each[name]) for name in names), self.settings[place]["setting"]]
            for place in self.shown
            for each in self.settings[place].get("by_strokes", ())
        ]
        return [["strokes", *names, "setting"], *lines]


def _aligned(table: list[list[str]]) -> str:
    """The last column, which holds names, is left as it is, and the others are set to the right."""
    widths = [max(map(len, column)) for column in zip(*table, strict=True)][:-1]
    return "\n".join("  ".join([*map(str.rjust, row, widths), row[-1]]) for row in table)


def _number(value: float) -> str:
    return f"{value:.0f}" if value >= 1000 else f"{value:.4g}"
