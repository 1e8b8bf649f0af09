"""What only the owner may do, at the server's own machine."""

from collections.abc import Callable

from fastapi import APIRouter
from pydantic import BaseModel, Field

from sketchfind.library import Library
from sketchfind.serving.access import Access
from sketchfind.web import desktop
from sketchfind.web.picture_routes import original_of
from sketchfind.web.policy import OWNER_ONLY, Policy
from sketchfind.web.schema import Done, Strict


class Reveal(Strict):
    path: str | None = Field(None, description="Which of several identical copies.")


class Ticket(BaseModel):
    ticket: str


def desktop_routes(library: Library, policy: Policy, access: Access, quit: Callable[[], object]) -> APIRouter:
    router = APIRouter(tags=["owner"], dependencies=policy.requires("manage", OWNER_ONLY))

    @router.post("/pictures/{id}/reveal", dependencies=policy.requires("reveal", "the server has no screen"))
    def reveal(id: str, which: Reveal | None = None) -> Done:
        """Show the picture's file in the file manager."""
        desktop.reveal(original_of(library, id, preferred=which.path if which else None).path)
        return Done()

    @router.post("/tickets")
    async def issue_ticket() -> Ticket:
        """A stand-in for the secret that opens the page once, as `/?ticket=...`."""
        return Ticket(ticket=access.tickets.issue())

    @router.post("/quit")
    async def quit_server() -> Done:
        """Stop the server, as Ctrl-C does."""
        quit()
        return Done()

    return router
