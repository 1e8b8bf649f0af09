"""Rewords pydantic's validation errors for users."""

from collections.abc import Mapping
from typing import Any

_LONGEST_NAME = 60  # an unknown field's name is the sender's own text

_COMPLAINTS = {
    "missing": "is missing",
    "extra_forbidden": "is not a known field",
    "json_invalid": "is not valid JSON",
    "greater_than": "must be more than {gt}",
    "greater_than_equal": "must be at least {ge}",
    "less_than": "must be less than {lt}",
    "less_than_equal": "must be at most {le}",
    "finite_number": "must be a finite number",
    "too_short": "has too few items (at least {min_length})",
    "too_long": "has too many items (at most {max_length})",
    "string_too_short": "is too short (at least {min_length} characters)",
    "string_too_long": "is too long (at most {max_length} characters)",
    "string_pattern_mismatch": "is not written in the expected form",
    "literal_error": "must be {expected}",
    "enum": "must be {expected}",
    "union_tag_invalid": "must be one of {expected_tags}",
    "union_tag_not_found": "needs a {discriminator}",
    "base64_decode": "is not valid Base64",
}
# Errors of type and of parsing begin with the type's name.
_TYPES = {
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "string": "text",
    "bytes": "text",
    "list": "a list",
    "tuple": "a list",
    "dict": "a JSON object",
    "model": "a JSON object",
    "dataclass": "a JSON object",
}


def plain_message(error: Mapping[str, Any], whole: str = "the file") -> str:
    """One item of `ValidationError.errors()`, as in "strokes[2].width is missing". `whole` names the input."""
    kind, limits = error["type"], error.get("ctx", {})
    place = "" if kind == "json_invalid" else _place(error["loc"])
    if kind == "value_error":  # our own validators' words
        return f"{place}: {limits['error']}" if place else str(limits["error"])
    if kind in _COMPLAINTS:
        complaint = _COMPLAINTS[kind].format_map({name: _shown(value) for name, value in limits.items()})
    elif wanted := _TYPES.get(kind.partition("_")[0]):
        complaint = f"must be {wanted}"
    else:
        complaint = "is not valid"
    return f"{place or whole} {complaint}"


def _place(steps: tuple[str | int, ...]) -> str:
    """Pydantic also lists the branch of each union, as in `constrained-int` or `list[str]`, which is left out."""
    fields = (
        f"[{step}]" if isinstance(step, int) else f".{step[:_LONGEST_NAME]}"
        for step in steps
        if isinstance(step, int) or not ("[" in step or step.startswith("constrained-") or step in _TYPES)
    )
    return "".join(fields).removeprefix(".")


def _shown(limit: object) -> str:
    return f"{limit:,.12g}" if isinstance(limit, int | float) else str(limit)
