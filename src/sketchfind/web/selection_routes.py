"""What can be done with several chosen pictures: keep them in the shortlist, or download them as one file."""

import secrets
from collections import OrderedDict
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from sketchfind.errors import NotFound
from sketchfind.library import Library
from sketchfind.serving.request_queue import RequestQueue
from sketchfind.store.lookup import PICTURE_ID
from sketchfind.store.shortlist import MAX_PICTURES
from sketchfind.web.archive import zipped
from sketchfind.web.picture_routes import Offline, original_of
from sketchfind.web.picture_schema import Picture, picture_fields
from sketchfind.web.policy import Policy
from sketchfind.web.schema import Strict

_ARCHIVES_HELD = 16

Ids = Annotated[
    list[Annotated[str, Field(pattern=f"^{PICTURE_ID}$")]], Field(max_length=MAX_PICTURES, fail_fast=True)
]


class ShortlistChange(Strict):
    add: Ids = Field([])
    remove: Ids = Field([])


class Shortlisted(BaseModel):
    pictures: list[Picture] = Field(description="The latest first.")
    missing: int = Field(description="Shortlisted pictures that are not in the library now.")


class ArchiveRequest(Strict):
    ids: Ids = Field(min_length=1)


class Archive(BaseModel):
    url: str = Field(description="Relative to the page.")
    files: int
    bytes: int
    offline: int = Field(description="Pictures that are left out, because their files are away or gone.")


def shortlist_routes(library: Library, policy: Policy) -> APIRouter:
    router = APIRouter(
        prefix="/shortlist",
        tags=["selection"],
        dependencies=policy.requires("shortlist", "a read-only server keeps no shortlist"),
    )

    @router.get("")
    def shortlisted() -> Shortlisted:
        """The pictures that have been put aside."""
        pictures = [Picture(**picture_fields(entry, hidden=False)) for entry in library.shortlist.entries()]
        return Shortlisted(pictures=pictures, missing=max(0, len(library.shortlist.ids()) - len(pictures)))

    @router.post("")
    def change_shortlist(change: ShortlistChange) -> Shortlisted:
        """Add to the shortlist, and remove from it."""
        library.shortlist.add(*change.add)
        library.shortlist.remove(*change.remove)
        return shortlisted()

    return router


def archive_routes(library: Library, policy: Policy) -> APIRouter:
    router = APIRouter(
        prefix="/archives",
        tags=["selection"],
        dependencies=policy.requires("originals", "this server does not give out originals"),
    )
    prepared: OrderedDict[str, list[Path]] = OrderedDict()
    preparations = RequestQueue(2)

    def sizes_of(ids: list[str]) -> tuple[dict[Path, int], int]:
        """Each reachable file's size, and the number of pictures without one. Pages may share a file."""
        sizes, offline = {}, len(ids)
        for picture_id in ids:
            with suppress(NotFound, OSError):
                path = original_of(library, picture_id).path
                sizes[path] = path.stat().st_size
                offline -= 1
        return sizes, offline

    @router.post("")
    async def prepare_archive(request: ArchiveRequest) -> Archive:
        """Check these pictures' files, and give an address that a plain link can download them from."""
        sizes, offline = await preparations.take(lambda: sizes_of(request.ids))
        if not sizes:
            raise Offline("the originals are offline")
        prepared[token := secrets.token_urlsafe(12)] = list(sizes)
        if len(prepared) > _ARCHIVES_HELD:
            prepared.popitem(last=False)
        return Archive(
            url=f"api/archives/{token}", files=len(sizes), bytes=sum(sizes.values()), offline=offline
        )

    @router.get(
        "/{token}", response_class=StreamingResponse, responses={200: {"content": {"application/zip": {}}}}
    )
    async def archive(token: str) -> StreamingResponse:
        """The originals in one ZIP file."""
        if token not in prepared:
            raise NotFound("that download has expired: ask for it again")
        headers = {"Content-Disposition": 'attachment; filename="pictures.zip"'}
        return StreamingResponse(zipped(prepared[token]), media_type="application/zip", headers=headers)

    return router
