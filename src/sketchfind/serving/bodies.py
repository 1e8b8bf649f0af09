"""Reads requests' bodies within one memory budget, and drops the requests of clients that have gone."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import anyio
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sketchfind.serving.problems import answer_to, busy

MAX_BODY_BYTES = 64 * 2**20
BUDGET_BYTES = 512 * 2**20
"""For all requests together: one of the largest, and the small ones that come meanwhile."""
SILENCE_SECONDS = 30

_SHARE = 0.75  # of what the others leave, at most, so that large requests cannot shut out small ones
# Bytes of memory. A body is held as bytes, as text, as a JSON string, and twice more while Base64 is decoded.
_BYTE_COST = 5
# JSON grows far more than that: each value becomes an object, and each key may become a validation error.
_JSON_COSTS = {b",": 80, b"[": 80, b"{": 80, b":": 1000}
# One emoji, written out or escaped, makes Python take four bytes for every character of the text around it.
_WIDE_SIGNS = (b"\xf0", b"\xf1", b"\xf2", b"\xf3", b"\xf4", b"\\ud", b"\\uD")
_WIDE_BYTE_COST = 8


class BodyLimits:
    """Middleware. A request's memory is claimed as its body arrives, and held until it has been answered."""

    def __init__(self, app: ASGIApp, max_bytes: int = MAX_BODY_BYTES) -> None:
        self._app = app
        self._max_bytes = max_bytes
        self._claimed = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        try:
            with self._claim() as grow:
                body = await self._read(Headers(scope=scope), receive, grow)
                await self._run_while_connected(scope, body, receive, send)
        except HTTPException as refusal:
            await answer_to(refusal)(scope, receive, send)
        except ClientDisconnect:
            pass

    @contextmanager
    def _claim(self) -> Iterator[Callable[[int], None]]:
        own = 0

        def grow(cost: int) -> None:
            nonlocal own
            own += cost
            self._claimed += cost
            if own > _SHARE * BUDGET_BYTES:
                raise HTTPException(413, "the request would take too much memory to read")
            if own > _SHARE * (BUDGET_BYTES - (self._claimed - own)):
                raise busy("the server is busy with other large requests")

        try:
            yield grow
        finally:
            self._claimed -= own

    async def _read(self, headers: Headers, receive: Receive, grow: Callable[[int], None]) -> bytes:
        announced = headers.get("content-length", "")
        self._check_size(int(announced) if announced.isdecimal() else 0)
        costs = _JSON_COSTS if "json" in headers.get("content-type", "").lower() else {}
        body = bytearray()
        while True:
            try:
                async with asyncio.timeout(SILENCE_SECONDS):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, "the upload has stalled", {"Connection": "close"}) from None
            if message["type"] == "http.disconnect":
                raise ClientDisconnect
            if chunk := message.get("body"):
                self._check_size(len(body) + len(chunk))
                grow(_BYTE_COST * len(chunk) + sum(cost * chunk.count(sign) for sign, cost in costs.items()))
                body += chunk
            if not message.get("more_body"):
                break
        if costs and any(sign in body for sign in _WIDE_SIGNS):
            grow(_WIDE_BYTE_COST * len(body))
        return bytes(body)

    def _check_size(self, size: int) -> None:
        if size > self._max_bytes:
            raise HTTPException(413, f"a request may have at most {self._max_bytes / 2**20:g} MiB")

    async def _run_while_connected(self, scope: Scope, body: bytes, receive: Receive, send: Send) -> None:
        """Cancelling ends a wait in a queue or a download. Work that has begun in a thread is awaited."""
        unread: asyncio.Queue[Message] = asyncio.Queue()
        unread.put_nowait({"type": "http.request", "body": body})

        async def cancel_at_disconnect() -> None:
            await receive()  # after the body, the only message there is
            request.cancel()

        with anyio.CancelScope() as request:
            watcher = asyncio.create_task(cancel_at_disconnect())
            try:
                await self._app(scope, unread.get, send)
            finally:
                watcher.cancel()
