"""Serves indexed pictures, by id alone."""

import mimetypes
import os
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse

from sketchfind.errors import NotFound, UnreadableFile
from sketchfind.library.searching import Searching
from sketchfind.media.pictures import open_picture
from sketchfind.media.thumbnails import encode_jpeg
from sketchfind.media.video import frame_at
from sketchfind.serving.request_queue import RequestQueue
from sketchfind.store.lookup import Entry
from sketchfind.web.picture_schema import Picture, picture_fields, shown_path
from sketchfind.web.policy import Policy

_LARGE_AREA = 3_000_000
_HUGE_AREA = 30_000_000  # decoding may take half a gigabyte, so these take turns
# An id is made from the content, so its thumbnail changes only when a later release reads the file better.
_FOR_A_DAY = {"Cache-Control": "private, max-age=86400, immutable"}
_JPEG: dict[str, Any] = {"response_class": Response, "responses": {200: {"content": {"image/jpeg": {}}}}}
_ANY_FILE: dict[str, Any] = {"response_class": FileResponse, "responses": {200: {"content": {"*/*": {}}}}}


class Offline(NotFound):
    """The picture is in the library, but no file that holds it can be reached."""


def original_of(library: Searching, picture_id: str, preferred: str | None = None) -> Entry:
    """The first identical copy that is there, beginning with the one whose shown path is `preferred`."""
    copies = library.entries(picture_id)
    for entry in sorted(copies, key=lambda entry: shown_path(entry.path, hidden=False) != preferred):
        if os.path.isfile(entry.path) and os.access(entry.path, os.R_OK):  # noqa: PTH113 (it never raises)
            return entry
    raise Offline("the original is offline")


def picture_routes(library: Searching, policy: Policy) -> APIRouter:
    router = APIRouter(prefix="/pictures/{id}", tags=["pictures"])
    decodes, huge_decodes = RequestQueue(2), RequestQueue(1)
    with_originals = policy.requires("originals", "this server does not give out originals")

    @router.get("")
    def files(id: str) -> list[Picture]:
        """The picture in each file that holds it."""
        hidden = not library.view.paths
        return [Picture(**picture_fields(entry, hidden=hidden)) for entry in library.entries(id)]

    @router.get("/thumbnail", **_JPEG)
    async def thumbnail(id: str) -> Response:
        """About 400 pixels a side."""
        # On the event loop itself: the look-up is quicker than handing it to a thread.
        return Response(library.thumbnail(id), media_type="image/jpeg", headers=_FOR_A_DAY)

    @router.get("/large", **_JPEG)
    async def large(id: str, request: Request) -> Response:
        """About 3 megapixels, upright and in sRGB. Where the original is offline or hidden, the thumbnail."""

        if policy.permissions(request).large:
            with suppress(Offline, UnreadableFile):
                entry = await run_in_threadpool(original_of, library, id)
                queue = huge_decodes if entry.width * entry.height > _HUGE_AREA else decodes
                return Response(await queue.take(lambda: _large_jpeg(entry)), media_type="image/jpeg")
        return Response(library.thumbnail(id), media_type="image/jpeg")

    @router.head("/original", dependencies=with_originals, include_in_schema=False)
    @router.get("/original", dependencies=with_originals, **_ANY_FILE)
    def original(id: str) -> FileResponse:
        """The file itself, as a download. It takes `Range` requests, so a clip can be played from any point."""
        path = original_of(library, id).path
        kind = mimetypes.guess_type(path.name)[0] or "application/octet-stream"
        return FileResponse(path, media_type=kind, filename=path.name.encode(errors="replace").decode())

    return router


def _large_jpeg(entry: Entry) -> bytes:
    if entry.time is None:
        return encode_jpeg(open_picture(entry.path, area=_LARGE_AREA, page=entry.page).image)
    return encode_jpeg(frame_at(str(entry.path), entry.time, area=_LARGE_AREA).image)
