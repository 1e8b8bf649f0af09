"""Searching, explaining a hit, and reading a drawing."""

from collections.abc import Callable
from typing import Any, TypeVar

import cv2
import numpy as np
from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from PIL import Image

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.ink.read import read_editable
from sketchfind.library.searching import Searching
from sketchfind.media.encoding import data_url, encoded
from sketchfind.search.hits import Hit
from sketchfind.serving.request_queue import RequestQueue
from sketchfind.web import schema
from sketchfind.web.browse_routes import browse_routes
from sketchfind.web.picture_schema import picture_fields, shown_path
from sketchfind.web.search_schema import (
    MAX_LIMIT,
    Explanation,
    ExplanationRequest,
    SearchRequest,
    SearchResponse,
    SketchRequest,
)

Result = TypeVar("Result")

_MOST_AREAS = 80  # along a side of an explanation
_PASSED_ON = {"text", "filter", "limit", "offset", "sort", "stack", "fold", "per_clip", "lenient", "listing"}
_BINARY_BODY = {
    "required": True,
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}


def search_routes(library: Searching) -> APIRouter:
    router = APIRouter(tags=["search"])
    router.include_router(browse_routes(library))
    # A search uses every core by itself, so more at once would only make each slower.
    searches, uploads = RequestQueue(1), RequestQueue(2)

    async def in_turn(
        request: SketchRequest, work: Callable[[dict[str, Any]], Result], client: str | None = None
    ) -> Result:
        """`work` with the request's pictures, among the searches.

        Files are decoded apart, so that a slow one holds up no search. They keep their turn until the work is
        done, so that few decoded pictures wait in memory.
        """
        if not request.has_files():
            return await searches.take(lambda: work(request.pictures()), client)
        async with uploads.turn(client):
            pictures = await run_in_threadpool(request.pictures)
            return await searches.take(lambda: work(pictures), client)

    @router.post("/search", responses={409: {"model": schema.Problem}})
    async def search(request: SearchRequest) -> SearchResponse:
        """Rank the pictures by a sketch, examples, words and filters, in any mix."""

        def answer(pictures: dict[str, Any]) -> SearchResponse:
            found = library.search(
                **pictures,
                **request.model_dump(include=_PASSED_ON),
                method=request.chosen_method(),
                stack_limit=min(request.stack_limit, MAX_LIMIT // request.limit),
                hold=True,
            )
            hits = [_hit_fields(hit, hidden=not library.view.paths) for hit in found]
            return SearchResponse.model_validate({"results": hits} | found.fields())

        return await in_turn(request, answer, request.client)

    @router.post("/pictures/{id}/explanation")
    async def explain(id: str, request: ExplanationRequest) -> Explanation:
        """Where the sketch fits this picture, and which areas match."""
        if request.sketch is None and request.sketch_file is None:
            raise InputError("an explanation needs a sketch")
        method = request.chosen_method()
        found = await in_turn(
            request, lambda pictures: library.explain(id, **pictures, method=method, box=request.box)
        )
        step = -(-len(found.match) // _MOST_AREAS)
        areas = found.match[step // 2 :: step, step // 2 :: step]
        return Explanation(
            lines=_mask_url(cv2.dilate(found.lines.view(np.uint8), np.ones((2, 2), np.uint8))),
            match=np.where(np.isnan(areas), None, areas.round(3)).tolist(),  # type: ignore[call-overload]
            parts=found.parts,
            beta=found.beta,
            edges=None if found.edges is None else _mask_url(found.edges),
            partitions=None if found.partitions is None else _mask_url(found.partitions),
            small_maps=found.small_maps and (_mask_url(found.small_maps[0]), _mask_url(found.small_maps[1])),
        )

    @router.post("/drawings", openapi_extra={"requestBody": _BINARY_BODY})
    async def read_drawing(request: Request) -> schema.ReadDrawing:
        """Turn the sketch file in the body (a picture, SVG, InkML or stroke JSON) into strokes."""
        body = await request.body()
        drawing, options = await uploads.take(lambda: read_editable(body))
        return schema.ReadDrawing(drawing=drawing, options=options)

    return router


def _hit_fields(hit: Hit, *, hidden: bool) -> dict[str, Any]:
    return picture_fields(hit, hidden=hidden) | {
        "copies": [shown_path(path, hidden=hidden) for path in hit.copies],
        "stack": [_hit_fields(member, hidden=hidden) for member in hit.stack],
    }


def _mask_url(mask: Array) -> str:
    """Black where the mask is set, and transparent elsewhere."""
    # With a palette, because browsers ignore the transparent value that Pillow writes for 1-bit grey.
    image = Image.fromarray((mask != 0).view(np.uint8))
    image.putpalette([0] * 6)
    return data_url(encoded(image, "PNG", transparency=0), "image/png")
