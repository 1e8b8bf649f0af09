import io

import cv2
import numpy as np
import pytest
from media.samples import encode, pdf
from PIL import Image, ImageDraw, ImageOps

from sketchfind.media.parts import MAX_PARTS, detailed_thumbnails, parts_of
from sketchfind.media.pictures import read_pictures
from sketchfind.media.thumbnails import AREA, make_thumbnail

SIZE = (1000, 1300)


def with_ring(image, centre, radius, colour, width):
    ImageDraw.Draw(image).circle(centre, radius, outline=colour, width=width)
    return image


def letter(paper="white"):
    page = Image.new("RGB", SIZE, paper)
    pen = ImageDraw.Draw(page)
    for line in range(22):
        pen.text(
            (80, 100 + 36 * line),
            "We beg to enclose the deeds of the mill and its lands. " * 2,
            "black",
            font_size=17,
        )
    pen.line((50, 1000, 950, 1000), "black", 3)
    return page


def around(parts, centre, radius):
    """The pixels of the parts that frame a circle."""
    for part in parts:
        box = np.reshape(part.box, (2, 2)) * SIZE
        if (
            np.abs(box.mean(axis=0) - centre).max() < radius / 2
            and 2 * radius < np.ptp(box[:, 0]) < 4 * radius
        ):
            yield np.asarray(Image.open(io.BytesIO(part.jpeg)).convert("L"))


@pytest.mark.parametrize("paper", ["white", "wheat"])
@pytest.mark.parametrize(("centre", "radius"), [((700, 1150), 30), ((300, 1000), 60), ((500, 400), 110)])
def test_a_drawing_is_framed_without_the_text_and_rules_that_cross_it(paper, centre, radius):
    parts = parts_of(with_ring(letter(paper), centre, radius, "black", 2))
    pixels = next(around(parts, centre, radius))
    side = len(pixels)
    assert pixels.min() < 100 and pixels[side // 3 : -side // 3, side // 3 : -side // 3].min() > 180


@pytest.mark.parametrize("negative", [False, True])
def test_a_watermark_as_faint_as_the_grain_becomes_a_drawing(negative):
    wire = cv2.GaussianBlur(np.asarray(with_ring(Image.new("F", SIZE), (400, 800), 120, 9, 4)), (0, 0), 1)
    laid = 8 * np.sin(np.arange(SIZE[1]) * 1.1)[:, None]
    sheet = Image.fromarray(
        (100 + wire + laid + np.random.default_rng(0).normal(0, 8, wire.shape)).astype(np.uint8)
    )
    sheet = ImageOps.expand(
        (ImageOps.invert(sheet) if negative else sheet).crop((60, 60, 940, 1240)), 60, 255
    )
    parts = parts_of(sheet.convert("RGB"))
    assert len(parts) <= MAX_PARTS

    def shows_the_ring(pixels):
        from_centre = np.hypot(*np.indices(pixels.shape) - len(pixels) / 2) / len(pixels)
        return (
            np.mean(pixels[abs(from_centre - 0.37) < 0.05] < 128)
            > 0.05
            > np.mean(pixels[from_centre < 0.25] < 128)
        )

    assert any(map(shows_the_ring, around(parts, (400, 800), 120)))


def test_a_photo_gets_tiles_and_a_small_or_blank_picture_nothing():
    photo = Image.fromarray(np.random.default_rng(0).integers(0, 256, (6, 8, 3), np.uint8)).resize(
        (1200, 900)
    )
    assert len({part.box for part in parts_of(photo)}) == 9
    for image in (
        photo.resize((400, 300)),
        photo.resize((9000, 3)),
        *(Image.new("RGB", SIZE, tone) for tone in ("white", "black")),
    ):
        assert parts_of(image) == ()


@pytest.mark.parametrize("size", [(200, 200), (200, 6000), (3000, 201)])
@pytest.mark.parametrize("deviation", [3, 30, 200])
def test_noise_of_any_shape_gives_sound_boxes(size, deviation):
    grey = np.random.default_rng(0).normal(190, deviation, size).clip(0, 255).astype(np.uint8)
    for left, top, right, bottom in (part.box for part in parts_of(Image.fromarray(grey).convert("RGB"))):
        assert 0 <= left < right <= 1 and 0 <= top < bottom <= 1


def test_each_page_keeps_its_thumbnail_and_gets_its_own_parts():
    volume = pdf(["", "100 100 m 130 160 l 160 100 l s"])
    blank, drawn = detailed_thumbnails(volume)
    assert (len(blank.parts), len(drawn.parts)) == (0, 1)
    content = encode(with_ring(letter(), (700, 1150), 50, "black", 2), "JPEG")
    (detailed,), (plain,) = (
        detailed_thumbnails(content),
        map(make_thumbnail, read_pictures(content, area=AREA)),
    )
    assert detailed.parts and detailed._replace(parts=()) == plain


def test_a_plate_on_a_page_is_a_part_and_hides_no_drawing():
    page = with_ring(Image.new("RGB", SIZE, "white"), (250, 1000), 80, "black", 3)
    page.paste("navy", (480, 40, 960, 640))
    parts = parts_of(page)
    assert parts[0].box == pytest.approx((0.48, 0.03, 0.96, 0.49), abs=0.01)
    assert list(around(parts, (250, 1000), 80))
