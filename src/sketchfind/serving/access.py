"""Where a server listens, and which requests it accepts."""

import ipaddress
import re
import socket
from contextlib import suppress
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

import ifaddr
from starlette.requests import Request

from sketchfind.errors import InputError
from sketchfind.serving.tickets import Tickets

LOOPBACK = "127.0.0.1"
_OWN_NAMES = ("localhost", LOOPBACK, "::1")
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip")
_SITE = re.compile(r"https?://[a-z0-9.-]+(:[0-9]+)?/?", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Access:
    lan: bool = False
    """Listen on every interface."""
    public_url: str | None = None
    """The address at which a proxy offers this server."""
    secret: str | None = field(default=None, repr=False)
    """Nothing is served without it. With None, whoever reaches the server is let in."""
    guest_secret: str | None = field(default=None, repr=False)
    """For other devices, in place of `secret`. It never makes its holder the owner."""
    embedder: str | None = None
    """The one site that may show the page in a frame."""
    tickets: Tickets = field(default_factory=Tickets, repr=False)

    def __post_init__(self) -> None:
        if self.public_url is not None and not _is_web_address(self.public_url):
            raise InputError(
                f"the public URL must be like https://example.org/pictures, not {self.public_url!r}"
            )
        if self.lan and not self.secret:
            raise InputError("--lan needs a secret: without one, everybody on the network could look")
        if self.embedder is not None and not _SITE.fullmatch(self.embedder):
            raise InputError(
                f"the site that embeds the page must be like https://example.org, not {self.embedder!r}"
            )
        if self.embedder and self.secret:  # browsers send no cookie from another site's frame
            raise InputError(
                "only a page without a secret can be embedded: pass --read-only and --public-url"
            )

    def with_kept(self, secret: str) -> "Access":
        """The secret so far is left to other devices, whose links travel in plain HTTP and end with this run."""
        return replace(self, secret=secret, guest_secret=self.secret if self.lan else None)

    @property
    def interface(self) -> str:
        return "0.0.0.0" if self.lan else LOOPBACK

    @property
    def root_path(self) -> str:
        return urlsplit(self.public_url or "").path.rstrip("/")

    def accepts_host(self, host: str) -> bool:
        """Any other name could be an attacker's, pointed at this machine."""
        name = _name_in(host)
        if name in _OWN_NAMES or (self.public_url and name == urlsplit(self.public_url).hostname):
            return True
        own = socket.gethostname().lower()
        with suppress(ValueError):
            return self.lan and (name in (own, f"{own}.local") or bool(ipaddress.ip_address(name)))
        return False

    def accepts_origin(self, origin: str, host: str) -> bool:
        public = urlsplit(self.public_url or "")
        public_origin = f"{public.scheme}://{public.netloc}".lower().removesuffix(":443")
        return origin == f"http://{host}" or (self.public_url is not None and origin == public_origin)

    def local_url(self, port: int) -> str:
        return with_secret(f"http://{LOOPBACK}:{port}/", self.secret)

    def shared_urls(self, port: int) -> list[str]:
        """The addresses for other devices, the likeliest first."""
        secret = self.guest_secret or self.secret
        if self.public_url:
            return [with_secret(self.public_url.rstrip("/") + "/", secret)]
        found = [each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips] if self.lan else []
        usable = [ip for ip in found if isinstance(ip, str) and not ip.startswith(("127.", "169.254."))]
        # Home networks are 192.168, and 172 is most often a container bridge.
        usable.sort(key=lambda ip: (not ip.startswith("192.168."), ip.startswith("172.")))
        return [with_secret(f"http://{ip}:{port}/", secret) for ip in usable]


def with_secret(url: str, secret: str | None) -> str:
    return f"{url}?secret={secret}" if secret else url


def is_direct(request: Request) -> bool:
    """From this machine, with no sign of a proxy, and not on behalf of another site's page."""
    headers = request.headers
    host = headers.get("host", "")
    own_page = f"http://{host}/"
    return (
        request.client is not None
        and request.client.host == LOOPBACK
        and _name_in(host) in _OWN_NAMES
        and not any(name.startswith(_PROXY_HEADERS) for name in headers)
        and headers.get("referer", own_page).startswith(own_page)
        and headers.get("sec-fetch-site", "none") in ("none", "same-origin")
    )


def _name_in(host: str) -> str:
    with suppress(ValueError):
        return urlsplit(f"//{host}").hostname or ""
    return ""


def _is_web_address(url: str) -> bool:
    with suppress(ValueError):
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    return False
