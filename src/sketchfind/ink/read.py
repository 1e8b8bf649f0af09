"""Reads a sketch from a file of any accepted kind, told by its content."""

import io
import os
from pathlib import Path
from typing import TypeAlias

import numpy as np
from PIL import Image

from sketchfind.arrays import Array
from sketchfind.errors import InputError, UnreadableFile
from sketchfind.ink.drawing import Drawing
from sketchfind.ink.sketch import Sketch, centre_lines

SketchSource: TypeAlias = str | os.PathLike[str] | bytes | Image.Image | Array | Drawing | Sketch


def read_sketch(source: SketchSource) -> Sketch:
    """The sketch in a file, a file's bytes, a picture or a drawing."""
    if isinstance(source, Sketch):
        return source
    if isinstance(source, Drawing):
        return source.to_sketch()
    if isinstance(source, np.ndarray):
        source = Image.fromarray(source)
    if not isinstance(source, Image.Image):
        try:
            data = source if isinstance(source, bytes) else Path(source).read_bytes()
            if data.lstrip().startswith(b"{"):
                return Drawing.model_validate_json(data).to_sketch()
            source = Image.open(io.BytesIO(data))
        except InputError:
            raise
        except (OSError, ValueError) as error:
            raise UnreadableFile("the sketch cannot be read") from error
    return Sketch(centre_lines(np.asarray(source.convert("L")) < 128), source.width / source.height)
