"""What a study keeps about its pictures, its participants and their answers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Generic, NamedTuple, TypeVar

from pydantic import BaseModel, Field

from sketchfind.ink.drawing import Drawing

Content = TypeVar("Content", bound=BaseModel)
ShortText = Annotated[str, Field(max_length=60)]


class Picture(NamedTuple):
    name: str
    """The file name of the study's copy."""
    id: str
    path: Path


class TopTen(NamedTuple):
    query: int
    measure: str
    pictures: list[int]
    own: int
    """How many the measure found itself."""


class Plate(NamedTuple):
    digits: str
    png: bytes


class Profile(BaseModel):
    nickname: ShortText = ""
    age: int | None = Field(default=None, ge=1, le=120)
    gender: ShortText = ""
    simulated: bool = False
    """A program, not a person. Reports and exports say so."""


@dataclass(frozen=True)
class Participant:
    number: int
    joined: str
    profile: Profile
    plates_read: int | None
    answered: int


class Tile(NamedTuple):
    picture: int | None
    """None is "no similar image"."""
    measures: tuple[str, ...] = ()
    """Those that offered the picture. A filler has none."""


class Vote(BaseModel):
    """An answer in a preference study."""

    query: int
    tiles: list[Tile]
    place: int
    milliseconds: int

    @property
    def chosen(self) -> Tile:
        return self.tiles[self.place]


class Attempt(BaseModel):
    """An answer in a known-item study."""

    target: int
    drawing: Drawing | None
    """None if the participant skipped the target."""
    milliseconds: int
    looks: int
    """How often the target was shown before this answer, on any device."""


class Draft(BaseModel):
    """A drawing as far as it has got."""

    drawing: Drawing | None
    milliseconds: int


class Keywords(BaseModel):
    """What a participant would search for a target with (section 6.2.3 of the sketch paper)."""

    tags: list[str] = []
    """Chosen from the target's own."""
    words: str = Field(default="", max_length=200)


@dataclass(frozen=True)
class Answer(Generic[Content]):
    trial: int
    received: str
    content: Content
