import struct
import zlib

import numpy as np
import pytest
from media.samples import RED, corner, difference, encode, exif_with_orientation, pdf, png_claiming
from PIL import Image

from sketchfind.errors import UnreadableFile
from sketchfind.media import confinement, uploads
from sketchfind.media.pictures import read_picture
from sketchfind.media.uploads import read_upload, read_upload_with_metadata

SIDE = 15_900


def jpeg_claiming(width, height, **options):
    content = encode(corner(), "JPEG", **options)
    return content.replace(struct.pack(">BHH", 8, 64, 96), struct.pack(">BHH", 8, height, width), 1)


def webp_claiming():
    content = encode(Image.new("RGB", (1, 1)), "WEBP", lossless=True)
    return content[:21] + (SIDE - 1 | SIDE - 1 << 14).to_bytes(4, "little") + content[25:]


def resized(kind, layout, **options):
    content = encode(corner(), kind, **options)
    return content.replace(struct.pack(layout, 96, 64), struct.pack(layout, SIDE, SIDE))


@pytest.mark.parametrize(
    "make",
    [
        webp_claiming,
        lambda: png_claiming(SIDE, SIDE),
        lambda: jpeg_claiming(SIDE, SIDE, progressive=True),
        lambda: b"\xff\x0a" + (0b100 | SIDE - 1 << 3 | 1 << 21).to_bytes(8, "little"),
        lambda: resized("WEBP", "<HH"),
        lambda: resized("BMP", "<II"),
        lambda: resized("AVIF", ">II"),
        lambda: resized("JPEG2000", ">II", no_jp2=True),
    ],
)
def test_too_many_pixels_are_refused_before_any_decoding(make):
    with pytest.raises(UnreadableFile, match=f"{SIDE} x {SIDE} pixels are too many"):
        read_upload(make(), area=160_000)


def test_a_200_megapixel_photo_needs_no_other_process(monkeypatch):
    monkeypatch.setattr(uploads, "_read_apart", None)
    assert read_upload(jpeg_claiming(16_320, 12_240), area=160_000).width == 16_320


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "HEIF"])
def test_an_upload_reads_as_the_file_does(kind):
    exif = Image.Exif()
    exif[0x10E] = "Picnic"
    content = encode(corner(), kind, exif=exif.tobytes())
    picture, metadata = read_upload_with_metadata(content, area=1000)
    assert picture.image.tobytes() == read_picture(content, area=1000).image.tobytes()
    assert metadata.caption == "Picnic"


def test_the_other_process_gives_reasons():
    with pytest.raises(UnreadableFile, match="no page 3"):
        read_upload(pdf(["", ""]), area=1000, page=3)


@pytest.mark.linux("a limit on a process's memory")
def test_what_no_header_tells_is_held_to_the_limit_too(monkeypatch):
    monkeypatch.setattr(uploads, "MAX_MEMORY", 0)
    monkeypatch.setattr(confinement, "_OVERHEAD", 100 * 2**20)
    packer = zlib.compressobj(1)
    blanks = b"".join(packer.compress(b" " * 2**20) for _ in range(150)) + packer.flush()
    assert read_upload(pdf([""]), area=1000).width
    with pytest.raises(UnreadableFile, match="memory"):
        read_upload(pdf([blanks]), area=1000)


def test_transparency_can_be_kept():
    layer = Image.new("RGBA", (96, 64))
    layer.paste((*RED, 255), (0, 0, 48, 32))
    image = read_upload(encode(layer, "PNG", exif=exif_with_orientation(6)), area=1536, keep_alpha=True).image
    assert (image.mode, image.size) == ("RGBA", (32, 48))
    assert difference(image, layer.transpose(Image.Transpose.ROTATE_270)) < 5
    assert np.asarray(read_upload(encode(corner(), "PNG"), area=9999, keep_alpha=True).image).shape[2] == 3


def test_a_jpeg_of_endless_scans_is_not_decoded_in_the_server(monkeypatch):
    content = encode(corner(), "JPEG", progressive=True)
    last_scan = content[content.rindex(b"\xff\xda") : -2]
    monkeypatch.setattr(uploads, "_read_apart", lambda _: ("apart", None))
    assert read_upload(content[:-2] + last_scan * 200 + content[-2:], area=1000) == "apart"
