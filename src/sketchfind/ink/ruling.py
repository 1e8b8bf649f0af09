"""Finds the printed lines of ruled and squared paper: many, evenly spaced, and as long as the page."""

from dataclasses import dataclass

import cv2
import numpy as np

from sketchfind.arrays import Array

_MAX_TILT = np.radians(15)
_MAX_CANDIDATES = 3000
_SHORTEST = 1 / 8  # of the picture's width: a tilted rule may only cut a corner
_MIN_RULES = 5
_MIN_DARKER_RULES = 4
_MIN_COVER = 0.6  # of the page's width
_MARGIN = 0.22  # of the page: where a lone, darker rule may run
_NEAR = np.arange(-3, 4)[:, None]  # the rows around a rule that belong to it


@dataclass(frozen=True, eq=False)
class _Rule:
    """A nearly level line across the page."""

    rows: Array
    """Its row in each column."""
    darkness: float
    cover: float

    @property
    def middle(self) -> int:
        return int(self.rows[len(self.rows) // 2])


def find_ruling(darkness: Array, page: Array, grain: float) -> Array | None:
    """For each pixel, the darkness up to which it is only ruling. None if the paper is plain."""
    level = _long_lines(darkness, page, grain)
    upright = _long_lines(cv2.transpose(darkness), page.T, grain)
    is_ruled_level = _evenly_spaced(level)
    if not (is_ruled_level or _evenly_spaced(upright)):
        return None
    # Margins run across the rules.
    level = _printed(level, darkness.shape[0], margins=not is_ruled_level)
    upright = _printed(upright, darkness.shape[1], margins=is_ruled_level)
    # Where two rules cross, their darkness adds up.
    return np.asarray(_draw(level, darkness.shape, grain) + _draw(upright, darkness.T.shape, grain).T)


def _long_lines(darkness: Array, page: Array, grain: float) -> list[_Rule]:
    """The nearly level lines that span the page. They may converge or bow a little, as in a photo."""
    smooth = cv2.blur(darkness, (9, 1))
    crest = smooth == cv2.dilate(smooth, np.ones((5, 1), np.uint8))
    relief = cv2.morphologyEx(smooth, cv2.MORPH_TOPHAT, np.ones((9, 1), np.uint8))
    crest &= relief > max(2 * grain, 4)
    height, width = darkness.shape
    votes = max(int(width * _SHORTEST), 20)
    tilts = {"min_theta": np.pi / 2 - _MAX_TILT, "max_theta": np.pi / 2 + _MAX_TILT}
    candidates = cv2.HoughLines(crest.view(np.uint8), 2, np.radians(0.4), votes, **tilts)
    if candidates is None:
        return []
    columns = np.arange(width)
    rules = []
    for distance, angle in candidates.reshape(-1, 2)[:_MAX_CANDIDATES]:
        rows = _follow(crest, (distance - columns * np.cos(angle)) / np.sin(angle))
        if rows is None:
            continue
        on_page = (rows >= 0) & (rows < height) & page[rows.clip(0, height - 1), columns]
        band = (rows + _NEAR).clip(0, height - 1), columns
        seen = crest[band][2:-2].any(axis=0) & on_page
        cover = seen.sum() / max(on_page.sum(), votes)
        if cover >= _MIN_COVER:
            # A low percentile, because a drawn line may run along much of the rule.
            rules.append(_Rule(rows, float(np.percentile(darkness[band].max(axis=0)[seen], 30)), cover))
            crest[band] = False
    return rules


def _follow(crest: Array, guess: Array) -> Array | None:
    """The rows of the parabola through the crests near a straight line, unless these are few."""
    height, width = crest.shape
    columns = np.arange(width)
    rows = np.rint(guess).astype(int)
    for _ in range(2):
        offsets, along = np.nonzero(crest[(rows + _NEAR).clip(0, height - 1), columns])
        if len(along) < max(((rows >= 0) & (rows < height)).sum() * _MIN_COVER, 3 * len(_NEAR)):
            return None
        degree = 2 if len(along) > width / 2 else 1
        curve = np.polynomial.Polynomial.fit(along, rows[along] + _NEAR[offsets, 0], degree)
        rows = np.rint(curve(columns)).astype(int)
    return rows


def _evenly_spaced(rules: list[_Rule]) -> bool:
    if len(rules) < _MIN_RULES:
        return False
    gaps = np.diff(sorted(rule.middle for rule in rules))
    return bool((np.abs(gaps - np.median(gaps)) <= 0.2 * np.median(gaps)).mean() >= 0.6)


def _printed(lines: list[_Rule], height: int, *, margins: bool) -> list[_Rule]:
    """The lines that were not drawn. Darker ones are printed only if they recur, as on graph paper."""
    printed = [
        line
        for line in lines
        if margins and line.cover > 0.85 and not _MARGIN < line.middle / height < 1 - _MARGIN
    ]
    if _evenly_spaced(lines):
        limit = 1.6 * np.median([line.darkness for line in lines])
        darker = [line for line in lines if line.darkness > limit]
        printed += [line for line in lines if line not in darker or len(darker) >= _MIN_DARKER_RULES]
    return printed


def _draw(rules: list[_Rule], shape: tuple[int, ...], grain: float) -> Array:
    ruling = np.zeros(shape, np.float32)
    for rule in rules:
        rows = rule.rows + _NEAR
        inside = (rows >= 0) & (rows < shape[0])
        ruling[rows[inside], np.nonzero(inside)[1]] = 1.4 * rule.darkness + 3 * grain
    return ruling
