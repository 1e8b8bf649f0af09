"""The bodies of searches and their answers."""

import dataclasses
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Literal, Union

from pydantic import Base64Bytes, BaseModel, Field, create_model

from sketchfind.errors import InputError
from sketchfind.ink.drawing import Drawing
from sketchfind.methods.registry import all_methods, method_named
from sketchfind.search.explanation import PartMatch
from sketchfind.search.method import Method
from sketchfind.search.options import Option
from sketchfind.store.lookup import PICTURE_ID
from sketchfind.web.schema import Picture, Strict

MAX_LIMIT = 10_000


def _option_type(option: Option) -> Any:
    integer = Annotated[int, Field(ge=option.low, le=option.high)]
    if option.kind == "choice":
        return Literal[option.choices]
    return {
        "flag": bool,
        "integer": integer,
        "range": integer | tuple[integer, integer],
        "text": Annotated[str, Field(pattern=f"^(?:{option.pattern})$")],
    }[option.kind]


@cache
def _method_models() -> tuple[type[BaseModel], ...]:
    def model(method: type[Method]) -> type[BaseModel]:
        defaults = vars(method())
        options: dict[str, Any] = {
            name: (_option_type(option), Field(defaults[name], description=option.help))
            for name, option in method.options().items()
        }
        name = Literal[method.name]  # type: ignore[name-defined]
        return create_model(
            method.__name__, __base__=Strict, __doc__=method.summary, name=(name, ...), **options
        )

    return tuple(map(model, all_methods().values()))


if TYPE_CHECKING:
    MethodWithOptions = BaseModel
else:
    MethodWithOptions = Annotated[Union[_method_models()], Field(discriminator="name")]  # noqa: UP007


class SketchRequest(Strict):
    sketch: Drawing | None = None
    sketch_file: Base64Bytes | None = Field(None, description="Any sketch file, in place of `sketch`.")
    method: MethodWithOptions | str = Field(
        "auto", description="A name, or an object with a name and options."
    )

    def sketch_source(self) -> Drawing | bytes | None:
        if self.sketch and self.sketch_file is not None:
            raise InputError("give `sketch` or `sketch_file`, not both")
        return self.sketch or self.sketch_file

    def chosen_method(self) -> Method:
        return (
            method_named(self.method) if isinstance(self.method, str) else method_named(**dict(self.method))
        )


class SearchRequest(SketchRequest):
    like: str | None = Field(None, pattern=f"^{PICTURE_ID}$", description="An indexed picture's id.")
    like_file: Base64Bytes | None = Field(None, description="Any picture file, in place of `like`.")
    text: str = ""
    filter: str = ""
    limit: int = Field(20, ge=1, le=MAX_LIMIT)
    offset: int = Field(0, ge=0, le=10**9)
    fold: bool = Field(False, description="One hit for identical copies and for RAW+JPEG pairs.")
    per_clip: int = Field(3, ge=0, le=MAX_LIMIT, description="The most hits from one clip; 0 is any number.")
    client: str | None = Field(
        None,
        max_length=64,
        description="A request that still waits when the same client sends another gets 409.",
    )

    def example_source(self) -> str | bytes | None:
        if self.like and self.like_file is not None:
            raise InputError("give `like` or `like_file`, not both")
        return self.like or self.like_file


class Hit(Picture):
    rank: int
    score: float
    copies: list[str | None]


class SearchResponse(BaseModel):
    results: list[Hit]
    total: int = Field(description="How many distinct pictures were ranked.")
    coverage: float = Field(description="The share of them that had every feature the method wanted.")
    notes: list[str]


class Explanation(BaseModel):
    """The images are PNG data URLs with transparency, to be stretched over the picture."""

    lines: str = Field(description="The sketch, moved to where it fitted best.")
    match: list[list[float | None]] = Field(
        description="Rows of areas, from 0 to 1; null where one did not count."
    )
    parts: tuple[PartMatch, ...] = Field(description="Where each label and each drawn part matched.")
    beta: int | None
    edges: str | None
    partitions: str | None
    small_maps: tuple[str, str] | None = Field(
        description="The sketch's and the picture's maps as IDM sees them."
    )


class OptionInfo(BaseModel):
    name: str
    kind: Literal["flag", "integer", "choice", "range", "text"]
    help: str
    default: Any
    low: int
    high: int
    choices: tuple[str, ...]


class MethodInfo(BaseModel):
    name: str
    summary: str
    takes: tuple[str, ...]
    options: list[OptionInfo]

    @classmethod
    def of(cls, method: type[Method]) -> "MethodInfo":
        options = [
            OptionInfo(name=name, default=getattr(method(), name), **dataclasses.asdict(option))
            for name, option in method.options().items()
        ]
        return cls(name=method.name, summary=method.summary, takes=method.takes, options=options)


class TagCount(BaseModel):
    tag: str
    files: int
