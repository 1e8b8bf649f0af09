"""Raise a version when files that are already indexed would now be read differently. Cheap to import."""

from pathlib import PurePath

from sketchfind.media.formats import VIDEO_SUFFIXES

METADATA_VERSION = 2
"""Of everything but the pixels: embedded metadata, sidecars, place names, and which files are refused."""

# 2: HDR, colour boxes and mirrored clips.
_DECODER_VERSIONS = dict.fromkeys(
    VIDEO_SUFFIXES | {".apng", ".avif", ".heic", ".heif", ".hif", ".jp2", ".jpf", ".jpx", ".jxl", ".png"}, 2
)


def decoder_version(name: str) -> int:
    """By kind of file, so that a correction for one does not make an index decode all the others again."""
    return _DECODER_VERSIONS.get(PurePath(name).suffix.lower(), 1)
