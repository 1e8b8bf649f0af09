"""Checks who is asking before the application sees a request, and adds protective headers to every answer."""

import hashlib
import secrets
from pathlib import Path
from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sketchfind.serving.access import Access, is_direct
from sketchfind.serving.problems import answer_to

_PRIVATE_PAGE = Path(__file__).parent / "page" / "private.html"
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
_POLICY = "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'"
_INLINE = "; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",  # no other site can probe for thumbnails
    "Cache-Control": "no-cache",
}


def is_owner(request: Request) -> bool:
    """Whether the guard found the server's own secret in a request that came straight from this machine."""
    return bool(request.scope.get("sketchfind.owner"))


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access
        self._policy = f"{_POLICY}; frame-ancestors " + (access.embedder or "'none'")
        self._cookies = {
            secret: _cookie_name(secret) for secret in (access.secret, access.guest_secret) if secret
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                policy = self._policy + _INLINE * scope["path"].endswith("/docs")
                for name, value in (_HEADERS | {"Content-Security-Policy": policy}).items():
                    headers.setdefault(name, value)
            await send(message)

        answer = self._intercept(Request(scope)) or self._app
        return await answer(scope, receive, send_protected)

    def _intercept(self, request: Request) -> Response | None:
        access = self._access
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not access.accepts_host(host):
            return _refusal(403, "this server does not go by that name; behind a proxy, pass --public-url")
        if origin is not None and not access.accepts_origin(origin, host):
            return _refusal(403, "requests from other sites are refused")
        secret = self._secret_in(request)
        is_page = "/api/" not in request.scope["path"]
        if access.secret and not secret:
            if is_page:
                policy = {"Content-Security-Policy": self._policy + _INLINE}
                return HTMLResponse(_PRIVATE_PAGE.read_bytes(), 401, policy)
            return _refusal(401, "open the address that sketchfind printed, with its secret")
        if secret and is_page and {"secret", "ticket"} & request.query_params.keys():
            return self._into_cookie(request, secret)
        # A proxy on this machine need not show in any header, so behind one nobody is the owner.
        request.scope["sketchfind.owner"] = (
            secret == access.secret and not access.public_url and is_direct(request)
        )
        return None

    def _secret_in(self, request: Request) -> str | None:
        ticket = request.query_params.get("ticket")
        if ticket and request.client and is_direct(request):  # noqa: SIM102
            if self._access.tickets.redeem(ticket, request.client.port, request.scope["server"][1]):
                return self._access.secret
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        for secret, cookie in self._cookies.items():
            for offered in (request.cookies.get(cookie), bearer, request.query_params.get("secret")):
                if offered and secrets.compare_digest(offered.encode(errors="replace"), secret.encode()):
                    return secret
        return None

    def _into_cookie(self, request: Request, secret: str) -> Response:
        """So that the secret leaves the address bar, and comes along with every thumbnail and bookmark."""
        rest = request.url.remove_query_params(["secret", "ticket"]).query
        name = quote(request.scope["path"].rpartition("/")[2])
        answer = RedirectResponse(f"./{name}?{rest}".removesuffix("?"), 303)  # relative, for a proxy's sake
        answer.set_cookie(
            self._cookies[secret],
            secret,
            max_age=_COOKIE_SECONDS if secret == self._access.secret else None,
            path=None,  # the page's own folder, wherever a proxy puts it
            secure=request.url.scheme == "https",
            httponly=True,
            samesite="lax",
        )
        return answer


def _cookie_name(secret: str) -> str:
    """Browsers share cookies among ports, so two libraries need two names."""
    return f"sketchfind-{hashlib.sha256(secret.encode()).hexdigest()[:8]}"


def _refusal(status: int, detail: str) -> Response:
    return answer_to(HTTPException(status, detail))
