"""The HTTP API's bodies for drawings and errors, and what all its bodies share."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from sketchfind.ink.drawing import Drawing

Text = Annotated[str, AfterValidator(lambda text: text.encode(errors="replace").decode())]
"""May quote a file name that is not Unicode, which JSON cannot hold."""


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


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
