"""The application that each server starts from."""

import mimetypes
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from sketchfind.serving.access import Access
from sketchfind.serving.bodies import MAX_BODY_BYTES, BodyLimits
from sketchfind.serving.guard import Guard
from sketchfind.serving.problems import answer_errors

_SHARED_SCRIPTS = Path(__file__).parent / "page" / "shared"
# Whatever the environment or a host program has set up, no request is reported anywhere.
_NO_TELEMETRY = {"tracing": False, "metrics": False, "logs": False, "auto_configure": False}

mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say otherwise, and modules then fail


def guarded_app(
    access: Access,
    *,
    docs: bool,
    max_body_bytes: int = MAX_BODY_BYTES,
    hide_causes: bool = False,
    **settings: Any,
) -> FastAPI:
    """Behind the guard and the limits on bodies. Behind a proxy, the causes of failures are always hidden."""
    settings |= {"telemetry": _NO_TELEMETRY, "servers": [{"url": access.root_path or "/"}]}
    app = FastAPIOffline(redoc_url=None, **settings) if docs else FastAPI(openapi_url=None, **settings)
    app.add_middleware(BodyLimits, max_bytes=max_body_bytes)
    app.add_middleware(Guard, access=access)  # added last, so it comes first: no stranger's body is read
    answer_errors(app, hide_causes=hide_causes or bool(access.public_url))
    return app


def add_page(app: FastAPI, folder: Path) -> None:
    """Serve the page in this folder, and below it the scripts that all pages share."""
    app.frontend("/shared", directory=_SHARED_SCRIPTS, fallback=None)
    app.frontend("/", directory=folder, fallback=None)
