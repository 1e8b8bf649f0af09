import io

import numpy as np
import pytest
from media.samples import corner, difference, encode, only, png_chunk
from PIL import Image, PngImagePlugin

from sketchfind.errors import UnreadableFile
from sketchfind.media.pictures import read_pictures

PHOTO = Image.fromarray(np.random.default_rng(0).integers(0, 256, (60, 40, 3), np.uint8)).resize((320, 480))


def top(image):
    return image.crop((0, 0, image.width, image.height // 2))


@pytest.mark.parametrize("area", [None, 5000])
@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}])
@pytest.mark.parametrize("image", [PHOTO, PHOTO.convert("CMYK"), corner(), Image.new("L", (64, 64))])
def test_a_jpeg_without_its_end_marker_is_whole(image, options, area):
    content = encode(image, "JPEG", **options)
    whole = only(content, area=area)
    assert whole.damage == ""
    for cut in (1, 2):
        assert only(content[:-cut], area=area).image.tobytes() == whole.image.tobytes()


@pytest.mark.parametrize("area", [None, 5000])
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "TIFF", "WEBP", "HEIF", "JPEG2000"])
def test_a_file_that_is_nearly_whole_is_shown_with_a_note(kind, area):
    content = encode(PHOTO, kind)
    picture = only(content[: len(content) * 95 // 100], area=area)
    assert picture.damage and (picture.width, picture.height) == PHOTO.size
    assert difference(top(picture.image), top(only(content, area=area).image)) < 10
    with pytest.raises(UnreadableFile):
        only(content[: len(content) * 2 // 5], area=area)


def test_a_progressive_jpeg_may_end_anywhere_after_its_first_scan():
    content = encode(corner(), "JPEG", progressive=True)
    for length in range(content.index(b"\xff\xc4", content.index(b"\xff\xda")), len(content) - 2):
        assert difference(only(content[:length]).image, corner()) < 20


def test_a_png_outlives_its_metadata():
    content = encode(corner(), "PNG")
    text = PngImagePlugin.PngInfo()
    text.add_text("Comment", "x" * 2**21, zip=True)
    wrong_checksum = content[:33] + png_chunk(b"tEXt", b"a\0b")[:-1] + b"?" + content[33:]
    for damaged in (wrong_checksum, encode(corner(), "PNG", pnginfo=text)):
        picture = only(damaged)
        assert "metadata" in picture.damage and difference(picture.image, corner()) == 0


def test_a_tiff_that_breaks_off_gives_the_pages_that_it_has():
    content = encode(PHOTO, "TIFF", save_all=True, append_images=[PHOTO, PHOTO])
    for share in (0.667, 0.7):  # in the last page's directory, and in its pixels
        pages = list(read_pictures(content[: int(len(content) * share) - 200]))
        assert [(page.page, bool(page.damage)) for page in pages] == [(1, False), (2, True)]


def dng(preview_compression, known_to_libraw):
    """A preview that leads the file, and sensor data in a compression that does not exist."""
    pytest.importorskip("rawpy")
    file = io.BytesIO()
    with pytest.importorskip("tifffile").TiffWriter(file) as writer:
        tags = [(274, "H", 1, 6), (271, "s", 0, "Phone"), (50706, "B", 4, (1, 7, 0, 0))]
        writer.write(np.asarray(corner()), subifds=1, subfiletype=1, extratags=tags)
        sensor = np.zeros((640, 960) if known_to_libraw else (4, 4), np.uint16)
        writer.write(sensor, photometric="cfa", compression="zlib")
    content = file.getvalue().replace(b"\x03\x01\x03\0\1\0\0\0\x08\0", b"\x03\x01\x03\0\1\0\0\0\x42\xcd")
    return content + (encode(corner((192, 128)), "JPEG") if preview_compression == "JPEG" else b"")


@pytest.mark.parametrize("area", [None, 160_000])
@pytest.mark.parametrize("known_to_libraw", [True, False])
@pytest.mark.parametrize("preview", ["JPEG", "plain"])
def test_a_raw_that_cannot_be_developed_gives_its_preview(preview, known_to_libraw, area):
    picture = only(dng(preview, known_to_libraw), area=area)
    assert "preview" in picture.damage and picture.width < picture.height
    assert difference(picture.image, corner().transpose(Image.Transpose.ROTATE_270)) < 8
