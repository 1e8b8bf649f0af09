"""Serves indexed pictures, by id alone."""

import mimetypes
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse

from sketchfind.errors import NotFound, UnreadableFile
from sketchfind.library import Library
from sketchfind.media.pictures import open_picture
from sketchfind.media.thumbnails import encode_jpeg
from sketchfind.media.video import frame_at
from sketchfind.serving.request_queue import RequestQueue
from sketchfind.store.lookup import Entry
from sketchfind.web import schema

_LARGE_AREA = 3_000_000
_FOREVER = {"Cache-Control": "private, max-age=31536000, immutable"}  # an id is made from the content
_JPEG: dict[str, Any] = {"response_class": Response, "responses": {200: {"content": {"image/jpeg": {}}}}}


def picture_routes(library: Library, *, read_only: bool) -> APIRouter:
    router = APIRouter(prefix="/pictures/{id}", tags=["pictures"])
    decodes = RequestQueue(2)

    def original_of(picture_id: str) -> Entry:
        for entry in library.entries(picture_id):
            if entry.path.is_file():
                return entry
        raise NotFound("the original is offline")

    @router.get("")
    def files(id: str) -> list[schema.Picture]:
        """The picture in each file that holds it."""
        return [
            schema.Picture(**schema.picture_fields(entry, hidden=read_only)) for entry in library.entries(id)
        ]

    @router.get("/thumbnail", **_JPEG)
    async def thumbnail(id: str) -> Response:
        """About 400 pixels a side."""
        # On the event loop itself: the look-up is quicker than handing it to a thread.
        return Response(library.thumbnail(id), media_type="image/jpeg", headers=_FOREVER)

    @router.get("/large", **_JPEG)
    async def large(id: str) -> Response:
        """About 3 megapixels, upright and in sRGB. Where the original is offline or hidden, the thumbnail."""

        def work() -> bytes:
            if not read_only:
                with suppress(NotFound, UnreadableFile):
                    return _large_jpeg(original_of(id))
            return library.thumbnail(id)

        return Response(await decodes.take(work), media_type="image/jpeg")

    @router.get("/original", response_class=FileResponse, responses={200: {"content": {"*/*": {}}}})
    def original(id: str) -> FileResponse:
        """The file itself, as a download. It takes `Range` requests, so a clip can be played from any point."""
        if read_only:
            raise HTTPException(403, "this server does not give out originals")
        path = original_of(id).path
        kind = mimetypes.guess_type(path.name)[0] or "application/octet-stream"
        return FileResponse(path, media_type=kind, filename=path.name.encode(errors="replace").decode())

    return router


def _large_jpeg(entry: Entry) -> bytes:
    if entry.time is None:
        return encode_jpeg(open_picture(entry.path, area=_LARGE_AREA, page=entry.page).image)
    return encode_jpeg(frame_at(str(entry.path), entry.time, area=_LARGE_AREA).image)
