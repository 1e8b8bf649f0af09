"""Drawing on paper: the sheet to print, and the inbox that a scanner or pen writes to."""

import tempfile
from functools import cache
from pathlib import Path

from fastapi import APIRouter, Response

from sketchfind.errors import NotFound
from sketchfind.ink.sheet import write_sheet
from sketchfind.ink.sheet_layout import Paper, Shape
from sketchfind.serving.request_queue import RequestQueue
from sketchfind.web import schema
from sketchfind.web.inbox import Inbox


def paper_routes(inbox: Inbox | None) -> APIRouter:
    router = APIRouter(tags=["state"])
    renderings = RequestQueue(1)

    @router.get("/inbox")
    def latest_in_inbox() -> schema.InboxItem:
        """The drawing that was dropped into the inbox last."""
        if not (item := inbox.take() if inbox else None):
            raise NotFound("nothing has come into the inbox")
        return item

    @router.get("/sheet", response_class=Response, responses={200: {"content": {"application/pdf": {}}}})
    async def sheet(paper: Paper = "a4", shape: Shape = "landscape") -> Response:
        """A sheet to print and draw on."""
        pdf = await renderings.take(lambda: _sheet_pdf(paper, shape))
        headers = {"Content-Disposition": 'attachment; filename="sketchfind-sheet.pdf"'}
        return Response(pdf, media_type="application/pdf", headers=headers)

    return router


@cache
def _sheet_pdf(paper: Paper, shape: Shape) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        write_sheet(path := Path(folder) / "sheet.pdf", paper=paper, shape=shape)
        return path.read_bytes()
