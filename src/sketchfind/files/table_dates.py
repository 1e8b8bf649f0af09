"""Reads a column of dates as a spreadsheet saves it, which is in its user's own order."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

_DAY_FIRST, _MONTH_FIRST = "%d %m %Y", "%m %d %Y"
_WITH_NAMES = [form.replace("%m", month) for form in (_DAY_FIRST, _MONTH_FIRST) for month in ("%b", "%B")]
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_WHOLE_DATE = re.compile(r"(\d\d?|[A-Za-z]+)\W+\w+\W+\d{4}\b")


def in_iso_form(cells: Sequence[str]) -> list[str]:
    """Each whole date as YYYY-MM-DD, with its time if it has one. Other text stays as it is.

    So does a date like 01/02/1890, unless others in the column show whether the day or the month comes first.
    """
    readings = {cell: (_read(cell, _DAY_FIRST), _read(cell, _MONTH_FIRST)) for cell in set(cells)}
    day_first = any(by_day and not by_month for by_day, by_month in readings.values())
    month_first = any(by_month and not by_day for by_day, by_month in readings.values())

    def iso(cell: str) -> str:
        by_day, by_month = readings[cell]
        if by_day and by_month and by_day != by_month:
            return cell if day_first == month_first else by_day if day_first else by_month
        return by_day or by_month or _read(cell, *_WITH_NAMES) or cell

    found = {cell: iso(cell) for cell in readings}
    return [found[cell] for cell in cells]


def _read(cell: str, *forms: str) -> str | None:
    if _WHOLE_DATE.match(cell):
        spaced = re.sub(r"[\s,./-]+", " ", cell)
        for form in forms:
            for time in _TIMES if ":" in cell else _TIMES[:1]:
                with suppress(ValueError):
                    moment = datetime.strptime(spaced, form + time)
                    return moment.isoformat(" ") if time else moment.date().isoformat()
    return None
