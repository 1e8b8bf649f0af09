"""Answers every error as `{"detail": one line, "kind": a name for programs}`."""

import json
import logging
import re
from collections.abc import Mapping
from functools import lru_cache
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from sketchfind.errors import ClusterUnavailable, InputError, ModelUnavailable, NotFound, SketchfindError
from sketchfind.validation import plain_message

_KINDS = {400: "invalid_request", 401: "secret_needed", 413: "too_large", 429: "busy"}


class Refusal(HTTPException):
    """An HTTP error with a kind of its own. A plain `HTTPException` gets the kind of its status."""

    def __init__(self, status: int, kind: str, detail: str) -> None:
        super().__init__(status, detail)
        self.kind = kind


def busy(detail: str) -> HTTPException:
    return HTTPException(429, detail, {"Retry-After": "1"})


def answer_to(error: HTTPException) -> Response:
    status = error.status_code
    usual = _KINDS.get(status) or HTTPStatus(status).name.lower()
    return _problem(status, getattr(error, "kind", usual), error.detail, headers=error.headers)


def answer_errors(app: FastAPI, *, hide_causes: bool) -> None:
    """With `hide_causes`, the server's own failures, which name its folders, go to the log alone."""

    @app.exception_handler(HTTPException)
    async def refuse(_request: Request, error: HTTPException) -> Response:
        return answer_to(error)

    @app.exception_handler(RequestValidationError)
    async def reject(_request: Request, error: RequestValidationError) -> Response:
        # A field that may take several forms fails once for each. The form that got furthest was the one meant.
        errors = error.errors()
        of_first_field = (each for each in errors if each["loc"][:2] == errors[0]["loc"][:2])
        meant = max(of_first_field, key=lambda each: (len(each["loc"]), not each["type"].endswith("_type")))
        return _problem(
            422, "invalid_request", plain_message(meant | {"loc": meant["loc"][1:]}, "the request")
        )

    @app.exception_handler(SketchfindError)
    async def explain(_request: Request, error: SketchfindError) -> Response:
        kind = re.sub("(?<=.)(?=[A-Z])", "_", type(error).__name__).lower()
        if isinstance(error, InputError):
            status = 404 if isinstance(error, NotFound) else 400
            return _problem(status, kind, str(error), about=vars(error))
        if not hide_causes:
            return _problem(503, kind, str(error))
        _log_once(str(error))
        part = {ModelUnavailable: "model", ClusterUnavailable: "cluster"}.get(type(error), "index")
        return _problem(503, kind, f"the {part} is not available")

    @app.exception_handler(Exception)
    async def apologise(_request: Request, _error: Exception) -> Response:
        """Starlette raises the error again afterwards, so its traceback is logged."""
        return _problem(500, "internal", "the server failed at this request, and has logged why")


@lru_cache(16)  # every request meets the same failure
def _log_once(cause: str) -> None:
    logging.getLogger(__name__).error("error: %s", cause)


def _problem(
    status: int,
    kind: str,
    detail: str,
    *,
    about: Mapping[str, object] | None = None,
    headers: Mapping[str, str] | None = None,
) -> Response:
    body = {"detail": detail, "kind": kind} | {
        name: (about or {}).get(name) for name in ("position", "reason")
    }
    # A message may quote text that is not Unicode.
    content = json.dumps(body, ensure_ascii=False).encode(errors="replace")
    return Response(content, status, headers, "application/json")
