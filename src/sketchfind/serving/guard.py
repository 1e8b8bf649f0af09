"""Checks every request before the application sees it, and adds protective headers to every answer."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sketchfind.serving.access import Access

MAX_BODY_BYTES = 64 * 2**20

_POLICY = "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'"
_DOCS_POLICY = f"{_POLICY}; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",  # no other site can probe for thumbnails
    "Cache-Control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp, access: Access, max_body_bytes: int = MAX_BODY_BYTES) -> None:
        self._app = app
        self._access = access
        self._max_body_bytes = max_body_bytes
        self._too_large = f"a request may have at most {max_body_bytes / 2**20:g} MiB"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self._max_body_bytes:
                raise HTTPException(413, self._too_large)
            return message

        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                policy = _DOCS_POLICY if scope["path"].endswith("/docs") else _POLICY
                for name, value in (_HEADERS | {"Content-Security-Policy": policy}).items():
                    headers.setdefault(name, value)
            await send(message)

        answer = self._intercept(Request(scope)) or self._app
        return await answer(scope, receive_within_limit, send_protected)

    def _intercept(self, request: Request) -> Response | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self._access.accepts_host(host):
            return _refusal(403, "this server does not go by that name; behind a proxy, pass --public-url")
        if origin is not None and not self._access.accepts_origin(origin, host):
            return _refusal(403, "requests from other sites are refused")
        if self._access.lan and (answer := self._ask_for_secret(request)):
            return answer
        length = request.headers.get("content-length", "")
        if length.isdecimal() and int(length) > self._max_body_bytes:
            return _refusal(413, self._too_large)
        return None

    def _ask_for_secret(self, request: Request) -> Response | None:
        _, port = request.scope.get("server") or ("", 0)
        cookie = f"sketchfind-{port}"  # browsers share cookies among ports
        if self._is_secret(request.query_params.get("secret")):
            # Into a cookie, so that it leaves the address bar and comes along with every thumbnail.
            answer = RedirectResponse("./", 303)
            answer.set_cookie(cookie, self._access.secret, httponly=True, samesite="lax")
            return answer
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self._is_secret(request.cookies.get(cookie)) or self._is_secret(bearer):
            return None
        return _refusal(401, "open the address that sketchfind printed, with its secret")

    def _is_secret(self, offered: str | None) -> bool:
        return secrets.compare_digest((offered or "").encode(errors="replace"), self._access.secret.encode())


def _refusal(status: int, detail: str) -> Response:
    return JSONResponse({"detail": detail}, status)
