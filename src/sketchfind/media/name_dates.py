"""The date in a file's name, as phones, messengers and screenshot tools write it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    spelling: number for number, name in enumerate(_MONTHS.split(), 1) for spelling in (name, name[:3])
} | {"sept": 9}
_MONTH = "|".join(_MONTH_NUMBERS)

# Names that are full of digits by chance: UUIDs, hexadecimal hashes, and Facebook's and Instagram's numbers.
_RANDOM = re.compile(
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    r"|(?<![0-9a-z])(?=\d+[a-f]|[a-f]+\d+[a-f])[0-9a-f]{10,}(?![0-9a-z])"
    r"|^\d+_\d+_\d+_[no]\b"
)
_START = r"(?<![0-9a-z])[a-z]*?"  # a word may lead, as in IMG20190812, but no mix of letters and digits
_TIME = (
    r"(?:(?:[-_., t]{1,3}|[ _][^\W\d_]{1,5}(?: las?)?[ _])"  # "at", "um", "à", "a las"
    r"(?!\d{4}(?!\d))"  # four digits are likelier a counter
    r"(?P<hour>\d\d|\d(?=\D))[-_.: h]?(?P<minute>\d\d)(?:[-_.: m]?(?P<second>\d\d)\d{0,3})?(?!\d)"
    r"(?:\s?(?P<half>[ap])\.?\s?m(?![a-z]))?)?"
)
_COMPACT = r"(?P<year>199\d|20\d\d)(?P<month>\d\d)(?P<day>\d\d)"  # an earlier one is likelier a counter
_FORMS = [
    re.compile(_START + form)
    for form in (
        rf"(?P<year>\d{{4}})(?P<gap>[-_. ])(?P<month>\d\d)(?P=gap)(?P<day>\d\d)(?!\d){_TIME}",
        r"(?P<year>\d{4})[年년] ?(?P<month>\d\d?)[月월] ?(?P<day>\d\d?)[日일]",
        rf"{_COMPACT}(?!\d){_TIME}",
        rf"{_COMPACT}(?P<hour>\d\d)(?P<minute>\d\d)(?P<second>\d\d)\d{{0,3}}(?!\d)",
        rf"(?P<day>\d\d?)(?P<gap>[-_.])(?P<month>\d\d)(?P=gap)(?P<year>\d{{4}})(?!\d){_TIME}",
        rf"(?<![a-z])(?P<month>{_MONTH})[-_. ]+(?P<day>\d\d?)[-_, ]+(?P<year>\d{{4}})(?!\d){_TIME}",
        rf"(?P<day>\d\d?)[-_. ]*(?P<month>{_MONTH})[-_., ]*(?P<year>\d{{4}})(?!\d){_TIME}",
    )
]
# Unix time in milliseconds: alone, or after the prefix of an app that is known to write it.
_MILLISECONDS = re.compile(
    r"(?:fb_img|fb_vid|mmexport|wx_camera|img|image|vid|video|photo|screenshot)?[-_]?(1[3-9]\d{8})\d{3}(?![0-9a-z])"
)
_FIRST_PHOTOGRAPH = 1826


def date_in_name(name: str) -> str | None:
    """YYYY-MM-DDTHH:MM:SS, at midnight if the name has no time. None if it has no date, or an ambiguous one."""
    latest = datetime.now() + timedelta(days=2)  # it is tomorrow somewhere
    dates = _candidates(_RANDOM.sub("#", name.lower()))
    return next(
        (date.isoformat() for date in dates if date.year >= _FIRST_PHOTOGRAPH and date <= latest), None
    )


def _candidates(name: str) -> Iterator[datetime]:
    for form in _FORMS:
        for match in form.finditer(name):
            with suppress(ValueError):
                yield _date(match)
    if stamp := _MILLISECONDS.match(name):
        yield datetime.fromtimestamp(int(stamp[1]))


def _date(match: re.Match[str]) -> datetime:
    parts = match.groupdict()
    month, day = _MONTH_NUMBERS.get(parts["month"]) or int(parts["month"]), int(parts["day"])
    if "gap" in parts and match.start("day") < match.start("year"):
        # Dots and Telegram's "@" mean that the day comes first. Else it shows only if one number is no month.
        day_first = parts["gap"] == "." or match.string[: match.start("day")].endswith("@")
        if month > 12:
            month, day = day, month
        elif day <= 12 and day != month and not day_first:
            raise ValueError("ambiguous")
    date = datetime(int(parts["year"]), month, day)
    hour, minute, second = (int(parts.get(unit) or 0) for unit in ("hour", "minute", "second"))
    if parts.get("half"):
        hour = hour % 12 + (12 if parts["half"] == "p" else 0)
    with suppress(ValueError):  # what follows the date may be a counter
        return date.replace(hour=hour, minute=minute, second=second)
    return date
