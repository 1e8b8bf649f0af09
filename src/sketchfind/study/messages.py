"""All that passes between a participant's browser and the server."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from sketchfind.ink.drawing import Drawing
from sketchfind.study.design import Kind
from sketchfind.study.limits import MAX_DRAWN_POINTS
from sketchfind.study.plates import CONES
from sketchfind.study.records import Draft, Profile, ShortText
from sketchfind.study.trials import CANDIDATES


def _as_the_page_draws(drawing: Drawing) -> Drawing:
    points = [point for stroke in drawing.strokes for point in stroke.points]
    if not 0 < len(points) <= MAX_DRAWN_POINTS:
        raise ValueError(f"a drawing has 1 to {MAX_DRAWN_POINTS:,} points")
    if any(stroke.tool != "pen" for stroke in drawing.strokes):
        raise ValueError("the only tool is the pen")
    if drawing.labels or any(len(point) != 4 for point in points):
        raise ValueError("a drawing has no labels, and each point is x, y, pressure and time")
    return drawing


PenDrawing = Annotated[Drawing, AfterValidator(_as_the_page_draws)]
Milliseconds = Annotated[int, Field(ge=0, le=10**12)]  # a page may be left open for weeks
KEY = "^[0-9a-f]{32}$"
"""Made at random by the browser, so that the server knows a request when it comes again."""


class About(BaseModel):
    id: str
    kind: Kind
    title: str
    instructions: str
    consent: str
    trials: int
    plates: list[str]
    hide_after: int | None
    live: bool
    max_points: int = MAX_DRAWN_POINTS


class Joining(Profile):
    consent: Literal[True] = Field(exclude=True)
    key: str | None = Field(default=None, pattern=KEY, exclude=True)


class Joined(BaseModel):
    code: str


class Trial(BaseModel):
    number: int
    picture: str
    tiles: list[str | None]
    """Clockwise. None is "no similar image"."""


class KeywordQuestion(BaseModel):
    trial: int
    picture: str | None
    """None if the target is to be remembered."""
    tags: list[str]


class State(BaseModel):
    needs_screening: bool
    answered: int
    upcoming: list[Trial]
    """The present trial, and the next one to preload. Empty at the end."""
    draft: Draft | None = None
    """Of the present trial, once its canvas has appeared on any device."""
    keywords: KeywordQuestion | None = None
    """About the last drawing. It comes before the present trial."""


class Readings(BaseModel):
    readings: list[ShortText] = Field(min_length=len(CONES), max_length=len(CONES))


class Choice(BaseModel):
    place: int = Field(ge=0, le=CANDIDATES)
    milliseconds: Milliseconds


class Drawn(BaseModel):
    drawing: PenDrawing | None
    milliseconds: Milliseconds
    sitting: str = Field(default="0" * 32, pattern=KEY)
    shown: bool = True


class Sitting(BaseModel):
    """How far one opening of a trial has got."""

    shown: bool
    """Whether it shows the target."""
    drawing: PenDrawing | None = None
    milliseconds: Milliseconds | None = None
    """Spent drawing, earlier sittings included. None until the canvas appears."""


class LiveQuery(BaseModel):
    drawing: PenDrawing
