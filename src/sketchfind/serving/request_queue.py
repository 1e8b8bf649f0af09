"""Lets heavy requests take turns, and drops those that a newer one has made pointless."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

from fastapi.concurrency import run_in_threadpool

from sketchfind.serving.problems import Refusal, busy

Result = TypeVar("Result")

MAX_WAITING = 128
_LOOKS_FOR_ROOM = 20  # a hundredth of a second apart


class RequestQueue:
    """For use on the server's event loop. A request whose client has gone is cancelled, and so leaves the queue."""

    def __init__(self, at_once: int) -> None:
        self._slots = asyncio.Semaphore(at_once)
        self._newest: dict[str, object] = {}
        self._waiting = 0

    async def take(self, work: Callable[[], Result], client: str | None = None) -> Result:
        """Wait for a turn, and do the work in a thread."""
        async with self.turn(client):
            return await run_in_threadpool(work)

    @asynccontextmanager
    async def turn(self, client: str | None = None) -> AsyncIterator[None]:
        await self._find_room()
        ticket = object()
        if client:
            self._newest[client] = ticket
        self._waiting += 1
        try:
            async with self._slots:
                if client and self._newest.get(client) is not ticket:
                    raise Refusal(409, "superseded", "a newer request from this client replaced this one")
                yield
        finally:
            self._waiting -= 1
            if client and self._newest.get(client) is ticket:
                del self._newest[client]

    async def _find_room(self) -> None:
        """A burst of requests is read before the news that their clients have gone, which takes a few loop steps."""
        for _ in range(_LOOKS_FOR_ROOM):
            if self._waiting < MAX_WAITING:
                return
            await asyncio.sleep(0.01)
        raise busy("too many requests are waiting")
