"""Reads back what a known-item study has collected: the drawings, and the keywords chosen for them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from sketchfind.ink.drawing import Drawing
from sketchfind.study.records import Attempt, Keywords, Participant
from sketchfind.study.store import Study
from sketchfind.study.trials import query_of


@dataclass(frozen=True)
class Collected:
    who: Participant
    trial: int
    target: int
    received: str
    drawing: Drawing
    milliseconds: int
    looks: int
    keywords: Keywords
    status: Literal["answer", "unfinished", "extra"]
    """An unfinished drawing's trial has no answer yet. An extra one's was answered with something else."""


def answered(study: Study) -> Iterator[Collected]:
    """The drawings that were handed in and count."""
    for who in study.participants():
        keywords = study.keywords(who.number)
        for answer in study.answers(who.number, Attempt):
            if (made := answer.content).drawing:
                work = made.drawing, made.milliseconds, made.looks, keywords.get(answer.trial, Keywords())
                yield Collected(who, answer.trial, made.target, answer.received, *work, "answer")


def others(study: Study) -> Iterator[Collected]:
    """Every other drawing, unless it is only an earlier state of one that is listed."""
    for who in study.participants():
        answers = {each.trial: each.content.drawing for each in study.answers(who.number, Attempt)}
        for trial in range(1, who.answered + 2):
            listed = [drawing] if (drawing := answers.get(trial)) else []
            for draft in study.drafts(who.number, trial):
                drawing = draft.content.drawing
                if not drawing or any(_begins(each, drawing) for each in listed):
                    continue
                listed.append(drawing)
                work = drawing, draft.content.milliseconds, study.looks(who.number, trial), Keywords()
                target = query_of(study, who.number, trial)
                yield Collected(
                    who, trial, target, draft.received, *work, "extra" if trial in answers else "unfinished"
                )


def tag_votes(study: Study) -> dict[int, dict[str, int]]:
    """For each target, its tags and how often each was chosen, the most chosen first."""
    votes = {target: Counter(dict.fromkeys(tags, 0)) for target, tags in study.tags.items()}
    for each in answered(study) if votes else ():
        votes[each.target].update(each.keywords.tags)
    return {target: dict(counts.most_common()) for target, counts in votes.items()}


def _begins(whole: Drawing, start: Drawing) -> bool:
    return whole.strokes[: len(start.strokes)] == start.strokes
