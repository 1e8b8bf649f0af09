import re

import pytest
from ink.drawn import HOUSE, canvas, draw, likeness, lines_of
from PIL import ImageDraw

from benchmarks.sheet_photos import photograph
from sketchfind.errors import InputError
from sketchfind.ink.read import read_sketch
from sketchfind.ink.sheet import draw_sheet, write_sheet
from sketchfind.ink.sheet_layout import ASPECTS, LAYOUTS, OPTIONS

ZOOM = 4


def cover(sheet, box, shade):
    ImageDraw.Draw(sheet).polygon((box.corners * ZOOM).ravel().tolist(), shade)


def with_house(layout):
    sheet, frame = draw_sheet(layout, ZOOM), layout.frame
    for path in HOUSE:
        millimetres = [
            (frame.left + x / 800 * frame.width, frame.top + y / 600 * frame.height) for x, y in path
        ]
        ImageDraw.Draw(sheet).line([(x * ZOOM, y * ZOOM) for x, y in millimetres], 0, 3)
    return sheet


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
def test_a_clean_scan_of_each_layout_is_read_upside_down(layout):
    sheet = with_house(layout)
    cover(sheet, layout.tick_boxes["turned"], 0)
    sketch = read_sketch(sheet.rotate(180))
    assert likeness(sketch.lines, lines_of(), within=1) > 0.98
    assert sketch.aspect == pytest.approx(ASPECTS[layout.shape])
    assert sketch.ticked == {"turned"}


@pytest.mark.parametrize("seed", range(5))
def test_a_phone_photo_is_straightened_and_its_ticks_read(tmp_path, seed):
    draw(canvas()).save(tmp_path / "house.png")
    ticked = set(list(OPTIONS)[:seed])
    sketch = read_sketch(photograph(tmp_path / "house.png", seed, ticked, hidden_marker=seed % 2 == 1))
    assert likeness(sketch.lines, lines_of()) > 0.97
    assert sketch.ticked == ticked
    assert sketch.paint is None


def test_half_a_sheet_is_refused():
    sheet = with_house(LAYOUTS[0]).point(lambda shade: shade * 0.8)
    for box in list(LAYOUTS[0].markers.values())[:2]:
        cover(sheet, box.grown(1), 0)
    with pytest.raises(InputError, match="whole sheet"):
        read_sketch(sheet)


@pytest.mark.parametrize(("paper", "points"), [("a4", (595.3, 841.9)), ("letter", (612, 792))])
def test_the_pdf_has_the_papers_size(tmp_path, paper, points):
    write_sheet(tmp_path / "sheet.pdf", paper=paper, shape="portrait")
    size = re.search(rb"/MediaBox \[ 0 0 (\S+) (\S+)", (tmp_path / "sheet.pdf").read_bytes()).groups()
    assert tuple(map(float, size)) == pytest.approx(points, abs=0.5)


def test_nothing_printed_is_read_as_a_drawing(tmp_path):
    write_sheet(tmp_path / "sheet.png")
    with pytest.raises(InputError, match="blank"):
        read_sketch(tmp_path / "sheet.png")


@pytest.mark.parametrize("name", ["sheet.doc", "missing/sheet.pdf"])
def test_a_bad_destination_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="sheet"):
        write_sheet(tmp_path / name)
