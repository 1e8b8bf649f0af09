"""Single metadata values, from the many ways in which programs write them to one."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, TypeAlias, TypeVar

Fields: TypeAlias = dict[str, list[Any]]
"""Raw values, best first, under the names of `tidy`'s parameters."""

MAX_CAPTION_LETTERS = 4000  # twice what IPTC allows
_MAX_CAMERA_LETTERS = 64

Value = TypeVar("Value")

_DATE = re.compile(r"(\d{4})(?:[-:/]?(\d\d)(?:[-:/]?(\d\d)(?:[T ]?(\d\d):?(\d\d)(?::?(\d\d))?)?)?)?(?!\d)")
_CONTROLS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff]+")
# What cameras write into every picture's description. The last are the shooting modes of Huawei's phones.
_STOCK_CAPTION = re.compile(
    r"(?i:.{0,20}digital (?:still )?camera.{0,20}|sony dsc|samsung(?: csc| camera pictures)?|default"
    r"|exif_jpeg_\w+|dcim[\\/].*|<.*>|created with gimp|my beautiful picture)"
    r"|(?:oz|rh|rp|pt|sm|ci)?(?:btf|btm|bty|cof|dav|dig|edf|fbt|hdr|mde|nor|sdr)"
)
_COMPANY = re.compile(r"(?i)[\s,]+(?:co\b|company|corp|electronics|imaging|inc\b|ltd|optical|techwin).*")


def first(candidates: Iterable[Value | None]) -> Value | None:
    return next(filter(None, candidates), None)


def first_text(texts: Iterable[str]) -> str:
    return (first(map(clean, texts)) or "")[:MAX_CAPTION_LETTERS]


def clean(text: str) -> str:
    return unicodedata.normalize("NFC", _CONTROLS.sub(" ", text).strip())


def unique(names: Iterable[str]) -> tuple[str, ...]:
    """The first spelling of each, regardless of case."""
    spellings: dict[str, str] = {}
    for name in filter(None, names):
        spellings.setdefault(name.casefold(), name)
    return tuple(spellings.values())


def legacy_text(content: bytes) -> str:
    """EXIF and IPTC text is UTF-8 without saying so, or Windows-1252 from older programs."""
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content.decode("cp1252", "replace")


def split_keywords(text: str) -> list[str]:
    """Split a free-text keyword field, as PNG, PDF and video containers have."""
    return re.split("[;,]", text)


def clock_time(text: str) -> str | None:
    """Keep the clock time and drop its zone: a photo taken at noon abroad was taken at noon."""
    if match := _DATE.match(text.strip()):
        year, month, day = (int(part or 1) for part in match.groups()[:3])
        hour, minute, second = (int(part or 0) for part in match.groups()[3:])
        with suppress(ValueError):  # a camera whose clock was never set writes zeros
            return datetime(year, month, day, hour, minute, second).isoformat()
    return None


def local_time(utc: str) -> str | None:
    """Where only UTC is known, this machine's zone stands in for the camera's."""
    with suppress(ValueError, OverflowError, OSError):
        moment = datetime.fromisoformat(utc)
        moment = moment.replace(tzinfo=moment.tzinfo or UTC)
        if moment.timestamp():  # zero means unknown
            return clock_time(moment.astimezone().isoformat())
    return None


def caption(text: str) -> str:
    text = clean(text)[:MAX_CAPTION_LETTERS]
    return "" if _STOCK_CAPTION.fullmatch(text) else text


def camera(make: str, model: str) -> str:
    """Names the maker once: "NIKON CORPORATION" and "NIKON D750" give "NIKON D750"."""
    brand, model = _COMPANY.sub("", make[:_MAX_CAMERA_LETTERS]), model[:_MAX_CAMERA_LETTERS]
    repeated = set(brand.casefold().split()) & set(model.casefold().split())
    return model if repeated else f"{brand} {model}".strip()


def rating(text: str) -> int | None:
    with suppress(ValueError, OverflowError):
        stars = round(float(text))
        if stars and -1 <= stars <= 5:
            return stars
    return None


def position(degrees: tuple[float, float] | None) -> tuple[float, float] | None:
    """A receiver with no fix writes zeros. Six decimals are a tenth of a metre."""
    if degrees and any(degrees) and abs(degrees[0]) <= 90 and abs(degrees[1]) <= 180:
        return round(degrees[0], 6), round(degrees[1], 6)
    return None


def degrees(parts: Iterable[float], hemisphere: str) -> float:
    """From degrees, minutes and seconds, and one of N, S, E and W."""
    angle = sum(part / unit for part, unit in zip(parts, (1, 60, 3600), strict=False))
    return -abs(angle) if hemisphere.upper() in ("S", "W") else angle
