"""Lets heavy requests take turns, and drops those that a newer one has made pointless."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from fastapi import HTTPException
from fastapi.concurrency import run_in_threadpool

Result = TypeVar("Result")

MAX_WAITING = 128


class RequestQueue:
    """For use on the server's event loop."""

    def __init__(self, at_once: int) -> None:
        self._slots = asyncio.Semaphore(at_once)
        self._newest: dict[str, object] = {}
        self._waiting = 0

    async def take(self, work: Callable[[], Result], client: str | None = None) -> Result:
        if self._waiting >= MAX_WAITING:
            raise HTTPException(429, "too many requests are waiting", {"Retry-After": "1"})
        ticket = object()
        if client:
            self._newest[client] = ticket
        self._waiting += 1
        try:
            async with self._slots:
                if client and self._newest.get(client) is not ticket:
                    raise HTTPException(409, "a newer request from this client replaced this one")
                return await run_in_threadpool(work)
        finally:
            self._waiting -= 1
            if client and self._newest.get(client) is ticket:
                del self._newest[client]
