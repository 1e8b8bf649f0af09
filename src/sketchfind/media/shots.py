"""Chooses key frames from a stream of tiny frames, in one pass and bounded memory.

The stream is split into stretches, at cuts and wherever a long take has drifted. Each stretch gives its most
typical frame, unless that only repeats or blends its neighbours.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Generic, TypeVar

import numpy as np

from sketchfind.arrays import Array
from sketchfind.media.sampling import EvenSample

MAX_RATE = 1.0
"""Key frames a second, in the long run."""
MAX_BURST = 10
"""Key frames that a quick montage may take beyond that rate."""

# Distances are about one minus the correlation: 0 for the same view, near 1 for unrelated ones.
_CUT = 0.4
_CUT_OVER_MOTION = 2.0
_DRIFT = 0.6  # after a second; the longer a stretch lasts, the less change ends it
_LEAST_DRIFT = 0.08
_SAME = 0.03

_SHORTEST_SHOT = 0.2  # seconds
_SHORTEST_DRIFT = 1.0
_BLANK_CONTRAST = 3.0  # standard deviation, in 8-bit levels
_FADED = 0.75  # of the stretch's best contrast
_CANDIDATES = 8

Frame = TypeVar("Frame")


class Glimpse(Generic[Frame]):
    """A frame, with a look that ignores brightness and contrast, so that a fade or flicker is no change."""

    def __init__(self, frame: Frame, time: float, thumbnail: Array) -> None:
        self.frame = frame
        self.time = time
        values = thumbnail.ravel().astype(np.float32)
        values -= values.mean()
        self.contrast = float(values.std())
        self.look = values / (max(self.contrast, _BLANK_CONTRAST) * (2 * values.size) ** 0.5)

    def distance(self, other: "Glimpse[Frame]") -> float:
        return float(np.square(self.look - other.look).sum())


class _Stretch(Generic[Frame]):
    def __init__(self, first: Glimpse[Frame]) -> None:
        self.first = first
        self.candidates = EvenSample(_CANDIDATES, [first])

    def most_typical(self) -> Glimpse[Frame]:
        candidates = self.candidates.items
        best_contrast = max(each.contrast for each in candidates)
        clear = [each for each in candidates if each.contrast >= _FADED * best_contrast]
        middle = (clear[0].time + clear[-1].time) / 2

        def oddness(glimpse: Glimpse[Frame]) -> tuple[float, float]:
            spread = sum(glimpse.distance(other) ** 0.5 for other in candidates)
            return round(spread, 1), abs(glimpse.time - middle)

        return min(clear, key=oddness)


def choose_key_frames(glimpses: Iterable[Glimpse[Frame]]) -> Iterator[Glimpse[Frame]]:
    """The key frames, in order. A clip that is blank throughout gives its first frame."""
    shown = held = None
    for key in _typical_frames(glimpses):
        if held and key.distance(held) < _SAME:
            held = key if held.contrast < _FADED * key.contrast else held
            continue
        if held and not (shown and _is_blend(held, shown, key)):
            yield (shown := held)
        held = key
    if held:
        yield held


def _typical_frames(glimpses: Iterable[Glimpse[Frame]]) -> Iterator[Glimpse[Frame]]:
    stretch: _Stretch[Frame] | None = None
    allowance = float(MAX_BURST)
    clock = 0.0
    for glimpse, is_cut in _mark_cuts(_without_blanks(glimpses)):
        allowance = min(MAX_BURST, allowance + MAX_RATE * max(0.0, glimpse.time - clock))
        clock = glimpse.time
        if stretch is None:
            stretch = _Stretch(glimpse)
        elif _ends(stretch, glimpse, is_cut, allowance):
            allowance -= 1
            yield stretch.most_typical()
            stretch = _Stretch(glimpse)
        else:
            stretch.candidates.add(glimpse)
    if stretch:
        yield stretch.most_typical()


def _without_blanks(glimpses: Iterable[Glimpse[Frame]]) -> Iterator[Glimpse[Frame]]:
    """Drop black, white and grey frames, but leave one if there is nothing else."""
    blank, all_blank = None, True
    for glimpse in glimpses:
        if glimpse.contrast >= _BLANK_CONTRAST:
            all_blank = False
            yield glimpse
        elif blank is None:
            blank = glimpse
    if blank and all_blank:
        yield blank


def _mark_cuts(glimpses: Iterable[Glimpse[Frame]]) -> Iterator[tuple[Glimpse[Frame], bool]]:
    """A cut is a large step that stands out from the one before or after it, as fast motion does not."""
    current: Glimpse[Frame] | None = None
    before = step = 0.0
    for following in chain(glimpses, [None]):
        if current:
            after = current.distance(following) if following else 0.0
            yield current, step > max(_CUT, before, _CUT_OVER_MOTION * min(before, after))
            before, step = step, after
        current = following


def _ends(stretch: _Stretch[Frame], glimpse: Glimpse[Frame], is_cut: bool, allowance: float) -> bool:
    seconds = abs(glimpse.time - stretch.first.time)  # a broadcast's clock may jump back
    if is_cut:
        return seconds >= _SHORTEST_SHOT and allowance >= 1
    if seconds < _SHORTEST_DRIFT or allowance < MAX_BURST / 2:  # the other half is kept for cuts
        return False
    return glimpse.distance(stretch.first) > max(_LEAST_DRIFT, _DRIFT / seconds)


def _is_blend(glimpse: Glimpse[Frame], before: Glimpse[Frame], after: Glimpse[Frame]) -> bool:
    """Whether a frame lies in a dissolve between two others."""
    ends = np.stack([before.look, after.look], axis=1)
    shares = np.linalg.lstsq(ends, glimpse.look)[0]
    return bool(shares.min() > 0 and np.square(ends @ shares - glimpse.look).sum() < _SAME)
