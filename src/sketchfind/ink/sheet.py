"""Draws the printable sheet."""

import os
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from sketchfind.errors import InputError
from sketchfind.files.writing import writing
from sketchfind.ink.sheet_layout import LAYOUTS, MARKER_CODES, OPTIONS, Box, Layout, Paper, Shape

_DPI = 300
_INSTRUCTIONS = "Draw in the frame, tick any options, then photograph the whole sheet."
_FRAME_CLEARANCE = 2  # mm between the area read and the printed frame, which a curled sheet must not bridge
_BLACK, _DARK_GREY, _GREY = 0, 70, 150


def write_sheet(path: str | os.PathLike[str], *, paper: Paper = "a4", shape: Shape = "landscape") -> None:
    """Write a sheet to draw on: a PDF or a PNG, by the suffix of `path`."""
    path = Path(path)
    layout = Layout(paper, shape)
    if path.suffix.lower() not in (".pdf", ".png"):
        raise InputError(f"{path}: the sheet's name must end in .pdf or .png")
    if layout not in LAYOUTS:
        raise InputError(f"there is no {shape} sheet for {paper} paper")
    with writing(path):
        draw_sheet(layout, _DPI / 25.4).save(path, dpi=(_DPI, _DPI), quality=95, title="sketchfind sheet")


def draw_sheet(layout: Layout, pixels_per_mm: float) -> Image.Image:
    """The blank sheet, in grey."""

    def pixels(*millimetres: float) -> list[int]:
        return [round(length * pixels_per_mm) for length in millimetres]

    def outline(box: Box, *, radius: float, shade: int) -> None:
        corners = pixels(box.left, box.top, box.left + box.width, box.top + box.height)
        pen.rounded_rectangle(corners, radius * pixels_per_mm, outline=shade, width=max(1, *pixels(0.3)))

    def write(text: str, x: float, y: float, *, size: float, anchor: str, shade: int = _DARK_GREY) -> None:
        font = ImageFont.load_default(size * pixels_per_mm)
        pen.text((x * pixels_per_mm, y * pixels_per_mm), text, shade, font, anchor)

    width, height = pixels(layout.page.width, layout.page.height)
    sheet = Image.new("L", (width, height), "white")
    pen = ImageDraw.Draw(sheet)
    for marker_id, box in layout.markers.items():
        left, top, side, _ = pixels(*box)
        sheet.paste(Image.fromarray(MARKER_CODES.generateImageMarker(marker_id, side)), (left, top))
    middle, baseline = layout.page.width / 2, layout.heading.top + 7
    write("sketchfind", middle, baseline, size=8.5, anchor="ms", shade=_BLACK)
    write(_INSTRUCTIONS, middle, baseline + 8, size=3.9, anchor="ms")
    outline(layout.frame.grown(_FRAME_CLEARANCE), radius=2.5, shade=_GREY)
    for name, box in layout.tick_boxes.items():
        outline(box, radius=0.8, shade=_DARK_GREY)
        write(OPTIONS[name], box.left + box.width + 3, box.top + box.height / 2, size=3.9, anchor="lm")
    return sheet
