"""What `serve` keeps in the index: its secret, and the port at which it is running."""

import http.client
import json
import os
import secrets
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from sketchfind.errors import SketchfindError

FOLDER = "server"
_ANSWER_SECONDS = 300  # a first start compiles its kernels before it answers


def new_secret() -> str:
    return secrets.token_urlsafe(16)


def kept_secret(index: Path, *, renew: bool = False) -> str:
    """Made at the first start. Raises `OSError` if it cannot be kept."""
    file = index / FOLDER / "secret"
    with suppress(FileNotFoundError):
        if not renew and (secret := file.read_text("ascii", "ignore").strip()):
            return secret
    file.parent.mkdir(mode=0o700, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=file.parent)  # readable by its owner alone
    with os.fdopen(descriptor, "w") as stream:
        stream.write(secret := new_secret())
    Path(draft).replace(file)
    return secret


@contextmanager
def registered(index: Path, port: int, settings: Sequence[object]) -> Iterator[None]:
    """Let a second start find this server. The lock ends with the process, so a killed server is never found."""
    with ExitStack() as stack:
        with suppress(OSError):  # a read-only index
            stack.enter_context(FileLock(index / FOLDER / f"{port}-{_digest(settings)}.lock", timeout=1))
        yield


@dataclass(frozen=True)
class Running:
    """The owner's server for an index, in another process."""

    port: int
    secret: str = field(repr=False)

    def post(self, route: str, body: object = None) -> Any:
        headers = {"Authorization": f"Bearer {self.secret}", "Content-Type": "application/json"}
        # Not urllib, which would hand the secret to a proxy named in the environment.
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, _ANSWER_SECONDS)) as connection:
            try:
                connection.request("POST", f"/api/{route}", json.dumps(body), headers)
                response = connection.getresponse()
                answer = json.load(response)
            except (OSError, ValueError, http.client.HTTPException):
                raise SketchfindError(
                    f"the sketchfind at port {self.port} does not answer: try again"
                ) from None
        if response.status != 200:
            raise SketchfindError(answer["detail"])
        return answer


def find_running(index: Path, settings: Sequence[object] = ()) -> Running | None:
    """One that was started with these settings. If none of them is set, any will do."""
    for file in sorted((index / FOLDER).glob(f"[0-9]*-{_digest(settings) if any(settings) else '*'}.lock")):
        with suppress(OSError):
            try:
                with FileLock(file, timeout=0):
                    file.unlink()  # its server has ended
            except Timeout:
                return Running(int(file.name.partition("-")[0]), kept_secret(index))
    return None


def _digest(settings: Sequence[object]) -> str:
    return f"{zlib.crc32(ascii(settings).encode()):08x}"
