"""Serves indexed pictures, by id alone."""

import io
import math
import mimetypes
import os
from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from PIL import Image

from sketchfind.errors import NotFound, UnreadableFile
from sketchfind.library.searching import Searching
from sketchfind.media.pictures import open_picture
from sketchfind.media.thumbnails import encode_jpeg
from sketchfind.media.video import frame_at
from sketchfind.query.crops import Box, checked_box
from sketchfind.serving.request_queue import RequestQueue
from sketchfind.store.lookup import Entry
from sketchfind.web.picture_schema import Picture, picture_fields, shown_path
from sketchfind.web.policy import Permissions, Policy

_LARGE_AREA = 3_000_000
_MOST_ZOOMED_AREA = 24_000_000  # leaves 700 pixels to a part an eighth of a page wide
_HUGE_AREA = 30_000_000  # decoding may take half a gigabyte, so these take turns
# An id is made from the content, so its thumbnail changes only when a later release reads the file better.
_FOR_A_DAY = {"Cache-Control": "private, max-age=86400, immutable"}
_JPEG: dict[str, Any] = {"response_class": Response, "responses": {200: {"content": {"image/jpeg": {}}}}}
_ANY_FILE: dict[str, Any] = {"response_class": FileResponse, "responses": {200: {"content": {"*/*": {}}}}}
_WrittenBox = Annotated[
    str | None, Query(description="Only this part: `left,top,right,bottom`, each from 0 to 1.")
]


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

    async def stored_jpeg(picture_id: str, box: Box | None, may: Permissions) -> bytes:
        if box is None:  # on the event loop itself: the look-up is quicker than handing it to a thread
            return library.thumbnail(picture_id)
        if may.large:
            return await run_in_threadpool(library.thumbnail, picture_id, box)
        # The parts' own thumbnails together would make a large view.
        whole = Image.open(io.BytesIO(library.thumbnail(picture_id)))
        return await run_in_threadpool(_jpeg_of, whole, box)

    @router.get("/thumbnail", **_JPEG)
    async def thumbnail(id: str, request: Request, box: _WrittenBox = None) -> Response:
        """About 400 pixels a side."""
        jpeg = await stored_jpeg(id, checked_box(box) if box else None, policy.permissions(request))
        return Response(jpeg, media_type="image/jpeg", headers=_FOR_A_DAY)

    @router.get("/large", **_JPEG)
    async def large(id: str, request: Request, box: _WrittenBox = None) -> Response:
        """Up to 3 megapixels, upright and in sRGB. Where the original is offline or hidden, the thumbnail."""
        part, may = checked_box(box) if box else None, policy.permissions(request)
        # Who may not have the original must not be able to piece it together from boxes.
        area = _zoomed_area(part) if part and may.originals else _LARGE_AREA
        if may.large:
            with suppress(Offline, UnreadableFile):
                entry = await run_in_threadpool(original_of, library, id)
                is_huge = area > _LARGE_AREA or entry.width * entry.height > _HUGE_AREA
                jpeg = await (huge_decodes if is_huge else decodes).take(
                    lambda: _jpeg_of(_decoded(entry, area), part)
                )
                return Response(jpeg, media_type="image/jpeg")
        return Response(await stored_jpeg(id, part, may), media_type="image/jpeg")

    @router.head("/original", dependencies=with_originals, include_in_schema=False)
    @router.get("/original", dependencies=with_originals, **_ANY_FILE)
    def original(id: str) -> FileResponse:
        """The file itself, as a download. It takes `Range` requests, so a clip can be played from any point."""
        path = original_of(library, id).path
        kind = mimetypes.guess_type(path.name)[0] or "application/octet-stream"
        return FileResponse(path, media_type=kind, filename=path.name.encode(errors="replace").decode())

    return router


def _zoomed_area(box: Box) -> int:
    """The size of the whole at which the box makes a large view."""
    left, top, right, bottom = box
    return round(_LARGE_AREA / max((right - left) * (bottom - top), _LARGE_AREA / _MOST_ZOOMED_AREA))


def _decoded(entry: Entry, area: int) -> Image.Image:
    if entry.time is None:
        return open_picture(entry.path, area=area, page=entry.page).image
    return frame_at(str(entry.path), entry.time, area=area).image


def _jpeg_of(image: Image.Image, box: Box | None) -> bytes:
    if box:
        left, top, right, bottom = (edge * side for edge, side in zip(box, image.size * 2, strict=True))
        left, top = math.floor(left), math.floor(top)
        image = image.crop((left, top, max(left + 1, round(right)), max(top + 1, round(bottom))))
    return encode_jpeg(image)
