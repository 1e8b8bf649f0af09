"""Simulates the nearly identical pictures of a family library: bursts, messenger copies and edits."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageDraw, ImageEnhance, ImageOps

Random = np.random.Generator
Shot = tuple[Image.Image, int | None]
"""With its time in seconds after the first shot's, if its file has one."""

BURST = 4


def _next_frame(photo: Image.Image, random: Random) -> Image.Image:
    """The hand shakes, the exposure drifts, and something in the middle moves."""
    pixels = np.asarray(photo)
    height, width = pixels.shape[:2]
    y, x = np.mgrid[:height, :width].astype(np.float32)
    centre_x, centre_y = random.uniform(0.3, 0.7, 2) * (width, height)
    subject = np.exp(-(((x - centre_x) / width) ** 2 + ((y - centre_y) / height) ** 2) / 0.04)
    step_x, step_y = random.normal(0, 0.025, 2) * (width, height)
    pixels = cv2.remap(
        pixels, np.float32(x + step_x * subject), np.float32(y + step_y * subject), cv2.INTER_LINEAR
    )
    camera = cv2.getRotationMatrix2D(
        (width / 2, height / 2), random.normal(0, 1.5), random.normal(1.12, 0.025)
    )
    camera[:, 2] += random.normal(0, 0.02, 2) * (width, height)
    pixels = cv2.warpAffine(pixels, camera, (width, height), borderMode=cv2.BORDER_REFLECT)
    exposed = pixels * random.normal(1, 0.05) + random.normal(0, 3, pixels.shape)
    return Image.fromarray(exposed.clip(0, 255).astype(np.uint8))


def burst(photo: Image.Image, random: Random) -> Iterator[Shot]:
    for seconds in np.cumsum(random.integers(0, 3, BURST)).tolist():
        yield _next_frame(photo, random), seconds


def undated_burst(photo: Image.Image, random: Random) -> Iterator[Shot]:
    """As a messenger delivers it."""
    for frame, _ in burst(photo, random):
        yield frame, None


def messenger_copy(photo: Image.Image, random: Random) -> Iterator[Shot]:
    yield photo, 0
    yield ImageOps.scale(photo, random.uniform(0.5, 1)), None


def edit(photo: Image.Image, random: Random) -> Iterator[Shot]:
    """Two of a phone's editing tools. The editor drops the date, which is the harder case."""
    yield photo, 0
    for tool in random.choice(len(_TOOLS), 2, replace=False):
        photo = _TOOLS[tool](photo, random)
    yield photo, None


def _cropped(photo: Image.Image, random: Random) -> Image.Image:
    return ImageOps.crop(photo, tuple(np.int64(random.uniform(0, 0.08, 4) * (photo.size * 2)).tolist()))


def _captioned(photo: Image.Image, random: Random) -> Image.Image:
    photo = photo.copy()
    place = 0.1 * photo.width, random.uniform(0.7, 0.85) * photo.height
    ImageDraw.Draw(photo).text(place, "Best day ever", "white", font_size=photo.width // 12)
    return photo


_TOOLS: list[Callable[[Image.Image, Random], Image.Image]] = [
    _cropped,
    _captioned,
    lambda photo, random: ImageEnhance.Brightness(photo).enhance(random.uniform(0.75, 1.35)),
    lambda photo, random: ImageEnhance.Contrast(photo).enhance(random.uniform(0.75, 1.4)),
    lambda photo, random: ImageEnhance.Color(photo).enhance(random.choice([0, 0.5, 1.6])),
    lambda photo, random: Image.blend(
        photo, Image.new("RGB", photo.size, "orange"), random.uniform(0.05, 0.15)
    ),
]
KINDS = {each.__name__: each for each in (burst, undated_burst, messenger_copy, edit)}


def write_shots(photos: Sequence[Path], folder: Path, seed: int) -> None:
    """Each photo gives one group, of each kind in turn, as `KIND/GROUP-SHOT.jpg`.

    The groups follow each other by half a minute, so that time alone cannot tell them apart.
    """
    random = np.random.default_rng(seed)
    for group, path in enumerate(photos):
        kind = list(KINDS)[group % len(KINDS)]
        (folder / kind).mkdir(parents=True, exist_ok=True)
        for number, (image, seconds) in enumerate(KINDS[kind](Image.open(path).convert("RGB"), random)):
            exif = Image.Exif()
            if seconds is not None:
                taken = datetime(2021, 7, 1) + timedelta(seconds=30 * group + seconds)
                exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
            quality = 90 if seconds is not None else int(random.integers(50, 85))
            image.save(folder / kind / f"{group:03d}-{number}.jpg", quality=quality, exif=exif)
