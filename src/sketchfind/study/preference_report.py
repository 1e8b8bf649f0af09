"""The results of a preference study (section 4 of the example paper)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from sketchfind.reports.pages import figure_url, new_plot, write_report
from sketchfind.study import wording
from sketchfind.study.design import BASELINES, MIN_ANSWERS
from sketchfind.study.plates import passed
from sketchfind.study.records import Participant, Profile, Tile, Vote
from sketchfind.study.statistics import ALPHA, FEW_PARTICIPANTS, Comparison, Estimate, compare, estimate
from sketchfind.study.store import Study

_TEMPLATE = Path(__file__).with_name("templates") / "preference.html"


@dataclass(frozen=True)
class Distribution:
    """Shares of one participant's answers. A picture that two measures offered counts for both."""

    measures: dict[str, float]
    no_similar: float
    filler: float


@dataclass(frozen=True)
class ParticipantResult:
    number: int
    profile: Profile
    answers: int
    plates_read: int | None
    passed_screening: bool | None
    dropped: str | None
    """Why the means and tests leave this participant out."""
    shares: Distribution


@dataclass(frozen=True)
class MeasureResult:
    name: str
    share: Estimate
    own: float
    """The share of its top tens that it filled by itself."""
    against: dict[str, Comparison]


@dataclass(frozen=True)
class PreferenceReport:
    title: str
    kind: str
    seed: int
    queries: int
    min_answers: int
    exclude_failed: bool
    included: int
    simulated: int
    no_similar: Estimate | None
    measures: list[MeasureResult]
    """The most often chosen first. Empty while no participant is included."""
    participants: list[ParticipantResult]
    warnings: list[str]


def distribution(chosen: Sequence[Tile], measures: Sequence[str]) -> Distribution:
    votes = Counter(name for tile in chosen for name in tile.measures)
    total = max(len(chosen), 1)
    return Distribution(
        measures={name: votes[name] / total for name in measures},
        no_similar=sum(tile.picture is None for tile in chosen) / total,
        filler=sum(tile.picture is not None and not tile.measures for tile in chosen) / total,
    )


def analyse(
    study: Study, *, min_answers: int = MIN_ANSWERS, exclude_failed: bool = False
) -> PreferenceReport:
    everyone = [_result_of(study, each, min_answers, exclude_failed) for each in study.participants()]
    included = [each.shares for each in everyone if not each.dropped]
    answers = sum(each.answers for each in everyone if not each.dropped)
    warnings = list(study.warnings)
    if 0 < len(included) < FEW_PARTICIPANTS:
        warnings.append(
            f"there are too few participants to compare measures: {len(included)} included, of at least"
            f" {FEW_PARTICIPANTS} needed, so take the intervals and tests as a rough guide"
        )
    return PreferenceReport(
        title=wording.title(study.design),
        kind=study.design.kind,
        seed=study.design.seed,
        queries=len(study.queries),
        min_answers=min_answers,
        exclude_failed=exclude_failed,
        included=len(included),
        simulated=sum(each.profile.simulated for each in everyone),
        no_similar=estimate([each.no_similar for each in included], answers) if included else None,
        measures=_measure_results(study, included, answers) if included else [],
        participants=everyone,
        warnings=warnings,
    )


def write_html(report: PreferenceReport, path: Path) -> None:
    plot = figure_url(_plot(report.measures)) if report.measures else None
    write_report(path, _TEMPLATE, report=report, plot=plot, baselines=BASELINES, alpha=ALPHA)


def _result_of(study: Study, who: Participant, min_answers: int, exclude_failed: bool) -> ParticipantResult:
    chosen = [answer.content.chosen for answer in study.answers(who.number, Vote)]
    dropped = None
    if len(chosen) < min_answers:
        dropped = f"under {min_answers} answers"
    elif exclude_failed and not passed(who.plates_read):
        dropped = "failed the screening"
    shares = distribution(chosen, study.design.measures)
    return ParticipantResult(
        who.number, who.profile, len(chosen), who.plates_read, passed(who.plates_read), dropped, shares
    )


def _measure_results(study: Study, included: list[Distribution], answers: int) -> list[MeasureResult]:
    shares = {name: [each.measures[name] for each in included] for name in study.design.measures}
    tests = {baseline: compare(shares, baseline) for baseline in BASELINES}
    own = study.own_shares()
    results = [
        MeasureResult(
            name,
            estimate(values, answers),
            own[name],
            {each: tests[each][name] for each in BASELINES if each != name},
        )
        for name, values in shares.items()
    ]
    return sorted(results, key=lambda each: -each.share.mean)


def _plot(measures: list[MeasureResult]) -> Figure:
    """Bars run sideways, so that many names fit a narrow screen."""
    figure, axes = new_plot(height=1.1 + 0.27 * len(measures))
    means = {each.name: each.share.mean for each in measures}
    axes.barh(
        list(means),
        list(means.values()),
        color=["#b4bcc4" if name in BASELINES else "#6c9fd4" for name in means],
    )
    for place, each in enumerate(measures):
        if each.share.low is not None and each.share.high is not None:
            axes.plot([each.share.low, each.share.high], [place, place], "|-", color="#1d2329", linewidth=1.2)
    for name, style, colour in zip(BASELINES, ("--", "-."), ("#b3401e", "#1d2329"), strict=True):
        axes.axvline(means[name], linestyle=style, color=colour, linewidth=1.2, label=name)
    axes.set(xlabel="Share of answers", xlim=(0, None), ylim=(len(means) - 0.4, -0.6))
    axes.xaxis.set(major_locator=MaxNLocator(5, steps=[1, 2, 5]), major_formatter=PercentFormatter(1))
    axes.legend(frameon=False, ncols=2, loc="lower right", bbox_to_anchor=(1, 1))
    return figure
