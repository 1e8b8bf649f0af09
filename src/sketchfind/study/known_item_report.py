"""What a known-item study has collected. Ranks are the business of `sketchfind evaluate`."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from sketchfind.ink.drawing import Drawing
from sketchfind.media.encoding import data_url
from sketchfind.reports.pages import write_report
from sketchfind.study import drawings, wording
from sketchfind.study.records import Attempt, Participant
from sketchfind.study.store import Study

_TEMPLATE = Path(__file__).with_name("templates") / "known_item.html"


@dataclass(frozen=True)
class SketchResult:
    participant: int
    trial: int
    seconds: float
    strokes: int
    looks: int
    words: str


@dataclass(frozen=True)
class TargetResult:
    photo: Path
    copy: str
    skipped: int
    median_seconds: float | None
    sketches: list[SketchResult]
    tags: dict[str, int]
    """How often each of its tags was chosen as a keyword."""


@dataclass(frozen=True)
class KnownItemReport:
    title: str
    kind: str
    seed: int
    hide_after: int | None
    live_method: str | None
    sketches: int
    other_drawings: int
    """Unfinished, or made for a trial that another device answered."""
    simulated: int
    targets: list[TargetResult]
    participants: list[Participant]


def analyse(study: Study) -> KnownItemReport:
    participants = study.participants()
    sketches: dict[int, list[SketchResult]] = {target: [] for target in study.queries}
    for each in drawings.answered(study):
        figures = each.milliseconds / 1000, len(each.drawing.strokes), each.looks, each.keywords.words
        sketches[each.target].append(SketchResult(each.who.number, each.trial, *figures))
    attempts = (answer.content for who in participants for answer in study.answers(who.number, Attempt))
    skipped = Counter(each.target for each in attempts if not each.drawing)
    votes = drawings.tag_votes(study)
    return KnownItemReport(
        title=wording.title(study.design),
        kind=study.design.kind,
        seed=study.design.seed,
        hide_after=study.design.hide_after,
        live_method=study.design.live_method,
        sketches=sum(map(len, sketches.values())),
        other_drawings=sum(1 for _ in drawings.others(study)),
        simulated=sum(each.profile.simulated for each in participants),
        targets=[
            TargetResult(
                photo=study.pictures[target].path,
                copy=study.pictures[target].name,
                skipped=skipped[target],
                median_seconds=median(each.seconds for each in found) if found else None,
                sketches=found,
                tags=votes.get(target, {}),
            )
            for target, found in sketches.items()
        ],
        participants=participants,
    )


def write_html(report: KnownItemReport, study: Study, path: Path) -> None:
    urls = {(each.who.number, each.trial): _drawing_url(each.drawing) for each in drawings.answered(study)}
    copies = {each.copy for each in report.targets} - {each.name for each in study.missing_pictures()}
    photos = {name: data_url(study.jpeg(name), "image/jpeg") for name in copies}
    write_report(path, _TEMPLATE, report=report, drawings=urls, photos=photos)


def _drawing_url(drawing: Drawing) -> str:
    # The first point is doubled so that a single tap leaves a dot.
    lines = "".join(
        "M" + " ".join(f"{x:.0f},{y:.0f}" for x, y, *_ in (stroke.points[0], *stroke.points))
        for stroke in drawing.strokes
    )
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {drawing.width} {drawing.height}"><path d="{lines}"'
        ' fill="none" stroke="#000" stroke-width="1%" stroke-linecap="round" stroke-linejoin="round"/></svg>'
    )
    return data_url(svg.encode(), "image/svg+xml")
