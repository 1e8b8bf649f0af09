"""Reads stroke JSON in bounded memory, and says in plain words what is wrong with it."""

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from sketchfind.errors import UnreadableFile
from sketchfind.ink.drawing import MAX_LABEL_TEXT, MAX_LABELS, MAX_POINTS, MAX_STROKES, Drawing

# The largest drawing has five for each point and a dozen for each stroke.
_MAX_SEPARATORS = 5 * MAX_POINTS + 20 * MAX_STROKES

_LENGTH = "a number from 0.001 to 1,000,000"
_MUST_BE = {
    "width": _LENGTH,
    "height": _LENGTH,
    "strokes": f"a list of at most {MAX_STROKES:,}",
    "stroke": 'like {"points": [[10, 20], [30, 40]]}',
    "points": f"a list of 1 to {MAX_POINTS:,}",
    "point": "two to four numbers, such as [10, 20]",
    "tool": "pen, eraser, empty, focus or paint",
    "colour": "like #87ceeb",
    "labels": f"a list of at most {MAX_LABELS}",
    "label": 'like {"text": "red umbrella", "box": [10, 20, 300, 200]}',
    "text": f"words of at most {MAX_LABEL_TEXT} characters",
    "box": "four numbers: left, top, right and bottom",
}


def check_json_size(data: bytes) -> None:
    """Refuse JSON with more values than a drawing may have. Parsed, each takes up to fifty times its bytes."""
    if sum(map(data.count, (b",", b"[", b"{"))) > _MAX_SEPARATORS:
        raise UnreadableFile(f"has more values than a drawing of {MAX_POINTS:,} points, which is the limit")


def read_stroke_json(text: str) -> Drawing:
    data = text.encode()
    check_json_size(data)
    try:
        return Drawing.model_validate_json(data)
    except ValidationError as error:
        fault = _in_words(error.errors(include_input=False)[0])
        raise UnreadableFile(f"malformed stroke JSON ({fault})") from None


def _in_words(error: ErrorDetails) -> str:
    """Such as "point 4 of stroke 2 must be two to four numbers". People count from 1."""
    if not error["loc"]:
        return str(error.get("ctx", {}).get("error", error["msg"]))
    name, places = "", []
    for step in error["loc"]:
        if isinstance(step, str):
            name = step
            places.append(f"the {name}")
        elif name in ("strokes", "points", "labels"):
            name = name.removesuffix("s")
            places[-1] = f"{name} {step + 1}"
    place = " of ".join(reversed(places)) + " of the canvas" * (error["loc"] in (("width",), ("height",)))
    if error["type"] == "missing" and isinstance(error["loc"][-1], str):
        return f"{place} {'are' if name == 'points' else 'is'} missing"
    return f"{place} must be {_MUST_BE[name]}"
