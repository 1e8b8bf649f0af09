import io
import json
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from media.samples import RED, WHITE, corner, difference, encode, exif_with_orientation, only, png_claiming
from PIL import Image, ImageCms, ImageOps, TiffImagePlugin

from sketchfind.errors import MissingExtra, UnreadableFile
from sketchfind.media import decoding, formats
from sketchfind.media.pictures import as_srgb, open_picture, read_pictures
from sketchfind.media.signatures import identify
from sketchfind.media.srgb import AREA_SLACK

FORMATS = ["JPEG", "PNG", "TIFF", "WEBP", "AVIF", "GIF", "BMP", "JPEG2000", "HEIF", "JXL"]


@pytest.mark.parametrize("area", [None, 10_000])
def test_every_sample_has_its_expected_size(data, area, capfd):
    for name, expected in json.loads((data / "formats/expected.json").read_bytes()).items():
        if not expected.get("sidecar"):
            picture = open_picture(data / "formats" / name, area=area)
            size = expected["width"], expected["height"]
            assert (picture.width, picture.height, picture.image.mode) == (*size, "RGB"), name
            if area is None:
                assert picture.image.size == size, name
            else:
                assert picture.image.width * picture.image.height <= area * AREA_SLACK, name
                assert picture.image.width / picture.image.height == pytest.approx(size[0] / size[1], 0.03)
    assert capfd.readouterr().err == ""


def test_sample_profiles_are_applied(data):
    plain = open_picture(data / "formats/icc/rocks_srgb.jpg").image
    wide = data / "formats/icc/rocks_display_p3.jpg"
    assert difference(open_picture(wide).image, plain) < difference(Image.open(wide), plain) / 2
    red, _, blue = open_picture(data / "formats/icc/gbr_profile.jpg").image.getpixel((5, 5))
    assert blue > red + 40  # the sky


@pytest.mark.parametrize("name", ["", "holiday.TIF", "x.dng"])
def test_a_dng_is_not_its_thumbnail_whatever_its_name(data, name):
    picture = only((data / "formats/raw/canon_eos_6d.dng").read_bytes(), name, area=160_000)
    assert picture.width == 1224
    assert picture.image.width > 400


@pytest.mark.parametrize("area", [None, 1000])
def test_a_raw_without_a_preview_is_developed_and_turned(area):
    pytest.importorskip("rawpy")
    mosaic = np.full((64, 96), 1000, np.uint16)
    mosaic[:32, :48] = 60_000
    file = io.BytesIO()
    tags = [(50706, "B", 4, (1, 4, 0, 0)), (33421, "H", 2, (2, 2)), (33422, "B", 4, (0, 1, 1, 2))]
    pytest.importorskip("tifffile").imwrite(
        file, mosaic, photometric="cfa", extratags=[*tags, (274, "H", 1, 6)]
    )
    picture = only(file.getvalue(), area=area)
    assert (picture.width, picture.height) == (64, 96)
    quarters = np.asarray(picture.image.convert("L").resize((2, 2)))
    assert quarters.argmax() == 1  # top right


@pytest.mark.parametrize("kind", FORMATS)
def test_the_content_decides_the_format(kind):
    picture = only(encode(corner(), kind), "wrong.NEF")
    assert (picture.width, picture.height, picture.page, picture.time) == (96, 64, None, None)
    assert difference(picture.image, corner()) < 6


@pytest.mark.parametrize("area", [None, 300])
@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "AVIF", "HEIF"])
def test_orientation_is_applied_once(kind, orientation, area):
    stored = corner()
    stored.info["exif"] = exif_with_orientation(orientation).tobytes()
    upright = ImageOps.exif_transpose(stored)
    picture = only(encode(corner(), kind, exif=exif_with_orientation(orientation).tobytes()), area=area)
    assert (picture.width, picture.height) == upright.size
    assert difference(picture.image, upright) < 10
    assert as_srgb(picture.image).tobytes() == picture.image.tobytes()


@pytest.mark.parametrize("area", [None, 100])
@pytest.mark.parametrize("mode", ["RGBA", "LA", "P", "L", "RGB"])
def test_transparency_lies_on_white(mode, area):
    keyed = {"P": {"transparency": 0}, "L": {"transparency": 0}, "RGB": {"transparency": (0, 0, 0)}}
    content = encode(Image.new(mode, (90, 90)), "PNG", **keyed.get(mode, {}))
    assert only(content, area=area).image.getcolors()[0][1] == WHITE


@pytest.mark.parametrize("area", [None, 500])
@pytest.mark.parametrize(
    ("dtype", "white"), [("<u2", 65535), (">u2", 65535), ("<u2", 4095), ("f4", 1), ("f4", 255), ("i4", 65535)]
)
def test_deep_grey_is_scaled(dtype, white, area):
    ramp = np.tile(np.linspace(0, 1, 256), (64, 1))
    picture = only(encode(Image.fromarray((ramp * white).astype(dtype)), "TIFF"), area=area)
    assert difference(picture.image.convert("L"), Image.fromarray((ramp * 255).astype(np.uint8))) < 1.5


def test_a_profile_is_applied_to_its_own_page_only():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")
    file = io.BytesIO()
    with TiffImagePlugin.AppendingTiffWriter(file) as writer:
        for options in ({"icc_profile": swapped}, {}, {"icc_profile": b"damaged"}):
            corner().save(writer, "TIFF", **options)
            writer.newFrame()
    assert [page.image.getpixel((0, 0)) for page in read_pictures(file.getvalue())] == [(0, 0, 255), RED, RED]


def test_tiff_pages_are_numbered_without_their_thumbnails():
    file = io.BytesIO()
    with TiffImagePlugin.AppendingTiffWriter(file) as writer:
        corner((12, 8)).save(writer, "TIFF", tiffinfo={254: 1})
        writer.newFrame()
        corner().save(writer, "TIFF")
        writer.newFrame()
        corner((40, 50)).convert("1").save(writer, "TIFF", compression="group4", tiffinfo={254: 2})
        writer.newFrame()
    pages = list(read_pictures(file.getvalue()))
    assert [(page.page, page.width, page.image.width) for page in pages] == [(1, 96, 96), (2, 40, 40)]


@pytest.mark.parametrize("compression", ["raw", "tiff_lzw"])
def test_each_tiff_page_is_turned(compression):
    options = {"compression": compression, "tiffinfo": {274: 6}}
    content = encode(corner(), "TIFF", save_all=True, append_images=[corner()], **options)
    upright = corner().transpose(Image.Transpose.ROTATE_270)
    assert [page.image.tobytes() for page in read_pictures(content)] == [upright.tobytes()] * 2


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP", "MPO"])
def test_an_animation_gives_its_first_frame(kind):
    content = encode(corner(), kind, save_all=True, append_images=[Image.new("RGB", (96, 64))])
    assert difference(only(content).image, corner()) < 6


def test_reducing_in_bands_leaves_no_seams():
    ramp = Image.linear_gradient("L").resize((2501, 3503))
    picture = only(encode(ramp, "BMP"), area=20_000)
    assert 19_000 < picture.image.width * picture.image.height <= 20_000
    assert difference(picture.image.convert("L"), ramp) < 1


def test_small_pictures_are_not_enlarged_and_thin_ones_do_not_vanish():
    assert only(encode(corner(), "JPEG"), area=10**6).image.size == (96, 64)
    assert only(encode(corner((9000, 1)), "PNG"), area=100).image.height == 1


@pytest.mark.parametrize("content", [b"", b"hello", b"%!PS-Adobe-3.0 EPSF-3.0\n", b"P6 1 1 255 abc"])
def test_other_formats_are_refused(content):
    with pytest.raises(UnreadableFile):
        only(content, "photo.jpg")


@pytest.mark.parametrize("kind", FORMATS)
def test_damage_gives_a_picture_or_a_reason_and_no_warning(kind):
    content = encode(corner(), kind)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for length in range(1, len(content), len(content) // 25):
            try:
                only(content[:length])
            except UnreadableFile as error:
                assert str(error)
                assert "\n" not in str(error)
    assert not caught


@pytest.mark.parametrize(
    "content",
    [
        png_claiming(17_000, 17_000),
        png_claiming(90_000, 90_000),
        b"\xff\x0a" + (0b100 | 29_999 << 3 | 1 << 21).to_bytes(8, "little"),  # JPEG XL, 30,000 square
    ],
    ids=["png", "huge png", "jxl"],
)
def test_too_many_pixels_are_refused_from_the_header(content):
    with pytest.raises(UnreadableFile, match="256 megapixels"):
        only(content)


def test_page_and_size_limits(monkeypatch):
    content = encode(corner(), "TIFF", save_all=True, append_images=[corner(), corner()])
    monkeypatch.setattr(decoding, "MAX_PAGES", 2)
    with pytest.raises(UnreadableFile, match="2 pages"):
        next(read_pictures(content))
    monkeypatch.setattr(decoding, "MAX_FILE_BYTES", 100)
    with pytest.raises(UnreadableFile, match="larger than"):
        next(read_pictures(content))


def test_the_hosts_settings_neither_apply_nor_change(monkeypatch):
    content = encode(corner(), "TIFF")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10)
    filters = list(warnings.filters)
    with ThreadPoolExecutor(4) as pool:
        assert {picture.width for picture in pool.map(only, [content] * 50)} == {96}
    assert (Image.MAX_IMAGE_PIXELS, warnings.filters) == (10, filters)


@pytest.mark.parametrize(
    ("extra", "content"),
    [("heic", b"\0\0\0\x18ftypheic"), ("jxl", b"\xff\x0a\0"), ("raw", b"FUJIFILMCCD-RAW")],
)
def test_a_missing_extra_is_named(monkeypatch, extra, content):
    monkeypatch.setattr(formats, "find_spec", lambda _: None)
    with pytest.raises(MissingExtra) as caught:
        only(content)
    assert caught.value.extra == extra


def test_a_camera_tiff_is_raw_only_by_its_name():
    content = encode(corner(), "TIFF", tiffinfo={271: "NIKON"})
    assert [identify(content, name) for name in ("a.tif", "a.NEF")] == ["TIFF", "RAW"]


def test_open_picture_names_the_file(tmp_path):
    (tmp_path / "text.jpg").write_text("hello")
    for path in (tmp_path / "text.jpg", tmp_path / "absent.jpg", tmp_path):
        with pytest.raises(UnreadableFile, match=path.name):
            open_picture(path)


@pytest.mark.parametrize(
    ("array", "colour"),
    [
        (np.full((4, 6), 7, np.uint8), (7, 7, 7)),
        (np.ones((4, 6, 1), bool), WHITE),
        (np.full((4, 6, 3), (1.0, 0.2, np.nan)), (255, 51, 0)),
        (np.full((4, 6, 3), (255, 51, 0)), (255, 51, 0)),
        (np.full((4, 6, 3), (65535, 257, 0), np.uint16), (255, 1, 0)),
        (np.zeros((4, 6, 4), np.uint8), WHITE),
        (np.zeros((6, 4, 2), np.uint8).swapaxes(0, 1), WHITE),
    ],
)
def test_arrays(array, colour):
    image = as_srgb(array)
    assert (image.mode, image.size, image.getpixel((0, 0))) == ("RGB", (6, 4), colour)


@pytest.mark.parametrize("array", [np.zeros(5), np.zeros((3, 9, 9)), np.zeros((0, 4)), np.array([["a"]])])
def test_arrays_that_are_no_picture(array):
    with pytest.raises(UnreadableFile, match="shape"):
        as_srgb(array)


@pytest.mark.parametrize(
    "mode", ["1", "L", "P", "PA", "RGB", "RGBX", "CMYK", "YCbCr", "LAB", "HSV", "I", "F"]
)
def test_images_in_memory_are_left_alone(mode):
    image = Image.new("RGB", (6, 4), WHITE).convert(mode)
    image.info["note"] = "kept"
    result = as_srgb(image)
    assert min(result.getpixel((0, 0))) > 250
    assert result is not image
    assert image.info["note"] == "kept"


def test_decoder_processes_import_nothing_heavy():
    code = "import sys, sketchfind.media.pictures, sketchfind.media.metadata; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "cv2", "numba", "av", "rawpy", "pillow_heif", "pillow_jxl", "pypdfium2"} & set(
        loaded.split()
    )


@pytest.mark.parametrize("kind", ["AVIF", "HEIF"])
def test_stale_xmp_does_not_turn_what_its_container_calls_upright(kind):
    content = encode(corner(), kind, xmp=b'<a tiff:Orientatio_="6"/>').replace(b"Orientatio_", b"Orientation")
    assert only(content).width == 96
