"""Chooses the parts of a picture that are worth analysing: motifs on a page, a watermark, or else tiles."""

from collections.abc import Iterator
from itertools import chain, islice, zip_longest

import cv2
import numpy as np
from PIL import Image, ImageOps

from sketchfind.arrays import Array
from sketchfind.media import watermarks
from sketchfind.media.motifs import Page
from sketchfind.media.regions import Rectangle, framed, labelled
from sketchfind.media.srgb import size_within
from sketchfind.media.thumbnails import AREA, Box

_PAGE_AREA = 2_000_000  # small print still has separate lines
_FILL = 0.75  # of its frame, which is about how large people draw a thing
_MOST_MOTIFS, _MOST_MARKS = 7, 3
_LEAST_SIDE = 200
_PAPER_SHARE, _PAPER_TOLERANCE = 0.75, 28  # so much of a sheet is within so many levels of one colour
_PAGE_SHARE = 0.5  # of a page with pictures on it
_DARK = 128
_LEAST_GRAIN = 0.5  # in levels, between neighbours: a clean scan has none, and hides no watermark


def propose(image: Image.Image) -> Iterator[tuple[Box, Image.Image]]:
    """Boxes, each with the whole picture as that part should be seen."""
    if min(image.size) < _LEAST_SIDE:
        return
    sheet = _sheet(image)
    grey = np.asarray(image.convert("L").crop(sheet))
    is_paper = _plain_share(image.crop(sheet)) >= _PAPER_SHARE
    if is_paper and _grain(grey) >= _LEAST_GRAIN:
        sources = [_motifs(image)] if np.median(grey) > _DARK else []
        sources += (_watermarks(each, sheet) for each in (image, ImageOps.invert(image)))
    else:
        # What stands out from a mount may instead be a plate on a page.
        sources = (
            [iter([(_box(sheet, image.size), image)])] if grey.size < image.width * image.height / 2 else []
        )
        plain = _plain_share(image)
        is_light = np.median(np.asarray(image.convert("L").reduce(8))) > _DARK
        if is_light and (is_paper or plain >= _PAGE_SHARE):
            sources.append(_motifs(image))
        if not (is_light and (is_paper or plain >= _PAPER_SHARE)) and np.ptp(grey) > _PAPER_TOLERANCE:
            sources.append(_tiles(image))
    # In turn, so that each keeps its likeliest when the list is cut short.
    yield from filter(None, chain.from_iterable(zip_longest(*sources)))


def _sheet(image: Image.Image) -> Rectangle:
    """Inside the plain white or black mount on which archives photograph a sheet, with its ruler and label."""
    small = np.asarray(image.convert("L").reduce(4))
    border = np.concatenate([small[0], small[-1], small[:, 0], small[:, -1]])
    differs = (cv2.absdiff(small, np.full_like(small, np.median(border))) > 16).astype(np.uint8)
    _, statistics = labelled(cv2.morphologyEx(differs, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8)))
    if statistics.shape[1] > 1:
        left, top, width, height, area = statistics[:, 1 + statistics[4, 1:].argmax()].tolist()
        if (
            area > 0.9 * width * height
            and area > 0.15 * small.size
            and 4 * min(width, height) >= _LEAST_SIDE / 2
        ):
            return 4 * left + 4, 4 * top + 4, 4 * (left + width) - 4, 4 * (top + height) - 4
    return 0, 0, *image.size


def _grain(grey: Array) -> float:
    return float(np.median(np.abs(np.diff(cv2.blur(grey[::2, ::2].astype(np.float32), (2, 2))))))


def _plain_share(sheet: Image.Image) -> float:
    small = np.asarray(sheet.resize((256, 256), Image.Resampling.NEAREST))
    ground = cv2.medianBlur(small, 9).reshape(-1, 3)  # without the writing
    distances = np.abs(ground - np.median(ground, axis=0)).max(axis=1)
    return float(np.mean(distances <= _PAPER_TOLERANCE))


def _tiles(image: Image.Image) -> Iterator[tuple[Box, Image.Image]]:
    """Nine of half the width and height, so that anything up to a quarter lies whole in one."""
    if image.width * image.height >= 2 * AREA:  # else the thumbnail shows it all
        for top in (0, 0.25, 0.5):
            for left in (0, 0.25, 0.5):
                yield (left, top, left + 0.5, top + 0.5), image


def _motifs(image: Image.Image) -> Iterator[tuple[Box, Image.Image]]:
    size = size_within(image.size, _PAGE_AREA)
    page = Page(np.asarray(image.convert("L").resize(size, Image.Resampling.BOX)))
    paper = np.median(np.asarray(image.resize((32, 32), Image.Resampling.NEAREST)), axis=(0, 1))
    cleaned = image.copy()
    clutter = Image.fromarray(page.clutter * 255).resize(image.size, Image.Resampling.NEAREST)
    cleaned.paste(tuple(paper.astype(int).tolist()), mask=clutter)
    for motif in islice(page.motifs(), _MOST_MOTIFS):
        yield _box(framed(motif, _FILL, size), size), cleaned


def _watermarks(image: Image.Image, sheet: Rectangle) -> Iterator[tuple[Box, Image.Image]]:
    """As dark lines on white: the whole picture, and where they crowd together."""
    scale = min(1, watermarks.WORKING_SIDE / max(sheet[2] - sheet[0], sheet[3] - sheet[1]))
    size = round(image.width * scale), round(image.height * scale)
    left, top, right, bottom = (int(edge * scale) for edge in sheet)
    grey = np.asarray(image.convert("L").resize(size, Image.Resampling.HAMMING))
    found: Array = np.zeros(grey.shape, np.float32)
    found[top:bottom, left:right] = watermarks.lines(watermarks.relief(grey[top:bottom, left:right].copy()))
    drawing = Image.fromarray((255 * (1 - found)).astype(np.uint8)).convert("RGB")
    if found.any():
        yield (0, 0, 1, 1), drawing
    for mark in islice(watermarks.marks(found), _MOST_MARKS):
        yield _box(framed(mark, _FILL, size), size), drawing


def _box(rectangle: Rectangle, size: tuple[int, int]) -> Box:
    left, top, right, bottom = (round(edge / side, 4) for edge, side in zip(rectangle, size * 2, strict=True))
    return left, top, right, bottom
