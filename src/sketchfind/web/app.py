"""The application behind `sketchfind serve`."""

from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI

from sketchfind.library import Library
from sketchfind.serving.access import Access
from sketchfind.serving.base import add_page, guarded_app
from sketchfind.web import schema
from sketchfind.web.background import Indexer
from sketchfind.web.inbox import Inbox
from sketchfind.web.library_routes import library_routes
from sketchfind.web.owner_routes import desktop_routes
from sketchfind.web.paper_routes import paper_routes
from sketchfind.web.picture_routes import picture_routes
from sketchfind.web.policy import Policy, Publication
from sketchfind.web.search_routes import search_routes
from sketchfind.web.selection_routes import archive_routes, shortlist_routes
from sketchfind.web.status_routes import Collection, status_routes

PAGE = Path(__file__).with_name("page")


def create_app(
    library: Library,
    *,
    access: Access | None = None,
    read_only: Publication | bool = False,
    collection: Collection | None = None,
    indexer: Indexer | None = None,
    inbox: Inbox | None = None,
    has_owner: bool = True,
    quit: Callable[[], object] = lambda: None,
) -> FastAPI:
    """The page and the API. The indexer and the inbox run while it does.

    `read_only` hides paths and originals; a `Publication` says what else is shown. Without `has_owner`, nobody
    can change the library or ask the server to `quit`.
    """
    access = access or Access()
    publication = Publication() if read_only is True else read_only or None
    policy = Policy(publication, has_owner)
    # Every route that a read-only server answers gets this view, and so cannot reach anything else.
    shown = publication.view_of(library) if publication else library

    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        with ExitStack() as running:
            for worker in (indexer, inbox):
                if worker:
                    worker.start()
                    running.callback(worker.stop)
            yield

    app = guarded_app(
        access,
        docs=True,
        hide_causes=bool(publication),
        title="sketchfind",
        version=version("sketchfind"),
        lifespan=lifespan,
    )
    for router in (
        picture_routes(shown, policy),  # first, since most requests are for thumbnails
        search_routes(shown),
        status_routes(shown, policy, collection or Collection(), indexer, inbox),
        paper_routes(inbox),
        shortlist_routes(library, policy),
        archive_routes(library, policy),
        library_routes(library, policy, indexer),
        desktop_routes(library, policy, access, quit),
    ):
        app.include_router(
            router,
            prefix="/api",
            responses={"4XX": {"model": schema.Problem}, 503: {"model": schema.Problem}},
        )
    add_page(app, PAGE)
    return app
