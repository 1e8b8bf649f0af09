"""What a server offers, and to whom."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fastapi import Depends, HTTPException, Request
from pydantic import BaseModel, Field

from sketchfind.library.searching import Searching
from sketchfind.serving.guard import is_owner
from sketchfind.web.desktop import has_screen

OWNER_ONLY = "only the owner can do this, at the server's own machine and with its secret"


class Permissions(BaseModel):
    """What one visitor may do."""

    paths: bool = Field(description="See and filter by folders and file names.")
    originals: bool = Field(description="Download files and play clips.")
    large: bool = Field(description="See more than the thumbnail.")
    places: bool
    people: bool = Field(description="See the names of faces.")
    shortlist: bool
    reveal: bool = Field(description="Have a picture shown in the file manager.")
    manage: bool = Field(description="Change the library, and quit the server.")


@dataclass(frozen=True)
class Publication:
    """What a read-only server shows besides thumbnails, tags, titles and dates."""

    folders: Sequence[Path] | None = None
    """Only the pictures below these. None is the whole library."""
    places: bool = False
    people: bool = False
    large: bool = False

    def view_of(self, library: Searching) -> Searching:
        return library.restricted(self.folders, places=self.places, people=self.people)


@dataclass(frozen=True)
class Policy:
    publication: Publication | None
    """None unless the server is read-only."""
    has_owner: bool

    def permissions(self, request: Request) -> Permissions:
        shown = self.publication
        manage = not shown and self.has_owner and is_owner(request)
        return Permissions(
            paths=not shown,
            originals=not shown,
            large=not shown or shown.large,
            places=not shown or shown.places,
            people=not shown or shown.people,
            shortlist=not shown,
            reveal=manage and has_screen(),
            manage=manage,
        )

    def requires(self, permission: str, refusal: str) -> list[Any]:
        """The `dependencies` of a route or router that needs this permission."""

        async def check(request: Request) -> None:
            if not getattr(self.permissions(request), permission):
                raise HTTPException(403, refusal)

        return [Depends(check)]
