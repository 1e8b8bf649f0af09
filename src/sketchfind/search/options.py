"""Declares a method's options once, for Python, the command line, the HTTP schema and the page."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

from sketchfind.errors import InputError


@dataclass(frozen=True)
class Option:
    """`range` is one integer or a pair, also written `5..15`. `text` must match `pattern`."""

    kind: Literal["flag", "integer", "choice", "range", "text"]
    help: str
    low: int = 0
    high: int = 0
    choices: tuple[str, ...] = ()
    """For `text`, only suggestions."""
    pattern: str = ".*"

    def checked(self, name: str, value: Any) -> Any:
        """`value` in its one stored form."""
        if self.kind == "flag" and isinstance(value, bool):
            return value
        if self.kind == "choice" and value in self.choices:
            return value
        if self.kind == "text" and isinstance(value, str):
            for form in value, value.replace(" ", "").replace("×", "x").lower():  # "8 × 4" means 8x4
                if re.fullmatch(self.pattern, form):
                    return form
        if self.kind == "integer" and self._holds(value):
            return int(value)
        if self.kind == "range":
            ends = _ends(value)
            if len(ends) == 2 and all(map(self._holds, ends)) and ends[0] <= ends[1]:
                return int(ends[0]), int(ends[1])
        raise InputError(f"{name} must be {self._wanted()}, not {value!r}")

    def _holds(self, value: Any) -> bool:
        return hasattr(value, "__index__") and not isinstance(value, bool) and self.low <= value <= self.high

    def _wanted(self) -> str:
        whole = f"a whole number from {self.low} to {self.high:,}"
        return {
            "flag": "true or false",
            "integer": whole,
            "range": f"{whole}, or a range such as 5..15",
            "choice": f"one of {', '.join(self.choices)}",
            "text": f"like {' or '.join(self.choices)}",
        }[self.kind]


def option(default: Any, declared: Option) -> Any:
    """A dataclass field for a method."""
    return field(default=default, metadata={"option": declared})


def _ends(value: Any) -> list[Any]:
    if isinstance(value, str):
        written = re.fullmatch(r"\s*(\d{1,9})\s*(?:(?:\.\.|-)\s*(\d{1,9})\s*)?", value)
        return [int(written[1]), int(written[2] or written[1])] if written else []
    return list(value) if isinstance(value, list | tuple) else [value, value]
