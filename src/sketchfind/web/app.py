"""The application behind `sketchfind serve`."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import APIRouter, FastAPI, Response

from sketchfind.errors import NotFound
from sketchfind.ink.sheet import write_sheet
from sketchfind.ink.sheet_layout import Paper, Shape
from sketchfind.library import Library
from sketchfind.serving.access import Access
from sketchfind.serving.base import add_page, guarded_app
from sketchfind.web import schema
from sketchfind.web.background import Indexer
from sketchfind.web.inbox import Inbox
from sketchfind.web.picture_routes import picture_routes
from sketchfind.web.search_routes import search_routes

PAGE = Path(__file__).with_name("page")


def create_app(
    library: Library,
    *,
    access: Access | None = None,
    read_only: bool = False,
    indexer: Indexer | None = None,
    inbox: Inbox | None = None,
) -> FastAPI:
    """The page and the API. `read_only` hides paths and originals. The indexer and inbox run while it does."""

    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        with ExitStack() as running:
            for worker in (indexer, inbox):
                if worker:
                    worker.start()
                    running.callback(worker.stop)
            yield

    app = guarded_app(
        access or Access(), docs=True, title="sketchfind", version=version("sketchfind"), lifespan=lifespan
    )
    for router in (
        search_routes(library, read_only=read_only),
        picture_routes(library, read_only=read_only),
        _state_routes(library, read_only, indexer, inbox),
    ):
        app.include_router(
            router,
            prefix="/api",
            responses={"4XX": {"model": schema.Problem}, 503: {"model": schema.Problem}},
        )
    add_page(app, PAGE)
    return app


def _state_routes(
    library: Library, read_only: bool, indexer: Indexer | None, inbox: Inbox | None
) -> APIRouter:
    router = APIRouter(tags=["state"])

    @router.get("/status")
    def status() -> schema.Status:
        """The library's size, and what indexing is doing."""
        progress = indexer.progress if indexer else None
        info = library.info()
        return schema.Status(
            revision=info.revision,
            pictures=info.pictures,
            learned=info.learned,
            skipped=0 if read_only else len(info.skipped),
            offline_roots=sum(root.offline for root in info.roots),
            progress=progress,
            warnings=indexer.warnings if indexer and not read_only else [],
            read_only=read_only,
            inbox=(inbox.latest.number if inbox.latest else 0) if inbox else None,
        )

    @router.get("/skipped")
    def skipped() -> list[schema.SkippedFile]:
        """The files that could not be indexed. A read-only server lists none."""
        found = [] if read_only else library.info().skipped
        return [
            schema.SkippedFile(path=schema.shown_path(each.path, hidden=False), reason=each.reason)
            for each in found
        ]

    @router.get("/inbox")
    def latest_in_inbox() -> schema.InboxItem:
        """The drawing that was dropped into the inbox last."""
        if not (inbox and inbox.latest):
            raise NotFound("nothing has come into the inbox")
        return inbox.latest

    @router.get("/sheet", response_class=Response, responses={200: {"content": {"application/pdf": {}}}})
    def sheet(paper: Paper = "a4", shape: Shape = "landscape") -> Response:
        """A sheet to print and draw on."""
        with tempfile.TemporaryDirectory() as folder:
            write_sheet(path := Path(folder) / "sheet.pdf", paper=paper, shape=shape)
            headers = {"Content-Disposition": 'attachment; filename="sketchfind-sheet.pdf"'}
            return Response(path.read_bytes(), media_type="application/pdf", headers=headers)

    return router
