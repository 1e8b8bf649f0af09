"""Dates for files that state none."""

from contextlib import suppress
from datetime import datetime

from sketchfind.media.name_dates import date_in_name


def guess_date(name: str, stamp: str) -> tuple[str | None, str | None]:
    """A date, and where it comes from: the file's "name", or else the "file" time in its stamp."""
    if date := date_in_name(name):
        return date, "name"
    with suppress(IndexError, ValueError, OverflowError, OSError):  # no stamp, or a time beyond the calendar
        return datetime.fromtimestamp(int(stamp.split()[1]) // 10**9).isoformat(), "file"
    return None, None
