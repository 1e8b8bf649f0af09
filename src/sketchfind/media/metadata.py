"""What a file says about its picture, and how several sources of it combine."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from datetime import datetime, timedelta
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self, TypeAlias

from PIL.ExifTags import Base

from sketchfind.media import values
from sketchfind.media.blocks import MAX_BLOCK_BYTES, find_blocks, iptc_of_photoshop
from sketchfind.media.exif import read_exif, read_gps
from sketchfind.media.iptc import read_iptc
from sketchfind.media.tiff import Directory
from sketchfind.media.xmp import read_xmp

DateKind: TypeAlias = Literal["taken", "digitised", "utc"]

_MAX_BLOCKS, _MAX_BLOCKS_OF_A_KIND = 256, 4  # a few bytes can unpack to a whole block; real files have two
_ZONE_SPAN = timedelta(hours=27)  # from UTC-12 to UTC+14, and an hour of forgotten summer time


class Place(NamedTuple):
    town: str = ""
    region: str = ""
    country: str = ""


@dataclass(frozen=True)
class Metadata:
    tags: tuple[str, ...] = ()
    title: str = ""
    date: str | None = None
    """When it was taken, by the local clock: YYYY-MM-DDTHH:MM:SS."""
    caption: str = ""
    people: tuple[str, ...] = ()
    """The names given to faces."""
    camera: str = ""
    rating: int | None = None
    """1 to 5 stars, or -1 for rejected."""
    position: tuple[float, float] | None = None
    """Degrees north and east."""
    place: Place = Place()  # noqa: RUF009 (immutable)
    date_kind: DateKind = "taken"
    """For `merge`: a date may instead be when the file was made, or UTC put into this machine's zone."""

    def as_dict(self) -> dict[str, Any]:
        """The fields that are set, ready for JSON."""
        return {name: value for name, value in vars(self).items() if value != _DEFAULTS[name]}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        known: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in stored.items()
            if name in _DEFAULTS
        }
        known["place"] = Place(*known.get("place", ()))
        return cls(**known)


_DEFAULTS = {field.name: field.default for field in fields(Metadata)}


def read_metadata(data: bytes | Path, name: str = "") -> Metadata:
    """Read EXIF, IPTC, XMP, Windows fields and PNG's and PDF's text. Damaged parts are passed over.

    `data` is what `content_of` gives.
    """
    blocks: dict[str, list[bytes]] = defaultdict(list)
    with suppress(Exception):  # whatever the damage, keep the blocks found before it
        for kind, content in islice(find_blocks(data, name), _MAX_BLOCKS):
            if content and len(blocks[kind]) < _MAX_BLOCKS_OF_A_KIND:
                blocks[kind].append(content)
    directories = [Directory(content) for content in blocks["exif"]]
    for directory in directories:  # TIFF and RAW files keep the other blocks in here
        blocks["xmp"].append(directory.raw(Base.XMLPacket))
        blocks["iptc"] += directory.raw(Base.IPTCNAA), iptc_of_photoshop(directory.raw(Base.ImageResources))
    exif = merge(*(tidy(**read_exif(directory)) for directory in directories))
    gps = tidy(positions=[read_gps(Directory(content)) for content in blocks["gps"]])
    iptc = [tidy(**read_iptc(content)) for content in blocks["iptc"] if content]
    xmp = [from_xmp(content) for content in blocks["xmp"] if content]
    camera_clock = Metadata(date=exif.date, date_kind=exif.date_kind)
    return merge(_from_plain_text(blocks), gps, exif, *iptc, *xmp, camera_clock)


def merge(*metadata: Metadata) -> Metadata:
    """Unite the tags and the people. For the rest a later value wins, but see `_better_date`."""
    latest = {name: value for each in metadata for name, value in each.as_dict().items()}
    dated = reduce(_better_date, (each for each in metadata if each.date), Metadata())
    merged = Metadata(**latest)
    return replace(
        merged,
        tags=values.unique(tag for each in metadata for tag in each.tags),
        people=values.unique(name for each in metadata for name in each.people),
        caption="" if merged.caption == merged.title else merged.caption,
        date=dated.date,
        date_kind=dated.date_kind,
    )


def _better_date(earlier: Metadata, later: Metadata) -> Metadata:
    if not earlier.date or not later.date or earlier.date_kind == later.date_kind:
        return later
    if "utc" not in (earlier.date_kind, later.date_kind):
        return earlier if earlier.date_kind == "taken" else later
    # The camera's clock says what time it was there. More than time zones explain is someone's correction.
    gap = abs(datetime.fromisoformat(earlier.date) - datetime.fromisoformat(later.date))
    if gap <= _ZONE_SPAN:
        return later if earlier.date_kind == "utc" else earlier
    return earlier if later.date_kind == "digitised" else later


def tidy(
    keywords: Iterable[str] = (),
    titles: Iterable[str] = (),
    dates: Iterable[str] = (),
    *,
    utc_dates: Iterable[str] = (),
    digitised_dates: Iterable[str] = (),
    captions: Iterable[str] = (),
    people: Iterable[str] = (),
    makes: Iterable[str] = (),
    models: Iterable[str] = (),
    ratings: Iterable[str] = (),
    positions: Iterable[tuple[float, float] | None] = (),
    towns: Iterable[str] = (),
    regions: Iterable[str] = (),
    countries: Iterable[str] = (),
) -> Metadata:
    """Metadata from values as programs write them. Of each kind but keywords and people, the first usable."""
    candidates: list[tuple[str | None, DateKind]] = [
        (values.first(map(values.clock_time, dates)), "taken"),
        (values.first(map(values.local_time, utc_dates)), "utc"),
        (values.first(map(values.clock_time, digitised_dates)), "digitised"),
    ]
    date, date_kind = next((each for each in candidates if each[0]), candidates[0])
    return Metadata(
        tags=values.unique(values.clean(level) for keyword in keywords for level in keyword.split("|")),
        title=values.first_text(titles),
        date=date,
        date_kind=date_kind,
        caption=values.first(map(values.caption, captions)) or "",
        people=values.unique(map(values.clean, people)),
        camera=values.camera(values.first_text(makes), values.first_text(models)),
        rating=values.first(map(values.rating, ratings)),
        position=values.first(map(values.position, positions)),
        place=Place(*map(values.first_text, (towns, regions, countries))),
    )


def from_xmp(packet: bytes) -> Metadata:
    """Empty if the packet is damaged or too large."""
    if len(packet) <= MAX_BLOCK_BYTES:
        with suppress(SyntaxError, ValueError, LookupError):  # not XML, forbidden XML, unknown encoding
            return tidy(**read_xmp(packet))
    return Metadata()


def _from_plain_text(blocks: dict[str, list[bytes]]) -> Metadata:
    keywords, titles, dates, captions, created = (
        [content.decode(errors="replace") for content in blocks[kind]]
        for kind in ("keywords", "title", "creation time", "description", "created")
    )
    return tidy(
        values.split_keywords(";".join(keywords)),
        titles,
        dates,
        captions=captions,
        digitised_dates=[date.removeprefix("D:") for date in created],
    )
