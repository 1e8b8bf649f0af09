"""The HTTP API's bodies for pictures, drawings and the server's state."""

import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from sketchfind.ink.drawing import Drawing
from sketchfind.store.lookup import Entry

Text = Annotated[str, AfterValidator(lambda text: text.encode(errors="replace").decode())]
"""May quote a file name that is not Unicode, which JSON cannot hold."""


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


class Done(BaseModel):
    """There is nothing more to say."""


class Problem(BaseModel):
    detail: str = Field(description="One line for the user.")
    kind: str = Field(description="For programs, such as `not_found`, `busy` or `model_unavailable`.")
    reason: str | None = Field(None, description="A filter's fault, without its position.")
    position: int | None = Field(None, description="Where in the filter the fault is.")


def shown_path(path: Path, *, hidden: bool) -> str | None:
    """JSON cannot hold a name that is not Unicode, so its odd bytes are replaced."""
    return None if hidden else os.fsencode(path).decode(errors="replace")


def picture_fields(entry: Entry, *, hidden: bool) -> dict[str, Any]:
    return vars(entry) | {"path": shown_path(entry.path, hidden=hidden)}
