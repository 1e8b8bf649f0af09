"""The HTTP API's bodies for pictures, drawings and the server's state."""

import os
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from sketchfind.indexing.progress import Progress
from sketchfind.ink.drawing import Drawing
from sketchfind.store.lookup import Entry


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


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
    offline: bool


class ReadDrawing(BaseModel):
    drawing: Drawing
    options: dict[str, bool | str] = Field(description="Those ticked on a printed sheet.")


class InboxItem(BaseModel):
    """The latest file in the inbox: either its drawing or why it could not be read."""

    number: int
    name: str
    content: ReadDrawing | None
    error: str | None


class Status(BaseModel):
    revision: int = Field(description="Grows with every change to the index.")
    pictures: int
    learned: int = Field(description="Pictures that have the model's features.")
    skipped: int
    offline_roots: int
    progress: Progress | None = Field(description="Null while nothing is being indexed.")
    warnings: list[str]
    read_only: bool
    inbox: int | None = Field(description="The number of the inbox's latest file; null without an inbox.")


class SkippedFile(BaseModel):
    path: str | None
    reason: str


class Problem(BaseModel):
    detail: str
    position: int | None = Field(None, description="Where in the filter the fault is.")


def shown_path(path: Path, *, hidden: bool) -> str | None:
    """JSON cannot hold a name that is not Unicode, so its odd bytes are replaced."""
    return None if hidden else os.fsencode(path).decode(errors="replace")


def picture_fields(entry: Entry, *, hidden: bool) -> dict[str, Any]:
    return vars(entry) | {"path": shown_path(entry.path, hidden=hidden)}
