import base64
import struct

import numpy as np
import pytest
from media.samples import RED, box, corner, difference, encode, only, png_chunk
from PIL import Image, ImageCms

from sketchfind.media.cicp import HLG, PQ
from sketchfind.media.video import frame_at, key_frames

BT2020, P3, SRGB_CURVE = 9, 12, 13
COLOURS = np.array(
    [(200, 30, 30), (30, 160, 60), (40, 60, 200), (128, 128, 128), (255, 255, 255), (20, 20, 20)]
)
FROM_BT709 = {  # BT.2087, and its like for Display P3
    BT2020: [(0.6274, 0.3293, 0.0433), (0.0691, 0.9195, 0.0114), (0.0164, 0.0880, 0.8956)],
    P3: [(0.8225, 0.1775, 0), (0.0332, 0.9668, 0), (0.0171, 0.0724, 0.9105)],
}
SPACES = [(BT2020, PQ), (BT2020, HLG), (P3, PQ), (P3, SRGB_CURVE), (BT2020, SRGB_CURVE)]
# `patches(BT2020, ...)` through cjxl, since Pillow's plugin writes only sRGB.
JXL = {
    PQ: "/woDlgAC8ugRhwMAAABACAIBAOAASzhomMKD9xQUTACo8n8mZlpfIAwAwDmo"
    "gJ93yzCoVMDMzQVFixF8sJ0MGAgikBAtQxHtuPsgRLc=",
    HLG: "/woDlgAC8gwEegwAAAAAAQgCAQDwAEs4aZjKg/cpKJiACGX+z8T88X6BMAAK"
    "hqMAwqw0SQ8yJCOw6BoAVc9XA468KMBAUppSQIXoTcjJPyGJAg==",
}


def patches(primaries, transfer, gains=1):
    """COLOURS side by side, encoded as BT.2100 says, with white at 203 nits."""
    light = np.where(COLOURS <= 10, COLOURS / 255 / 12.92, ((COLOURS / 255 + 0.055) / 1.055) ** 2.4)
    light = gains * light @ np.array(FROM_BT709[primaries]).T
    if transfer == PQ:
        power = (light * 0.0203) ** 0.1593017578125
        signal = ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375
    elif transfer == HLG:
        scene = light * 0.203 * (light * 0.203 @ [[0.2627], [0.678], [0.0593]]) ** (-0.2 / 1.2)
        bright = 0.17883277 * np.log((12 * scene).clip(1) - 0.28466892) + 0.55991073
        signal = np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)
    else:
        signal = 1.055 * light ** (1 / 2.4) - 0.055
    return Image.fromarray((signal[None] * 255).round().astype(np.uint8)).resize(
        (192, 64), Image.Resampling.NEAREST
    )


def seen(picture):
    return np.asarray(picture.image.resize((6, 1), Image.Resampling.NEAREST), float)[0]


def assert_true_colours(picture):
    """Eight bits of PQ are coarse in a colour's weakest channel, and white leaves room for highlights."""
    errors = np.abs(seen(picture) - COLOURS)
    assert errors.max() < 35 and np.delete(errors, 4, axis=0).mean() < 4


def stating(kind, image, primaries, transfer, full_range=1, **options):
    if kind == "PNG":
        content = encode(image, kind, **options)
        return content[:33] + png_chunk(b"cICP", bytes([primaries, transfer, 0, full_range])) + content[33:]
    content = encode(image, kind, quality=100, **options)
    start = content.index(b"colrnclx") + 8
    return content[:start] + struct.pack(">HH", primaries, transfer) + content[start + 4 :]


@pytest.mark.parametrize("space", SPACES)
@pytest.mark.parametrize("kind", ["PNG", "AVIF", "HEIF"])
def test_code_points_are_honoured(kind, space):
    for area in (None, 3000):
        assert_true_colours(only(stating(kind, patches(*space), *space), area=area))


@pytest.mark.parametrize("transfer", [PQ, HLG])
def test_jpeg_xl(transfer):
    pytest.importorskip("pillow_jxl")
    assert_true_colours(only(base64.b64decode(JXL[transfer])))


def test_highlights_keep_their_order_and_their_hue():
    dim, bright = (seen(only(stating("PNG", patches(BT2020, PQ, gain), BT2020, PQ))) for gain in (2, 5))
    assert dim[4].mean() < bright[4].mean() < 255
    assert bright[0][0] > 230 and bright[0][1:].max() < 50


def test_a_png_of_narrow_range_and_one_that_also_has_a_profile():
    narrow = corner().point(lambda level: 16 + level * 219 // 255)
    assert difference(only(stating("PNG", narrow, 1, SRGB_CURVE, full_range=0)).image, corner()) < 1
    assert only(stating("PNG", corner(), 1, SRGB_CURVE, icc_profile=swapped())).image.getpixel((0, 0)) == RED


def swapped():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")


def test_the_profile_of_a_jpeg_2000():
    content = encode(corner(), "JPEG2000")
    start, colour, end = (content.index(kind) - 4 for kind in (b"jp2h", b"colr", b"jp2c"))
    header = box(b"jp2h", content[start + 8 : colour] + box(b"colr", b"\2\0\0" + swapped()))
    assert only(content[:start] + header + content[end:]).image.getpixel((0, 0)) == (0, 0, 255)


@pytest.mark.parametrize("full_range", [False, True])
@pytest.mark.parametrize("space", SPACES)
@pytest.mark.parametrize("suffix", ["mov", "mkv"])
def test_clips(tmp_path, suffix, space, full_range):
    av = pytest.importorskip("av")
    rgb = np.asarray(patches(*space)) / 255
    luma = rgb @ [0.2627, 0.678, 0.0593]  # BT.2020's matrix
    black, white, swing = (0, 1023, 1023) if full_range else (64, 940, 896)
    chroma = [
        (rgb[..., channel] - luma) / width * swing + 512 for channel, width in ((2, 1.8814), (0, 1.4746))
    ]
    frame = av.VideoFrame(192, 64, "yuv444p10le")
    for plane, values in zip(frame.planes, [black + luma * (white - black), *chroma], strict=True):
        plane.update(values.round().astype("<u2"))
    path = str(tmp_path / f"clip.{suffix}")
    with av.open(path, "w") as container:
        stream = container.add_stream(
            "libx264", 25, {"crf": "1"}, width=192, height=64, pix_fmt="yuv444p10le"
        )
        for each in (stream.codec_context, frame):
            each.color_primaries, each.color_trc = space
            each.colorspace, each.color_range = BT2020, 1 + full_range
        container.mux([*stream.encode(frame), *stream.encode()])
    assert_true_colours(*key_frames(path, area=3000))
    assert_true_colours(frame_at(path, 0))


@pytest.mark.parametrize("codec", ["libx264", "libx265"])
def test_a_clip_whose_colour_only_its_container_states(tmp_path, codec):
    av = pytest.importorskip("av")
    path = tmp_path / "clip.mov"
    with av.open(str(path), "w") as container:
        options = {"crf": "1"} | ({"x265-params": "log-level=none"} if codec == "libx265" else {})
        stream = container.add_stream(codec, 25, options, width=192, height=64)
        container.mux([*stream.encode(av.VideoFrame.from_image(patches(BT2020, HLG))), *stream.encode()])
    content = bytearray(path.read_bytes())
    colour = box(b"colr", b"nclc" + struct.pack(">3H", BT2020, HLG, 6))
    parents = [content.rindex(kind) - 4 for kind in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd")]
    for start in (*parents, parents[-1] + 16):  # the last is the sample entry
        size = int.from_bytes(content[start : start + 4])
        content[start : start + 4] = (size + len(colour)).to_bytes(4)
    content[start + size : start + size] = colour
    path.write_bytes(content)
    assert_true_colours(*key_frames(str(path)))
    assert_true_colours(frame_at(str(path), 0))
