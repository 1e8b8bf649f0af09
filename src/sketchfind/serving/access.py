"""Where a server listens, and which requests it accepts."""

import ipaddress
import secrets
import socket
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import ifaddr

from sketchfind.errors import InputError

_LOOPBACK = "127.0.0.1"
_OWN_NAMES = ("localhost", _LOOPBACK, "::1")


@dataclass(frozen=True)
class Access:
    lan: bool = False
    """Listen on every interface, and serve nothing without `secret`."""
    public_url: str | None = None
    """The address at which a proxy offers this server."""
    secret: str = field(default_factory=lambda: secrets.token_urlsafe(16), repr=False)

    def __post_init__(self) -> None:
        with suppress(ValueError):
            parts = urlsplit(self.public_url or "")
            if self.public_url is None or (
                parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
            ):
                return
        raise InputError(f"the public URL must be like https://example.org/pictures, not {self.public_url!r}")

    @property
    def interface(self) -> str:
        return "0.0.0.0" if self.lan else _LOOPBACK

    @property
    def root_path(self) -> str:
        return urlsplit(self.public_url or "").path.rstrip("/")

    def accepts_host(self, host: str) -> bool:
        """Any other name could be an attacker's, pointed at this machine."""
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            if name in _OWN_NAMES or (self.public_url and name == urlsplit(self.public_url).hostname):
                return True
            own = socket.gethostname().lower()
            return self.lan and (name in (own, f"{own}.local") or bool(ipaddress.ip_address(name)))
        return False

    def accepts_origin(self, origin: str, host: str) -> bool:
        public = urlsplit(self.public_url or "")
        public_origin = f"{public.scheme}://{public.netloc}".lower().removesuffix(":443")
        return origin == f"http://{host}" or (self.public_url is not None and origin == public_origin)

    def local_url(self, port: int) -> str:
        return self._with_secret(f"http://{_LOOPBACK}:{port}/")

    def shared_urls(self, port: int) -> list[str]:
        """The addresses for other devices, the likeliest first."""
        if self.public_url:
            return [self._with_secret(self.public_url.rstrip("/") + "/")]
        found = [each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips] if self.lan else []
        usable = [ip for ip in found if isinstance(ip, str) and not ip.startswith(("127.", "169.254."))]
        # Home networks are 192.168, and 172 is most often a container bridge.
        usable.sort(key=lambda ip: (not ip.startswith("192.168."), ip.startswith("172.")))
        return [self._with_secret(f"http://{ip}:{port}/") for ip in usable]

    def _with_secret(self, url: str) -> str:
        return f"{url}?secret={self.secret}" if self.lan else url
