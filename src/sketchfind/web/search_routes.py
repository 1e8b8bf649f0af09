"""Searching, explaining a hit, and reading a drawing."""

from typing import Annotated

import cv2
import numpy as np
from fastapi import APIRouter, Query, Request
from PIL import Image

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.ink.read import read_editable
from sketchfind.library import Library
from sketchfind.media.encoding import data_url, encoded
from sketchfind.methods.registry import all_methods
from sketchfind.serving.request_queue import RequestQueue
from sketchfind.web import schema
from sketchfind.web.search_schema import (
    Explanation,
    MethodInfo,
    SearchRequest,
    SearchResponse,
    SketchRequest,
    TagCount,
)

_MOST_AREAS = 80  # along a side of an explanation
_BINARY_BODY = {
    "required": True,
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}


def search_routes(library: Library, *, read_only: bool) -> APIRouter:
    router = APIRouter(tags=["search"])
    # A search uses every core by itself, so more at once would only make each slower.
    searches, uploads = RequestQueue(1), RequestQueue(2)

    @router.post("/search", responses={409: {"model": schema.Problem}})
    async def search(request: SearchRequest) -> SearchResponse:
        """Rank the pictures by a sketch, an example, words and a filter, in any mix."""

        def work() -> SearchResponse:
            found = library.search(
                request.sketch_source(),
                like=request.example_source(),
                method=request.chosen_method(),
                search_paths=not read_only,
                text=request.text,
                filter=request.filter,
                limit=request.limit,
                offset=request.offset,
                fold=request.fold,
                per_clip=request.per_clip,
            )
            hits = [
                schema.picture_fields(hit, hidden=read_only)
                | {"copies": [schema.shown_path(path, hidden=read_only) for path in hit.copies]}
                for hit in found
            ]
            return SearchResponse.model_validate({"results": hits} | vars(found))

        return await searches.take(work, request.client)

    @router.post("/pictures/{id}/explanation")
    async def explain(id: str, request: SketchRequest) -> Explanation:
        """Where the sketch fits this picture, and which areas match."""
        if (sketch := request.sketch_source()) is None:
            raise InputError("an explanation needs a sketch")
        found = await searches.take(lambda: library.explain(id, sketch, method=request.chosen_method()))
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

    @router.get("/methods")
    def methods() -> list[MethodInfo]:
        """Every method with its options."""
        return [MethodInfo.of(method) for method in all_methods().values()]

    @router.get("/tags")
    def tags(
        start: Annotated[str, Query(max_length=200)] = "", limit: Annotated[int, Query(ge=1, le=100)] = 10
    ) -> list[TagCount]:
        """The most used tags that begin so."""
        return [TagCount(tag=tag, files=files) for tag, files in library.complete_tag(start, limit)]

    return router


def _mask_url(mask: Array) -> str:
    """Black where the mask is set, and transparent elsewhere."""
    # With a palette, because browsers ignore the transparent value that Pillow writes for 1-bit grey.
    image = Image.fromarray((mask != 0).view(np.uint8))
    image.putpalette([0] * 6)
    return data_url(encoded(image, "PNG", transparency=0), "image/png")
