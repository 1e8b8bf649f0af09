"""The application that each server starts from."""

import mimetypes
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi_offline import FastAPIOffline

from sketchfind.errors import InputError, NotFound, SketchfindError
from sketchfind.serving.access import Access
from sketchfind.serving.guard import MAX_BODY_BYTES, Guard

_SHARED_SCRIPTS = Path(__file__).parent / "page" / "shared"
# Whatever the environment or a host program has set up, no request is reported anywhere.
_NO_TELEMETRY = {"tracing": False, "metrics": False, "logs": False, "auto_configure": False}

mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say otherwise, and modules then fail


def guarded_app(
    access: Access, *, docs: bool, max_body_bytes: int = MAX_BODY_BYTES, **settings: Any
) -> FastAPI:
    """Behind the guard, with every error answered as `{"detail": one line}`."""
    settings |= {"telemetry": _NO_TELEMETRY, "servers": [{"url": access.root_path or "/"}]}
    app = FastAPIOffline(redoc_url=None, **settings) if docs else FastAPI(openapi_url=None, **settings)
    app.add_middleware(Guard, access=access, max_body_bytes=max_body_bytes)

    @app.exception_handler(SketchfindError)
    async def refuse(_request: Request, error: SketchfindError) -> JSONResponse:
        status = 404 if isinstance(error, NotFound) else 400 if isinstance(error, InputError) else 503
        # Failures of the index or the model name folders on this machine, which a visitor must not learn.
        private = status == 503 and access.public_url
        return _problem(
            status, "the index is not available" if private else str(error), getattr(error, "position", None)
        )

    @app.exception_handler(RequestValidationError)
    async def reject(_request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        place = ".".join(str(part) for part in first["loc"][1:] if not str(part).startswith("tagged-union"))
        return _problem(422, f"{place or 'the request'}: {first['msg']}")

    return app


def add_page(app: FastAPI, folder: Path) -> None:
    """Serve the page in this folder, and below it the scripts that all pages share."""
    app.frontend("/shared", directory=_SHARED_SCRIPTS, fallback=None)
    app.frontend("/", directory=folder, fallback=None)


def _problem(status: int, detail: str, position: int | None = None) -> JSONResponse:
    return JSONResponse({"detail": detail.encode(errors="replace").decode(), "position": position}, status)
