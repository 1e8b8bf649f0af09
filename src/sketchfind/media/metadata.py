"""Keywords, title and date, as embedded in a picture file."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from PIL.ExifTags import IFD, Base

from sketchfind.media.blocks import MAX_BLOCK_BYTES, find_blocks, iptc_of_photoshop
from sketchfind.media.tiff import Directory
from sketchfind.media.xmp import read_xmp

_DATE = re.compile(r"(\d{4})(?:[-:/]?(\d\d)(?:[-:/]?(\d\d)(?:[T ](\d\d):?(\d\d)(?::?(\d\d))?)?)?)?(?!\d)")
_CONTROLS = re.compile(r"[\s\x00-\x1f\ud800-\udfff\ufeff]+")
_IPTC_TITLE, _IPTC_KEYWORD, _IPTC_DATE, _IPTC_TIME = 5, 25, 55, 60


@dataclass(frozen=True)
class Metadata:
    """What a file says about its picture."""

    tags: tuple[str, ...] = ()
    title: str = ""
    date: str | None = None
    """When it was taken, by the local clock: YYYY-MM-DDTHH:MM:SS."""


def read_metadata(data: bytes, name: str = "") -> Metadata:
    """Read EXIF, IPTC, XMP, Windows fields and PNG text. Damaged parts are passed over."""
    blocks: dict[str, list[bytes]] = defaultdict(list)
    with suppress(Exception):  # whatever the damage, keep the blocks found before it
        for kind, content in find_blocks(data, name):
            blocks[kind].append(content)
    directories = [Directory(content) for content in blocks["exif"]]
    for directory in directories:  # TIFF and RAW files keep the other blocks in here
        blocks["xmp"].append(directory.raw(Base.XMLPacket))
        blocks["iptc"] += directory.raw(Base.IPTCNAA), iptc_of_photoshop(directory.raw(Base.ImageResources))
    exif = merge(*map(_from_exif, directories))
    xmp = [from_xmp(content) for content in blocks["xmp"] if content]
    iptc = [_from_iptc(content) for content in blocks["iptc"] if content]
    return merge(_from_png_text(blocks), exif, *iptc, *xmp, Metadata(date=exif.date))


def merge(*metadata: Metadata) -> Metadata:
    """Unite the tags. A later title or date wins."""
    return Metadata(
        _unique(tag for each in metadata for tag in each.tags),
        next((each.title for each in reversed(metadata) if each.title), ""),
        next((each.date for each in reversed(metadata) if each.date), None),
    )


def tidy(keywords: Iterable[str] = (), titles: Iterable[str] = (), dates: Iterable[str] = ()) -> Metadata:
    """Metadata from text as programs write it, with the first usable title and date."""
    return Metadata(
        _unique(_clean(level) for keyword in keywords for level in keyword.split("|")),
        next(filter(None, map(_clean, titles)), ""),
        next(filter(None, map(_clean_date, dates)), None),
    )


def from_xmp(packet: bytes) -> Metadata:
    """Empty if the packet is damaged or too large."""
    if len(packet) <= MAX_BLOCK_BYTES:
        with suppress(SyntaxError, ValueError, LookupError):  # not XML, forbidden XML, unknown encoding
            return tidy(*read_xmp(packet))
    return Metadata()


def _from_exif(directory: Directory) -> Metadata:
    def windows_text(tag: int) -> str:
        return directory.raw(tag).decode("utf-16-le", "ignore").partition("\0")[0]

    places = [*directory.children(IFD.Exif), directory]
    return tidy(
        windows_text(Base.XPKeywords).split(";"),
        [windows_text(Base.XPTitle)],
        [place.raw(Base.DateTimeOriginal).decode("latin-1") for place in places],
    )


def _from_iptc(records: bytes) -> Metadata:
    fields: dict[int, list[str]] = defaultdict(list)
    position = 0
    while position + 5 <= len(records) and records[position] == 0x1C:
        record, number = records[position + 1 : position + 3]
        start = position + 5
        position = start + int.from_bytes(records[position + 3 : start])
        if record == 2 and number in (_IPTC_TITLE, _IPTC_KEYWORD, _IPTC_DATE, _IPTC_TIME):
            fields[number].append(_iptc_text(records[start:position]))
    time = "".join(fields[_IPTC_TIME][:1])
    return tidy(fields[_IPTC_KEYWORD], fields[_IPTC_TITLE], [f"{day}T{time}" for day in fields[_IPTC_DATE]])


def _iptc_text(content: bytes) -> str:
    """IPTC's character set marker is often missing from UTF-8, and older programs wrote Windows-1252."""
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content.decode("cp1252", "replace")


def _from_png_text(blocks: dict[str, list[bytes]]) -> Metadata:
    keywords, titles, dates = (
        [content.decode(errors="replace") for content in blocks[kind]]
        for kind in ("keywords", "title", "date")
    )
    return tidy(split_keywords(";".join(keywords)), titles, dates)


def split_keywords(text: str) -> list[str]:
    """Split a free-text keyword field, as PNG and video containers have."""
    return re.split("[;,]", text)


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", _CONTROLS.sub(" ", text).strip())


def _clean_date(text: str) -> str | None:
    """Keep the clock time and drop its zone: a photo taken at noon abroad was taken at noon."""
    if match := _DATE.match(text.strip()):
        year, month, day = (int(part or 1) for part in match.groups()[:3])
        hour, minute, second = (int(part or 0) for part in match.groups()[3:])
        with suppress(ValueError):  # a camera whose clock was never set writes zeros
            return datetime(year, month, day, hour, minute, second).isoformat()
    return None


def _unique(tags: Iterable[str]) -> tuple[str, ...]:
    spellings: dict[str, str] = {}
    for tag in filter(None, tags):
        spellings.setdefault(tag.casefold(), tag)
    return tuple(spellings.values())
