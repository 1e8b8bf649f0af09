"""Lays thumbnails out as one picture."""

import io
import math
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

from sketchfind.errors import InputError
from sketchfind.files.writing import writing

MAX_TILES = 2500
_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff", ".pdf")
_TILE, _GAP, _CAPTION, _CAPTION_LETTERS = 240, 8, 22, 32


def write_contact_sheet(path: Path, tiles: Sequence[tuple[bytes, str]]) -> None:
    """Each tile is a JPEG and its caption. The suffix of `path` chooses the format."""
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"{path}: a contact sheet's name must end in one of {', '.join(_SUFFIXES)}")
    if len(tiles) > MAX_TILES:
        raise InputError(f"a contact sheet holds at most {MAX_TILES:,} pictures")
    across = math.ceil(math.sqrt(len(tiles)))
    width = _TILE + _GAP
    height = _TILE + _CAPTION + _GAP
    sheet = Image.new("RGB", (across * width + _GAP, math.ceil(len(tiles) / across) * height + _GAP), "white")
    pen = ImageDraw.Draw(sheet)
    for number, (jpeg, caption) in enumerate(tiles):
        left, top = number % across * width + _GAP, number // across * height + _GAP
        sheet.paste(ImageOps.pad(Image.open(io.BytesIO(jpeg)), (_TILE, _TILE), color="#eee"), (left, top))
        line = " ".join(caption.encode(errors="replace").decode().split())[:_CAPTION_LETTERS]
        pen.text((left, top + _TILE + 3), line, "black", font_size=13)
    with writing(path):
        sheet.save(path)
