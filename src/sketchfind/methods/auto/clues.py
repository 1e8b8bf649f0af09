"""A query as the terms read it. Whatever several of them need is worked out once."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.features import colour, outline
from sketchfind.features.feature import Feature
from sketchfind.features.learned import LearnedFeatures
from sketchfind.features.sketch_view import Lines, SketchView, rendered, sketch_view
from sketchfind.ink.sketch import SIDE, NamedBox, Sketch
from sketchfind.measures import layouts, warping
from sketchfind.measures.outline import OutlineMaps
from sketchfind.methods.auto.options import SketchOptions
from sketchfind.search.context import Search

_LEAST_IMPORTANCE = 0.02  # below it, a mask of weights is black
_LINE_MARGIN = SIDE // 10  # with blank areas as empty, this much around a line is not blank


class Clues:
    """With the sketch turned by so many `quarters`, anticlockwise."""

    def __init__(self, search: Search, options: SketchOptions, quarters: int = 0) -> None:
        self.search = search
        self.options = options
        self.quarters = quarters
        self.query = search.query
        learned = LearnedFeatures.of(search.network, for_query=True)._asdict()
        self.features: dict[str, Feature] = {"outline": outline.FEATURE, "colour": colour.FEATURE, **learned}
        self._landings: dict[float, Array] = {}

    @cached_property
    def parts(self) -> dict[str, float]:
        """The parts of the query that terms read, each with how much it counts."""
        query = self.query
        given = {
            "like": query.likes,
            "unlike": query.unlikes,
            "text": query.text,
            "unwanted": query.unwanted_words,
        }
        parts = {name: 1.0 for name, part in given.items() if part}
        if sketch := query.sketch:
            drawn = {
                "paint": sketch.paint is not None,
                "labels": sketch.labels,
                "empty": self.empty is not None,
            }
            parts |= {name: 1.0 for name, part in drawn.items() if part}
            if sketch.lines.any():
                parts["lines"] = self._strength_of_lines()
        return parts

    @cached_property
    def sketch(self) -> Sketch:
        sketch = self.query.sketch
        assert sketch
        if not self.quarters:
            return sketch
        layers: dict[str, Any] = {
            name: self._turned(layer) for name, layer in vars(sketch).items() if isinstance(layer, np.ndarray)
        }
        labels = sketch.labels
        for _ in range(self.quarters):
            labels = tuple(
                NamedBox(text, (top, 1 - right, bottom, 1 - left))
                for text, (left, top, right, bottom) in labels
            )
        return replace(sketch, **layers, labels=labels)

    @cached_property
    def importance(self) -> Array | None:
        importance = self.query.importance()
        return None if importance is None else self._turned(importance)

    @cached_property
    def empty(self) -> Array | None:
        """Where the sketch says that nothing was."""
        marked = self.sketch.empty
        if self.options.blank != "empty" or not self.sketch.lines.any():
            return marked
        blank = cv2.dilate(self.sketch.lines.view(np.uint8), np.ones((_LINE_MARGIN,) * 2, np.uint8)) == 0
        return np.asarray(blank if marked is None else blank | marked)

    @cached_property
    def lines(self) -> Lines:
        return Lines.of(self.sketch.lines, self.importance)

    @cached_property
    def scene_share(self) -> float:
        return self.lines.scene_share() if "lines" in self.parts else 0.0

    @cached_property
    def layouts(self) -> layouts.Layouts:
        mirrored = self.options.mirrored and self.query.sketch is not None
        if "lines" in self.parts:
            low, high = self.lines.low, self.lines.high
        elif "labels" in self.parts and self.options.anywhere:
            corners = np.reshape([label.box for label in self.sketch.labels], (-1, 2))
            low, high = corners.min(axis=0), corners.max(axis=0)
        else:
            return layouts.as_drawn(mirrored=mirrored)
        return (layouts.anywhere if self.options.anywhere else layouts.likely)(low, high, mirrored=mirrored)

    @cached_property
    def outline_maps(self) -> OutlineMaps:
        return OutlineMaps(outline.segments(self.sketch.lines, self.importance), self.layouts)

    @cached_property
    def view(self) -> SketchView:
        pixels, style = rendered(self.sketch, self.lines, self.importance)
        return sketch_view(self.search.network.encode_query_image(pixels, sketch=True), self.lines, style)

    def landings(self, spread: float) -> Array:
        """Layouts x inked cells x CELLS: where each of the sketch's cells may land."""
        if spread not in self._landings:
            self._landings[spread] = warping.landings(self.layouts.moved(self.view.points), spread)
        return self._landings[spread]

    def _strength_of_lines(self) -> float:
        """Lines give way if only a colour or a label is marked as mattering."""
        if self.importance is None:
            return 1.0
        if (most := float(self.importance[self.sketch.lines].max())) < _LEAST_IMPORTANCE:
            raise InputError("the weights leave no line of the sketch")
        return most if self.sketch.paint is not None or self.sketch.labels else 1.0

    def _turned(self, layer: Array) -> Array:
        return np.ascontiguousarray(np.rot90(layer, self.quarters))
