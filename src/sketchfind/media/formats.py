"""Which files are worth opening, and which optional decoders are present. Cheap to import."""

from importlib.util import find_spec
from pathlib import PurePath

from sketchfind.errors import MissingExtra

_EXTRA_MODULES = {
    "heic": "pillow_heif",
    "jxl": "pillow_jxl",
    "pdf": "pypdfium2",
    "raw": "rawpy",
    "video": "av",
}


def _suffixes(names: str) -> frozenset[str]:
    return frozenset(f".{name}" for name in names.split())


RAW_SUFFIXES = _suffixes(
    "3fr arw cr2 cr3 crw dcr dng erf iiq kdc mef mos mrw nef nrw orf pef raf raw rw2 rwl sr2 srf srw"
)
PICTURE_SUFFIXES = RAW_SUFFIXES | _suffixes(
    "apng avif bmp gif heic heif hif j2k jfif jp2 jpe jpeg jpf jpg jpx jxl mpo pdf png tif tiff webp"
)
"""Every still format, RAW included, whether or not its extra is installed."""
VIDEO_SUFFIXES = _suffixes("3g2 3gp avi flv m2ts m4v mkv mov mp4 mpeg mpg mts ogv webm wmv")
MEDIA_SUFFIXES = PICTURE_SUFFIXES | VIDEO_SUFFIXES


def split_suffix(name: str) -> tuple[str, str]:
    """The stem, and the suffix with its dot. Several times faster than a path object."""
    stem, dot, suffix = name.rpartition(".")
    return (stem, dot + suffix) if dot else (name, "")


def extra_installed(extra: str) -> bool:
    """Whether the decoder of "heic", "jxl", "pdf", "raw" or "video" can be imported, without importing it."""
    return find_spec(_EXTRA_MODULES[extra]) is not None


def require_extra(extra: str) -> None:
    if not extra_installed(extra):
        raise MissingExtra(extra)


def is_video(path: PurePath) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES
