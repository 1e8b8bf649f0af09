"""Reads a sketch from a file of any accepted kind, told by its content."""

import codecs
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from PIL import Image

from sketchfind.arrays import Array
from sketchfind.errors import InputError, MissingExtra, UnreadableFile, reason_of
from sketchfind.files.paths import absolute
from sketchfind.ink.drawing import Drawing
from sketchfind.ink.raster import read_digital, read_pixels, white_strokes_darkened
from sketchfind.ink.sketch import Sketch
from sketchfind.ink.stroke_json import read_stroke_json
from sketchfind.ink.tracing import to_drawing
from sketchfind.media.decoding import decoding
from sketchfind.media.pictures import as_srgb
from sketchfind.media.signatures import identify
from sketchfind.media.srgb import from_array
from sketchfind.media.uploads import read_upload

SketchSource: TypeAlias = (
    str | os.PathLike[str] | bytes | Mapping[str, Any] | Image.Image | Array | Drawing | Sketch
)

MAX_BYTES = 100 * 2**20
MAX_TEXT_BYTES = 32 * 2**20
MAX_UNREDUCED_PIXELS = 64_000_000  # for pictures in memory, which are read at full size

_PHOTO_AREA = 3_200_000  # a 12-megapixel JPEG decodes straight to this, at half its size
_OTHER_AREA = 16_000_000  # these may hold hairlines, which fade when they are shrunk
_PHOTO_KINDS = ("JPEG", "HEIF", "RAW", "PDF")


class NotASketch(UnreadableFile):
    """The file is of another kind altogether, as against a sketch with a fault."""


def read_sketch(source: SketchSource) -> Sketch:
    """The sketch in a file, a file's bytes, a picture in memory, a drawing or parsed stroke JSON.

    Files may be stroke JSON, SVG, InkML or pictures. Raises `InputError`, with the file's name if it has one.
    """
    with _naming(source):
        content = _read(source)
        return content.to_sketch() if isinstance(content, Drawing) else content


def read_editable(source: SketchSource) -> tuple[Drawing, dict[str, bool | str]]:
    """The sketch as strokes and labels, with the options ticked on a sheet. Pictures and SVG are traced."""
    with _naming(source):
        content = _read(source)
        if isinstance(content, Drawing):
            content.to_sketch()  # refuses a blank or endless one, as a search would
            return content, {}
        return to_drawing(content), content.ticked_options()


def read_as_given(source: SketchSource) -> Sketch | Drawing:
    """A `Drawing` if the source has strokes in the order drawn, as stroke JSON and InkML do; else its `Sketch`."""
    with _naming(source):
        return _read(source)


@contextmanager
def _naming(source: SketchSource) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        name = f"{os.fspath(source)}: " if isinstance(source, str | os.PathLike) else ""
        kind = UnreadableFile if isinstance(error, MissingExtra) else type(error)
        raise kind(" ".join(f"{name}{error}".splitlines())) from error


def _read(source: SketchSource) -> Sketch | Drawing:
    if isinstance(source, Sketch | Drawing):
        return source
    if isinstance(source, bytes):
        return _read_bytes(source)
    if isinstance(source, Mapping):
        return read_stroke_json(json.dumps(source, default=lambda each: np.asarray(each).tolist()))
    if isinstance(source, np.ndarray):
        return read_pixels(_rgb(from_array(source)))
    if isinstance(source, Image.Image):
        return read_pixels(_rgb(source))
    try:
        with absolute(source).open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise UnreadableFile(reason_of(error)) from None
    return _read_bytes(data, Path(source).name)


def _read_bytes(data: bytes, name: str = "") -> Sketch | Drawing:
    _check_size(data, MAX_BYTES)
    kind = identify(data, name)
    if kind and not data.startswith((b"{", b"<")):  # text may mention what marks a PDF
        area = _PHOTO_AREA if kind in _PHOTO_KINDS else _OTHER_AREA
        return read_pixels(_rgb(read_upload(data, name, area=area, keep_alpha=True).image))
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data[: MAX_TEXT_BYTES + 1].decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace").lstrip()
    if not text.startswith(("{", "<")):
        raise NotASketch("not a picture, SVG, InkML or stroke JSON" if text else "the file is empty")
    _check_size(data, MAX_TEXT_BYTES)
    if text.startswith("<"):
        return _read_xml(data.lstrip())
    if '"strokes"' not in text and '"labels"' not in text:
        raise NotASketch("JSON that is no drawing: it has neither strokes nor labels")
    return read_stroke_json(text)


def _check_size(data: bytes, limit: int) -> None:
    if len(data) > limit:
        raise UnreadableFile(f"larger than the limit of {limit // 2**20} MiB")


def _read_xml(data: bytes) -> Sketch | Drawing:
    from sketchfind.ink.inkml import read_inkml
    from sketchfind.ink.safe_xml import parse_xml
    from sketchfind.ink.svg import render_svg

    root = parse_xml(data)
    if root.tag == "svg":
        return read_digital(_rgb(render_svg(root)))
    if root.tag == "ink":
        return read_inkml(root)
    raise NotASketch("XML that is neither SVG nor InkML")


def _rgb(image: Image.Image) -> Array:
    """The RGB pixels of a picture in memory, with its transparency on white."""
    if not 0 < image.width * image.height <= MAX_UNREDUCED_PIXELS:
        limit = f"{MAX_UNREDUCED_PIXELS // 10**6} megapixels"
        raise UnreadableFile(f"{image.width} x {image.height} is empty or more than the limit of {limit}")
    with decoding():
        return np.asarray(as_srgb(white_strokes_darkened(image) or image))
