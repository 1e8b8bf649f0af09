"""The bodies of searches and their answers."""

from typing import Annotated, Any, TypeAlias

from pydantic import Base64Bytes, BaseModel, Field

from sketchfind.errors import InputError
from sketchfind.ink.drawing import Drawing
from sketchfind.ink.read import read_sketch
from sketchfind.methods.registry import method_named
from sketchfind.query.crops import Crop
from sketchfind.query.declared import LAYOUT_HELP, MAX_EXAMPLES, PARTS, Sort
from sketchfind.query.examples import ExampleSource, uploaded_example
from sketchfind.query.filter import MAX_TERMS
from sketchfind.search.explanation import PartMatch
from sketchfind.search.hits import Fit
from sketchfind.search.method import Method
from sketchfind.store.lookup import PICTURE_ID
from sketchfind.store.timeline import Month
from sketchfind.web.method_schema import MethodWithOptions
from sketchfind.web.picture_schema import Box, Picture
from sketchfind.web.schema import Strict, Text

MAX_LIMIT = 10_000

_Id: TypeAlias = Annotated[str, Field(pattern=f"^{PICTURE_ID}$")]


class Cropped(Strict):
    """What lies in a box of an indexed picture."""

    id: _Id
    box: Box = Field(description="Left, top, right and bottom, from 0 to 1.")


_Ids: TypeAlias = _Id | Cropped | Annotated[list[_Id | Cropped], Field(max_length=MAX_EXAMPLES)] | None
_Files: TypeAlias = Base64Bytes | Annotated[list[Base64Bytes], Field(max_length=MAX_EXAMPLES)] | None


class SketchRequest(Strict):
    sketch: Drawing | None = None
    sketch_file: Base64Bytes | None = Field(None, description=f"{PARTS['sketch'].help} In place of `sketch`.")
    method: MethodWithOptions | str = Field(
        "auto", description="A name, or an object with a name and options."
    )

    def has_files(self) -> bool:
        return self.sketch_file is not None

    def pictures(self) -> dict[str, Any]:
        """The library's arguments that are pictures, with their files decoded."""
        if self.sketch and self.sketch_file is not None:
            raise InputError("give `sketch` or `sketch_file`, not both")
        return {"sketch": self.sketch if self.sketch_file is None else read_sketch(self.sketch_file)}

    def chosen_method(self) -> Method:
        return (
            method_named(self.method) if isinstance(self.method, str) else method_named(**dict(self.method))
        )


class ExplanationRequest(SketchRequest):
    box: Box | None = Field(
        None, description="A hit's. The answer then covers that part, not the whole picture."
    )


class SearchRequest(SketchRequest):
    like: _Ids = Field(None, description=f"{PARTS['like'].help} Ids of indexed pictures.")
    like_file: _Files = Field(None, description="As `like`, but any picture files.")
    unlike: _Ids = Field(None, description=f"{PARTS['unlike'].help} Ids of indexed pictures.")
    unlike_file: _Files = Field(None, description="As `unlike`, but any picture files.")
    text: str = Field("", description=PARTS["text"].help)
    filter: str | Annotated[list[str], Field(max_length=MAX_TERMS)] = Field(
        "", description=f"{PARTS['filter'].help}. Several must all hold."
    )
    limit: int = Field(20, ge=1, le=MAX_LIMIT)
    offset: int = Field(0, ge=0, le=10**9)
    sort: Sort | None = Field(None, description=LAYOUT_HELP["sort"])
    stack: bool = Field(False, description=LAYOUT_HELP["stack"])
    stack_limit: int = Field(
        30,
        ge=0,
        le=MAX_LIMIT,
        description=f"The most pictures listed in a hit's `stack`. One answer lists {MAX_LIMIT:,} of them at most.",
    )
    fold: bool = Field(False, description=LAYOUT_HELP["fold"])
    per_clip: int = Field(3, ge=0, le=MAX_LIMIT, description=LAYOUT_HELP["per_clip"])
    lenient: bool = Field(
        False, description="Leave out what the method cannot use, and examples that are gone."
    )
    listing: str | None = Field(
        None,
        max_length=64,
        description="From an earlier answer to the same query: another page of that very list.",
    )
    client: str | None = Field(
        None,
        max_length=64,
        description="A request that still waits when the same client sends another gets 409.",
    )

    def has_files(self) -> bool:
        return any(field is not None for field in (self.sketch_file, self.like_file, self.unlike_file))

    def pictures(self) -> dict[str, Any]:
        return super().pictures() | {
            "like": _examples(self.like, self.like_file),
            "unlike": _examples(self.unlike, self.unlike_file),
        }


def _examples(*fields: _Ids | _Files) -> list[ExampleSource]:
    lists = (field if isinstance(field, list) else [field] for field in fields)
    sources = (source for each in lists for source in each if source is not None)
    return list(map(_example, sources))


def _example(source: str | Cropped | bytes) -> ExampleSource:
    if isinstance(source, Cropped):
        return Crop(source.id, source.box)
    return uploaded_example(source) if isinstance(source, bytes) else source


class Hit(Picture):
    rank: int = Field(
        description="Its place in the list, from 1. A picture deleted from a held list leaves a gap."
    )
    score: float
    fit: Fit | None = Field(description="The score in a word; null if the method cannot tell.")
    box: Box | None = Field(description="Where a part matched, if it fitted better than the whole picture.")
    copies: list[str | None]
    stack: list["Hit"] = Field(description="The other, nearly identical pictures that it stands for.")
    stack_size: int = Field(description="With itself, and with those that `stack_limit` left out.")


class SearchResponse(BaseModel):
    results: list[Hit]
    total: int = Field(description="How many distinct pictures were ranked.")
    length: int = Field(description="How many hits the whole list has.")
    coverage: float = Field(description="The share of the pictures that had every feature the method wanted.")
    notes: list[Text]
    sort: Sort
    ranked: bool = Field(description="Whether there was a sketch, an example or words to score by.")
    listing: str = Field(description="Send it for more pages. If another comes back, the list was made anew.")
    revision: int = Field(description="That of the index when the list was made.")
    months: list[Month] = Field(
        description="For a list by date, its hits in each month, in the list's order."
    )
    passing: int = Field(description="How many pictures pass the filter.")
    unanalysed: int = Field(description="How many of those lack a feature that the method wanted.")
    nothing_fits: bool = Field(description="Even the best hit is a poor fit.")
    unused: list[str] = Field(description="With `lenient`: the parts that the method cannot use.")
    missing: list[str] = Field(description="With `lenient`: the ids of examples that are gone.")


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
