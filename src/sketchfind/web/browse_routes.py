"""What there is to ask for, and what lies near a picture."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from sketchfind.library.searching import Searching
from sketchfind.query.declared import MAX_TEXT
from sketchfind.query.fields import Usage, term, usages
from sketchfind.query.filter import MAX_LENGTH, MAX_TERMS
from sketchfind.query.suggestions import Completion, Lead, Suggestion
from sketchfind.store.timeline import Month
from sketchfind.web.method_schema import MethodInfo, describe_methods
from sketchfind.web.picture_schema import Picture, picture_fields

Limit = Annotated[int, Query(ge=1, le=100)]


class TagCount(BaseModel):
    tag: str
    files: int
    filter: str = Field(description="Asks for this very tag.")


class Neighbours(BaseModel):
    """Both in the order of time."""

    before: list[Picture]
    after: list[Picture]


def browse_routes(library: Searching) -> APIRouter:
    router = APIRouter()

    @router.get("/timeline")
    def timeline(filter: Annotated[list[str] | None, Query(max_length=MAX_TERMS)] = None) -> list[Month]:
        """How many of the pictures that pass every `filter` each month has, from the oldest."""
        return library.timeline(filter)

    @router.get("/pictures/{id}/neighbours")
    def neighbours(id: str, count: Limit = 6) -> Neighbours:
        """The shots taken just before and just after."""
        before, after = (
            [Picture(**picture_fields(entry, hidden=not library.view.paths)) for entry in side]
            for side in library.neighbours(library.entries(id)[0], count)
        )
        return Neighbours(before=before, after=after)

    @router.get("/pictures/{id}/leads")
    def leads(id: str) -> list[Lead]:
        """Filters for more pictures of the same day, place, people, tags, camera and folder."""
        return library.leads(id)

    @router.get("/suggestions")
    def suggestions(text: Annotated[str, Query(max_length=MAX_TEXT)] = "") -> list[Suggestion]:
        """Filters for the dates, places, people, folders and tags that the words name, the likeliest first."""
        return library.suggest(text)

    @router.get("/completions")
    def completions(
        filter: Annotated[str, Query(max_length=MAX_LENGTH)] = "", limit: Limit = 10
    ) -> list[Completion]:
        """The filter with its last word completed to a tag, place or person."""
        return library.complete_filter(filter, limit)

    @router.get("/tags")
    def tags(start: Annotated[str, Query(max_length=200)] = "", limit: Limit = 10) -> list[TagCount]:
        """The most used tags that begin so."""
        found = library.complete_tag(start, limit)
        return [TagCount(tag=tag, files=files, filter=term("tag", tag)) for tag, files in found]

    @router.get("/filter-fields")
    def filter_fields() -> list[Usage]:
        """The filter's operators, and the fields that can be searched here."""
        return usages(library.view)

    @router.get("/methods")
    def methods() -> list[MethodInfo]:
        """Every method with its options, and which of them this index can search with."""
        return describe_methods(*library.stored_choices())

    return router
