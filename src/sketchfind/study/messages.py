"""All that passes between a participant's browser and the server."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from sketchfind.ink.drawing import Drawing
from sketchfind.study.design import Kind
from sketchfind.study.limits import MAX_DRAWN_POINTS
from sketchfind.study.plates import CONES
from sketchfind.study.records import Profile, ShortText
from sketchfind.study.trials import CANDIDATES


def _as_the_page_draws(drawing: Drawing) -> Drawing:
    points = [point for stroke in drawing.strokes for point in stroke.points]
    if not 0 < len(points) <= MAX_DRAWN_POINTS:
        raise ValueError(f"a drawing has 1 to {MAX_DRAWN_POINTS:,} points")
    if any(stroke.tool != "pen" for stroke in drawing.strokes):
        raise ValueError("the only tool is the pen")
    if not all(len(p) == 4 and 0 <= p[0] <= drawing.width and 0 <= p[1] <= drawing.height for p in points):
        raise ValueError("each point is x, y, pressure and time, and lies on the canvas")
    return drawing


PenDrawing = Annotated[Drawing, AfterValidator(_as_the_page_draws)]
Milliseconds = Annotated[int, Field(ge=0, le=10**9)]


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


class Joined(BaseModel):
    code: str


class Trial(BaseModel):
    number: int
    picture: str
    tiles: list[str | None]
    """Clockwise. None is "no similar image"."""


class State(BaseModel):
    needs_screening: bool
    answered: int
    upcoming: list[Trial]
    """The present trial, and the next one to preload. Empty at the end."""


class Readings(BaseModel):
    readings: list[ShortText] = Field(min_length=len(CONES), max_length=len(CONES))


class Choice(BaseModel):
    place: int = Field(ge=0, le=CANDIDATES)
    milliseconds: Milliseconds


class Drawn(BaseModel):
    drawing: PenDrawing | None
    milliseconds: Milliseconds
    looks: int = Field(default=1, ge=1, le=10**6)


class LiveQuery(BaseModel):
    drawing: PenDrawing
