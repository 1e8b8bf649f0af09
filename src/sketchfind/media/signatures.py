"""Tells a picture's format from its content."""

import re
from pathlib import PurePath

from sketchfind.media.formats import RAW_SUFFIXES
from sketchfind.media.tiff import Directory

SIGNATURE_BYTES = 1024

# The first match wins. The names are Pillow's, except for RAW and PDF.
_SIGNATURES = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG\r\n\x1a\n",
    "WEBP": rb"RIFF....WEBP",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    "RAW": rb"II\*\0....CR|IIR[OS]|MMOR|IIU\0|FUJIFILMCCD-RAW|....ftypcrx |II....HEAPCCDR|\0MRM",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "AVIF": rb"....ftyp(?:....){0,8}avi[fs]",
    "HEIF": rb"....ftyp(?:he[iv][cxms]|m[is]f1)",
    "JXL": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "JPEG2000": rb"\xff\x4f\xff\x51|\0\0\0\x0cjP  ",
    "PDF": rb".{0,1019}?%PDF-",  # readers allow anything before it, within the first kilobyte
}
_SIGNATURE = re.compile(
    b"|".join(b"(?P<%b>%b)" % (name.encode(), pattern) for name, pattern in _SIGNATURES.items()), re.DOTALL
)

_PHOTOMETRIC, _SUB_DIRECTORIES, _DNG_VERSION = 262, 330, 50706
_SENSOR_PHOTOMETRICS = ([32803], [34892])  # colour filter array, linear raw
_MAKE = 271


def identify(data: bytes, name: str = "") -> str | None:
    """The format's name, if it is one of ours. `name` only helps to tell RAW, which may look like TIFF."""
    match = _SIGNATURE.match(data)
    if match and match.lastgroup != "TIFF":
        return match.lastgroup
    named_raw = PurePath(name).suffix.lower() in RAW_SUFFIXES
    if not match:
        return "RAW" if named_raw else None
    first = Directory(data)
    has_sensor_data = _DNG_VERSION in first or any(
        directory.integers(_PHOTOMETRIC) in _SENSOR_PHOTOMETRICS
        for directory in (first, *first.children(_SUB_DIRECTORIES))
    )
    return "RAW" if has_sensor_data or (named_raw and _MAKE in first) else "TIFF"
