"""Clips to key frames, single frames and metadata, through PyAV."""

import math
import re
import struct
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sketchfind.errors import MissingExtra, UnreadableFile
from sketchfind.media.cicp import CodePoints
from sketchfind.media.decoding import CUT_SHORT, decoding
from sketchfind.media.formats import require_extra
from sketchfind.media.metadata import Metadata, tidy
from sketchfind.media.pictures import Picture
from sketchfind.media.shots import Glimpse, choose_key_frames
from sketchfind.media.srgb import size_within, to_srgb, upright_size
from sketchfind.media.values import split_keywords

if TYPE_CHECKING:
    from av import VideoFrame, VideoStream
    from av.container import InputContainer

MAX_FRAME_PIXELS = 8192 * 4608

# FFmpeg also follows playlists and scripts, whatever their file is called, to other files and the network.
_OPEN_OPTIONS = {"format_whitelist": "mov,matroska,avi,mpeg,mpegts,asf,flv,ogg", "protocol_whitelist": "none"}
_GLIMPSE_GAP = 0.07  # least seconds between the frames that are compared
_GLIMPSE_SIZE = (24, 16)
_ORIENTATION_OF_QUARTER_TURNS = (1, 8, 3, 6)  # anticlockwise
_MIRRORED_ORIENTATIONS = (4, 7, 2, 5)  # where those turns take the top edge, in a mirror image
_COLOUR_TAGS, _UNSPECIFIED = ("color_primaries", "color_trc", "colorspace"), 2
_MAX_PIXEL_ASPECT = 4
_TIME_TOLERANCE = 0.001  # callers round times to milliseconds
_SEEK_MARGINS = (0, 2, 20)  # seconds
_VENDOR = re.compile(r"com\.(?:apple\.quicktime|(?:samsung\.)?android)\.")
_ISO_6709 = re.compile(r"([-+]\d\d?(?:\.\d*)?)([-+]\d{1,3}(?:\.\d*)?)(?!\d)")  # as in +41.8902+012.4922/
_NO_FRAMES = "holds no video frame that can be decoded"


def key_frames(path: str, *, area: int | None = None) -> Iterator[Picture]:
    """A typical frame of each shot, and more where a long take changes, in order of time."""
    with closing(_key_frames(path, area)) as pictures:
        while True:
            with decoding():
                picture = next(pictures, None)
            if picture is None:
                return
            yield picture


def frame_at(path: str, time: float, *, area: int | None = None) -> Picture:
    """The frame on screen `time` seconds into the clip; outside it, the first or last frame."""
    # MPEG streams have no index, so a seek may land after the key frame that is needed.
    for margin in (*(each for each in _SEEK_MARGINS if time > each), None):
        with decoding(), _open(path) as container:
            stream = _video_stream(container)
            if margin is not None:
                container.seek(round((_start(container) + time - margin) * 1e6))
            found = _last_frame_until(container, stream, time)
            if found and (margin is None or found[1] <= time + _TIME_TOLERANCE):
                return _picture(stream, *found, area)
    raise UnreadableFile(_NO_FRAMES)


def video_metadata(path: str) -> Metadata:
    """What the container says. Empty if the clip cannot be read."""
    try:
        with decoding(), _open(path) as container:
            fields = {_VENDOR.sub("", key.lower()): value for key, value in container.metadata.items()}
    except MissingExtra:
        raise
    except UnreadableFile:
        return Metadata()

    def texts(*keys: str) -> list[str]:
        return [fields[key] for key in keys if key in fields]

    dates = texts("creationdate")  # Apple's, by the camera's clock; the usual `creation_time` is UTC
    with suppress(KeyError, ValueError, OverflowError):
        zone = datetime.strptime(fields["utc_offset"], "%z").tzinfo  # Samsung's
        dates.append(datetime.fromisoformat(fields["creation_time"]).astimezone(zone).isoformat())
    positions = filter(None, map(_ISO_6709.match, texts("location.iso6709", "location")))
    return tidy(
        split_keywords(fields.get("keywords", "")),
        texts("title"),
        dates,
        utc_dates=texts("creation_time"),
        digitised_dates=texts("date"),
        captions=texts("description", "comment"),
        makes=texts("make", "manufacturer"),
        models=texts("model"),
        ratings=texts("rating.user"),
        positions=[(float(match[1]), float(match[2])) for match in positions],
    )


@contextmanager
def _open(path: str) -> Iterator["InputContainer"]:
    require_extra("video")
    import av

    # PyAV 19, which needs Python 3.12, dropped this option: it no longer fails on titles that are not UTF-8.
    lenient: dict[str, Any] = {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}
    with Path(path).open("rb") as file:
        try:
            container = av.open(file, "r", container_options=_OPEN_OPTIONS, **lenient)
        except (av.FFmpegError, OSError) as error:
            raise UnreadableFile("not a video in a supported container, or a damaged one") from error
        with container:
            yield container


def _video_stream(container: "InputContainer") -> "VideoStream":
    from av.stream import Disposition

    streams = [each for each in container.streams.video if not each.disposition & Disposition.attached_pic]
    if not streams or streams[0].codec_context is None:
        raise UnreadableFile(_NO_FRAMES)
    decoder = streams[0].codec_context
    if decoder.width * decoder.height > MAX_FRAME_PIXELS:
        raise UnreadableFile(f"its frames of {decoder.width} x {decoder.height} are larger than 8K")
    decoder.options = {"max_pixels": str(MAX_FRAME_PIXELS)}  # the header may understate them
    decoder.thread_type = "AUTO"
    return streams[0]


def _start(container: "InputContainer") -> float:
    return (container.start_time or 0) / 1e6


def _frames(container: "InputContainer", stream: "VideoStream") -> Iterator[tuple["VideoFrame", float]]:
    """Frames with their times. Like a player, skip damaged packets and stop where the file breaks off."""
    import av

    start = _start(container)
    time = 0.0
    period = 1 / float(stream.guessed_rate or 25)
    # What the container's colour box says. HEVC's decoder forgets it, even if the stream itself says nothing.
    stated = {tag: getattr(stream.codec_context, tag) for tag in _COLOUR_TAGS}
    with suppress(av.InvalidDataError, av.EOFError):
        for packet in container.demux(stream):
            with suppress(av.InvalidDataError):
                for frame in packet.decode():
                    time = time + period if frame.time is None else max(0.0, frame.time - start)
                    for tag, value in stated.items():
                        if getattr(frame, tag) == _UNSPECIFIED:
                            setattr(frame, tag, value)
                    yield frame, time


def _last_frame_until(
    container: "InputContainer", stream: "VideoStream", limit: float
) -> tuple["VideoFrame", float] | None:
    """Or the next frame, if that is already past the limit."""
    found = None
    for frame, time in _frames(container, stream):
        if time > limit + _TIME_TOLERANCE:
            return found or (frame, time)
        found = frame, time
    return found


def _key_frames(path: str, area: int | None) -> Generator[Picture, None, None]:
    with _open(path) as container:
        stream = _video_stream(container)
        stream.codec_context.skip_frame = "NONREF"  # frames that no others depend on: often half of them
        damage = CUT_SHORT if _breaks_off(stream, Path(path).stat().st_size) else ""
        key = None
        for key in choose_key_frames(_glimpses(container, stream)):
            yield replace(_picture(stream, key.frame, key.time, area), damage=damage)
        if key is None:
            raise UnreadableFile(_NO_FRAMES)


def _breaks_off(stream: "VideoStream", file_size: int) -> bool:
    """Only a container with its index at the start can tell, as MP4 for the web has."""
    entries = stream.index_entries
    return len(entries) > 0 and entries[-1].pos + entries[-1].size > file_size


def _glimpses(container: "InputContainer", stream: "VideoStream") -> Iterator[Glimpse["VideoFrame"]]:
    from av.video.reformatter import VideoReformatter

    scaler = VideoReformatter()  # kept, since setting one up costs more than using it
    latest = -math.inf
    for frame, time in _frames(container, stream):
        if abs(time - latest) >= _GLIMPSE_GAP:
            latest = time
            small = scaler.reformat(frame, *_GLIMPSE_SIZE, "rgb24", interpolation="AREA")
            yield Glimpse(frame, time, small.to_ndarray())


def _picture(stream: "VideoStream", frame: "VideoFrame", time: float, area: int | None) -> Picture:
    aspect = stream.sample_aspect_ratio or 1
    if not 1 / _MAX_PIXEL_ASPECT <= aspect <= _MAX_PIXEL_ASPECT:
        aspect = 1
    size = max(1, round(frame.width * aspect)), frame.height
    scaled = frame.reformat(*size_within(size, area), "rgb24", interpolation="BICUBIC")
    image = scaled.to_image()
    image.info["code_points"] = CodePoints(frame.color_primaries, frame.color_trc)
    orientation = _orientation(scaled)
    return Picture(to_srgb(image, orientation), *upright_size(size, orientation), time=time)


def _orientation(frame: "VideoFrame") -> int:
    """As EXIF numbers it. The display matrix may mirror as well as turn, as for a phone's front camera."""
    mirrored = False
    with suppress(KeyError, ValueError):  # no matrix, or side data of a kind that PyAV does not know
        a, b, _, c, d = struct.unpack_from("=5i", bytes(frame.side_data["DISPLAYMATRIX"]))
        mirrored = a * d < b * c
    return (_MIRRORED_ORIENTATIONS if mirrored else _ORIENTATION_OF_QUARTER_TURNS)[
        round(frame.rotation / 90) % 4
    ]
