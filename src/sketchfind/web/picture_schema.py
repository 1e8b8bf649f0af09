"""A picture as the HTTP API shows it."""

import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field

from sketchfind.query import crops
from sketchfind.store.lookup import Entry

Box = Annotated[crops.Box, AfterValidator(crops.checked_box)]


class Picture(BaseModel):
    id: str
    path: str | None = Field(description="Null on a read-only server.")
    width: int
    height: int
    page: int | None
    time: float | None = Field(description="Seconds into a clip.")
    tags: tuple[str, ...]
    title: str
    date: str | None
    date_guessed: bool = Field(description="The date comes from the file's name or time.")
    date_text: str = Field(description="An imported date as it was written, to be shown in place of `date`.")
    offline: bool
    caption: str
    people: tuple[str, ...]
    place: str = Field(description="Town, region and country.")
    camera: str
    rating: int | None = Field(description="From 1 to 5 stars, or -1 for rejected.")
    identifier: str
    url: str = Field(description="An imported web address, or empty.")


def shown_path(path: Path, *, hidden: bool) -> str | None:
    """JSON cannot hold a name that is not Unicode, so its odd bytes are replaced."""
    return None if hidden else os.fsencode(path).decode(errors="replace")


def picture_fields(entry: Entry, *, hidden: bool) -> dict[str, Any]:
    return vars(entry) | {"path": shown_path(entry.path, hidden=hidden)}
