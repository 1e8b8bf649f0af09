import weakref
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image

from sketchfind.errors import MissingExtra, UnreadableFile
from sketchfind.media import formats
from sketchfind.media.metadata import Metadata
from sketchfind.media.shots import MAX_BURST, MAX_RATE, Glimpse, choose_key_frames
from sketchfind.media.video import frame_at, key_frames, video_metadata

av = pytest.importorskip("av")

RATE = 25
BLACK = np.zeros((64, 96, 3))
# Where shots start, model-labelled from contact sheets and frame differences.
SHOTS = {
    "bikes.mp4": "0 1.2 3.04 5.48 7.48 9.68 10",
    "tears-of-steel-battle-clip-medium.webm": "0 2.1 5.05 6.6 9.2 12.9 29.8 32.8 36.3 37.55 41.15 46.95 48.2"
    " 50.15 51.4 51.9 53.45 56.05 57.4 59.55 61.4 63.7 65.45 67.4 68.7 70.4 70.6",
}


def scene(seed, width=96):
    blobs = np.random.default_rng(seed).integers(0, 256, (4, width // 16, 3), np.uint8)
    return np.asarray(Image.fromarray(blobs).resize((width, 64)), float)


def mix(one, other, count):
    return [one + (other - one) * share for share in np.linspace(0, 1, count)]


def write(path, frames, codec="mpeg4", prepare=lambda container, stream: None):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, RATE, width=96, height=64, bit_rate=800_000)
        prepare(container, stream)
        for pixels in frames:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels.astype(np.uint8))))
        container.mux(stream.encode())
    return str(path)


def shows(picture, pixels):
    return np.abs(np.asarray(picture.image.resize(pixels.shape[1::-1])) - pixels).mean() < 12


@pytest.mark.parametrize("name", SHOTS)
def test_every_shot_of_the_samples_has_a_key_frame(data, name):
    times = [picture.time for picture in key_frames(str(data / "video" / name), area=1000)]
    assert times == sorted(times)
    for start, end in pairwise(map(float, SHOTS[name].split())):
        assert any(start <= time < end for time in times), start


@pytest.mark.parametrize(
    ("suffix", "codec"),
    [
        ("mp4", "libx264"),
        ("mov", "mpeg4"),
        ("mkv", "mpeg4"),
        ("avi", "mpeg4"),
        ("webm", "libvpx"),
        ("mts", "libx264"),
        ("mpg", "mpeg2video"),
        ("wmv", "wmv2"),
        ("flv", "flv"),
    ],
)
def test_each_shot_gives_one_frame_that_can_be_found_again(tmp_path, suffix, codec):
    scenes = [scene(1), scene(2), scene(1)]
    path = write(tmp_path / f"clip.{suffix}", [each for each in scenes for _ in range(RATE)], codec)
    pictures = list(key_frames(path))
    assert [int(picture.time) for picture in pictures] == [0, 1, 2]
    for picture, pixels in zip(pictures, scenes, strict=True):
        again = frame_at(path, round(picture.time, 3))
        assert again.time == pytest.approx(picture.time, abs=0.001)
        assert shows(picture, pixels)
        assert shows(again, pixels)
    assert frame_at(path, -1).time < 0.1
    assert frame_at(path, 99).time > 2.9


def test_fades_dissolves_and_black_give_no_key_frames(tmp_path):
    one, other = scene(1), scene(2)
    frames = [BLACK] * 30 + mix(BLACK, one, 40) + [one] * 50 + mix(one, other, 60) + [other] * 50
    first, second = key_frames(write(tmp_path / "a.mp4", frames + mix(other, BLACK, 40) + [BLACK] * 30))
    assert shows(first, one)
    assert shows(second, other)


def test_a_pan_is_sampled_but_a_still_or_flickering_view_is_not(tmp_path):
    wide = scene(3, 352)
    assert len(list(key_frames(write(tmp_path / "a.mp4", [wide[:, x : x + 96] for x in range(250)])))) >= 4
    flicker = [scene(1) * (1, 0.4, 0)[number % 3] for number in range(200)]
    assert len(list(key_frames(write(tmp_path / "b.mp4", flicker)))) == 1
    assert len(list(key_frames(write(tmp_path / "c.mp4", [BLACK] * 30)))) == 1


@pytest.mark.parametrize("frames_a_shot", [1, 3, 10**6])
def test_the_rate_is_capped_and_few_frames_are_held(frames_a_shot):
    held, seconds = weakref.WeakSet(), 60

    def glimpses():
        for number in range(seconds * 10):
            held.add(glimpse := Glimpse(None, number / 10, scene(number // frames_a_shot)))
            assert len(held) < 20
            yield glimpse

    assert sum(1 for _ in choose_key_frames(glimpses())) <= 1 + MAX_BURST + MAX_RATE * seconds


@pytest.mark.parametrize("turns", [0, 1, 2, 3])
def test_rotation_and_pixel_aspect(tmp_path, turns):
    def prepare(_, stream):
        stream.set_display_rotation(90 * turns)
        stream.codec_context.sample_aspect_ratio = Fraction(2)

    path = write(tmp_path / "a.mp4", [scene(1)] * 5, prepare=prepare)
    for picture in (*key_frames(path, area=3072), frame_at(path, 0, area=3072)):
        assert (picture.width, picture.height) == ((64, 192) if turns % 2 else (192, 64))
        assert picture.image.size == (picture.width // 2, picture.height // 2)
        assert shows(picture, np.rot90(scene(1), turns))


def test_a_title_that_is_not_utf8_stops_nothing(tmp_path):
    path = tmp_path / "a.avi"
    write(path, [BLACK], prepare=lambda container, _: container.metadata.update(title="cafX"))
    path.write_bytes(path.read_bytes().replace(b"cafX", b"caf\xe9"))
    assert video_metadata(str(path)).title.startswith("caf")
    assert len(list(key_frames(str(path)))) == 1


def test_metadata(tmp_path):
    fields = {
        "title": "Regatta",
        "keywords": "sea, boat",
        "creation_time": "2020-05-17T10:00:00Z",
        "com.apple.quicktime.creationdate": "2020-05-17T19:00:00+0900",
    }
    path = write(tmp_path / "a.mkv", [BLACK], prepare=lambda container, _: container.metadata.update(fields))
    assert video_metadata(path) == Metadata(("sea", "boat"), "Regatta", "2020-05-17T19:00:00")


def test_a_clip_that_breaks_off_gives_what_it_has(tmp_path):
    path = tmp_path / "a.mkv"
    write(path, [scene(number // RATE) for number in range(4 * RATE)])
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    assert len(list(key_frames(str(path)))) >= 2


@pytest.mark.parametrize(
    "content",
    [
        "",
        "hello",
        "ffconcat version 1.0\nfile real.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nreal.ts\n#EXT-X-ENDLIST\n",
    ],
)
@pytest.mark.parametrize("name", ["a.mp4", "a.m3u8"])
def test_only_real_containers_are_read(tmp_path, name, content):
    write(tmp_path / "real.ts", [scene(1)] * 25)
    path = tmp_path / name
    path.write_text(content)
    with pytest.raises(UnreadableFile, match="not a video"):
        list(key_frames(str(path)))
    assert video_metadata(str(path)) == Metadata()


@pytest.mark.linux("odd names")
def test_a_name_that_is_not_utf8(tmp_path):
    write(tmp_path / "a.mp4", [scene(1)])
    assert frame_at(str((tmp_path / "a.mp4").rename(tmp_path / "caf\udce9: 100%d.mp4")), 0).width == 96


def test_a_missing_file_or_extra(tmp_path, monkeypatch):
    with pytest.raises(UnreadableFile, match="No such file"):
        frame_at(str(tmp_path / "a.mp4"), 1)
    monkeypatch.setattr(formats, "find_spec", lambda _: None)
    with pytest.raises(MissingExtra, match="video"):
        next(key_frames("a.mp4"))


@pytest.mark.parametrize("suffix", ["mov", "mkv"])
@pytest.mark.parametrize("turns", range(4))
def test_a_mirrored_clip(tmp_path, suffix, turns):
    def mirror(_, stream):
        stream.set_display_rotation(90 * turns, hflip=True)  # turn, then mirror

    path = write(tmp_path / f"clip.{suffix}", [scene(1)] * 10, prepare=mirror)
    for picture in (*key_frames(path, area=2000), frame_at(path, 0.2)):
        assert shows(picture, np.rot90(scene(1), turns)[:, ::-1])


def test_a_phones_position_camera_and_zone(tmp_path):
    def describe(container, _):
        container.metadata.update(
            {
                "creation_time": "2023-12-31T19:45:07Z",
                "com.samsung.android.utc_offset": "+0900",
                "com.apple.quicktime.location.ISO6709": "+35.6595+139.7005+035.1/",
                "com.android.manufacturer": "Google",
                "com.android.model": "Pixel 8",
                "description": "Sunrise",
            }
        )

    assert video_metadata(write(tmp_path / "clip.mkv", [BLACK], prepare=describe)) == Metadata(
        date="2024-01-01T04:45:07", caption="Sunrise", camera="Google Pixel 8", position=(35.6595, 139.7005)
    )


def test_a_clip_notes_that_its_end_is_missing(tmp_path):
    def index_first(container, _):
        container.options["movflags"] = "faststart"

    path = tmp_path / "clip.mp4"
    write(path, [scene(1)] * 50, prepare=index_first)
    assert [picture.damage for picture in key_frames(str(path))] == [""]
    path.write_bytes(path.read_bytes()[:-100])
    assert [picture.damage for picture in key_frames(str(path))] == ["the end of the file is missing"]
