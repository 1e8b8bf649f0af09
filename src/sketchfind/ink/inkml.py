"""Reads W3C InkML (https://www.w3.org/TR/InkML/) as a `Drawing`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from xml.etree.ElementTree import Element

import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import UnreadableFile
from sketchfind.ink.drawing import MAX_POINTS, MAX_STROKES, Drawing, Stroke
from sketchfind.ink.safe_xml import MAX_DEPTH

_MAX_STEPS = 2_000_000  # elements visited: references can make a small file ask for any number
_MAX_POINT_TEXT = 1000  # characters: a pen with every channel writes about 100
_CANVAS_SIDE = 800
_MARGIN = 0.05  # of the ink's long side
_MAX_ASPECT = 3
_HIGHLIGHTER_MM = 4.0
_MILLIMETRES = {"m": 1000, "cm": 10, "mm": 1, "himetric": 0.01, "in": 25.4, "pt": 25.4 / 72, "pc": 25.4 / 6}
_VALUE = re.compile(
    r"""(?=\S)([!'"]?+)\s*+(-?+)\s*+((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|#[0-9A-Fa-f]+|[TF*?])"""
)


@dataclass(frozen=True)
class _Context:
    """What is in force for a trace."""

    trace_format: Element | None = None
    source: Element | None = None
    brush: dict[str, Element] = field(default_factory=dict)


@dataclass(frozen=True)
class _Axis:
    """Where a point holds one coordinate, and the millimetres of its unit."""

    column: int
    scale: float = 1.0


def read_inkml(root: Element) -> Drawing:
    """The ink of a tree from `parse_xml`. InkML has no page, so the canvas is fitted around the ink."""
    traces = list(_Document(root).traces(root, _Context(), depth=1))
    if len(traces) > MAX_STROKES:
        raise UnreadableFile(f"has more than {MAX_STROKES:,} traces")
    if sum(text.count(",") + 1 for text, _ in traces) > MAX_POINTS:
        raise UnreadableFile(f"has more than {MAX_POINTS:,} points")
    if not traces:
        return Drawing(width=_CANVAS_SIDE, height=_CANVAS_SIDE, strokes=[])
    axes = cache(_axes)
    paths = [_points(text, axes(context.trace_format, context.source)) for text, context in traces]
    points = np.concatenate(paths)
    if not (np.abs(points) < 1e15).all():
        raise UnreadableFile("malformed InkML (a coordinate is out of range)")
    low = points.min(axis=0)
    high = points.max(axis=0)
    extent = max((high - low).max(), 1e-9)
    size = np.maximum(high - low, extent / _MAX_ASPECT) + 2 * _MARGIN * extent
    origin, zoom = (low + high - size) / 2, _CANVAS_SIDE / size.max()
    strokes = [
        _stroke((path - origin) * zoom, context.brush, zoom)
        for path, (_, context) in zip(paths, traces, strict=True)
    ]
    return Drawing(width=size[0] * zoom, height=size[1] * zoom, strokes=strokes)


class _Document:
    """Follows references, and so pairs each trace with its context."""

    def __init__(self, root: Element) -> None:
        self._by_id = {element.get("id"): element for element in root.iter() if "id" in element.attrib}
        self._drawn: set[Element] = set()
        self._steps = 0

    def traces(self, element: Element, context: _Context, depth: int) -> Iterator[tuple[str, _Context]]:
        """The text of each visible trace at or under `element`, once however many views show it."""
        if element in self._drawn:
            return
        self._drawn.add(element)
        context = self._inherit(element, context, depth)
        if element.tag == "trace" and element.get("type") != "penUp" and (element.text or "").strip():
            yield element.text or "", context
        for child in [*self._targets(element, "traceDataRef"), *element]:
            if child.tag in ("trace", "traceGroup", "traceView"):
                yield from self.traces(child, context, depth + 1)
            elif child.tag in ("context", "traceFormat", "inkSource"):
                context = self._apply(child, context, depth + 1)

    def _inherit(self, element: Element, context: _Context, depth: int) -> _Context:
        self._steps += 1 + len(element)
        if depth > MAX_DEPTH or self._steps > _MAX_STEPS:
            raise UnreadableFile("its references are too many, circular or nested too deep")
        for target in self._targets(element, "contextRef", "inkSourceRef", "traceFormatRef", "brushRef"):
            context = self._apply(target, context, depth + 1)
        return context

    def _apply(self, element: Element, context: _Context, depth: int) -> _Context:
        if element.tag == "traceFormat":
            return replace(context, trace_format=element)
        if element.tag == "brush":
            inherited = self._inherit(element, _Context(), depth).brush
            return replace(context, brush=inherited | {own.get("name", ""): own for own in element})
        if element.tag == "inkSource":
            context = replace(context, source=element)
        context = self._inherit(element, context, depth)
        for child in element:
            if child.tag in ("inkSource", "traceFormat", "brush"):
                context = self._apply(child, context, depth + 1)
        return context

    def _targets(self, element: Element, *attributes: str) -> list[Element]:
        """What the attributes refer to. References to other files, or to the defaults, give nothing."""
        names = (element.attrib[name].removeprefix("#") for name in attributes if name in element.attrib)
        return [self._by_id[name] for name in names if name in self._by_id]


def _points(text: str, axes: list[_Axis]) -> Array:
    """(n, 2) coordinates, in millimetres if the file gives units."""
    rows = [row for point in text.split(",") if (row := point.strip())]
    if max(map(len, rows), default=0) > _MAX_POINT_TEXT:
        raise UnreadableFile("malformed InkML (a trace lacks the commas between its points)")
    try:
        columns = [[value * axis.scale for value in _decode(rows, axis.column)] for axis in axes]
    except (ValueError, OverflowError):
        raise UnreadableFile("malformed InkML (a point lacks a number for X or Y)") from None
    if not rows:
        raise UnreadableFile("malformed InkML (a trace has no points)")
    return np.array(columns).T


def _decode(rows: list[str], column: int) -> Iterator[float]:
    """One channel's values. A prefix holds until the next: ! is explicit, ' a velocity, " an acceleration."""
    mode, number, position, velocity = "!", 0.0, 0.0, 0.0
    for row in rows:
        (value,) = islice(_VALUE.finditer(row), column, column + 1)
        prefix, sign, token = value.groups()
        mode = prefix or mode
        if token != "*":  # which repeats the number before
            number = float(int(sign + token[1:], 16) if token[0] == "#" else sign + token)
        velocity = number - position if mode == "!" else number if mode == "'" else velocity + number
        position += velocity
        yield position


def _axes(trace_format: Element | None, source: Element | None) -> list[_Axis]:
    if trace_format is None:
        return [_Axis(0), _Axis(1)]
    return [_axis(name, trace_format.findall("channel"), source) for name in "XY"]


def _axis(name: str, channels: list[Element], source: Element | None) -> _Axis:
    column = next((at for at, channel in enumerate(channels) if channel.get("name") == name), None)
    if column is None:
        raise UnreadableFile(f"malformed InkML (the trace format has no {name} channel)")
    scale = _MILLIMETRES.get(channels[column].get("units", ""), 1)
    if source is not None:
        resolution = source.find(f".//channelProperty[@channel='{name}'][@name='resolution']")
        if resolution is not None and _number(resolution) > 0:
            unit = resolution.get("units", "").removeprefix("1/")
            scale = _MILLIMETRES.get(unit, scale) / _number(resolution)
    return _Axis(column, -scale if channels[column].get("orientation") == "-ve" else scale)


def _stroke(points: Array, brush: dict[str, Element], zoom: float) -> Stroke:
    """A pen stroke of any colour is a line. A highlighter colours an area, so it is paint."""
    values = {name: brush[name].get("value", "") for name in ("rasterOp", "tip", "color") if name in brush}
    translucent = "transparency" in brush and _number(brush["transparency"]) > 0
    if values.get("rasterOp") != "maskPen" and not (translucent and values.get("tip") == "rectangle"):
        return Stroke(points=points.tolist())
    tip = [brush[side] for side in ("width", "height") if side in brush]
    lengths = [_number(side) * _MILLIMETRES.get(side.get("units", ""), 1) for side in tip]
    width = float(np.clip(max(lengths, default=_HIGHLIGHTER_MM) * zoom, 1, _CANVAS_SIDE / 4))
    colour = values["color"] if re.fullmatch("#[0-9a-fA-F]{6}", values.get("color", "")) else "#ffff00"
    return Stroke(points=points.tolist(), tool="paint", width=width, colour=colour)


def _number(element: Element) -> float:
    """A property's value, or 0 if that is no sensible number."""
    try:
        value = float(element.get("value", ""))
    except ValueError:
        return 0
    return value if abs(value) < 1e15 else 0
