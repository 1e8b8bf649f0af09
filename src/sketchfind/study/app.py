"""The application behind `sketchfind study serve`."""

import logging
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, FastAPI, Header, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from sketchfind.errors import NotFound, SketchfindError
from sketchfind.library import Library
from sketchfind.serving.access import Access
from sketchfind.serving.base import add_page, guarded_app
from sketchfind.serving.request_queue import RequestQueue
from sketchfind.study import limits, messages, wording
from sketchfind.study.design import Kind
from sketchfind.study.live import live_results
from sketchfind.study.plates import count_read
from sketchfind.study.records import Attempt, Participant, Vote
from sketchfind.study.store import Study, StudyUnavailable
from sketchfind.study.trials import query_of, tiles_of

PAGE = Path(__file__).with_name("page")

Code = Annotated[str, Header(alias="X-Participant", max_length=100)]


def create_app(study: Study, *, access: Access | None = None, library: Library | None = None) -> FastAPI:
    """Only live results need the `library`."""
    app = guarded_app(access or Access(), docs=False, max_body_bytes=limits.MAX_BODY_BYTES)

    @app.exception_handler(StudyUnavailable)
    async def hide_the_reason(_request: Request, error: StudyUnavailable) -> JSONResponse:
        # It names folders, so only the researcher sees it.
        logging.getLogger(__name__).error("error: %s", error)
        return JSONResponse({"detail": "the study is not available just now"}, 503)

    course = _Course(study)
    app.include_router(_common_routes(study, course))
    if study.design.kind == Kind.PREFERENCE:
        app.include_router(_preference_routes(study, course))
    else:
        app.include_router(_known_item_routes(study, course, library))
    add_page(app, PAGE)
    return app


class _Course:
    """Where each participant stands, and what they may do next."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._requests = limits.RateLimit(limits.REQUESTS_PER_SECOND, limits.REQUESTS_AT_ONCE)

    def admit(self, code: str) -> Participant:
        participant = self._study.participant(code)
        self._requests.spend(participant.number)
        return participant

    def admit_to_trial(self, code: str, trial: int) -> int:
        """The participant's number. An earlier trial passes too, since its answer may be sent again."""
        participant = self.admit(code)
        reached = min(participant.answered + 1, self._study.design.trials)
        if self._needs_screening(participant) or not 1 <= trial <= reached:
            raise HTTPException(409, "this trial is not open")
        return participant.number

    def state(self, code: str) -> messages.State:
        participant = self._study.participant(code)
        numbers = range(participant.answered + 1, self._study.design.trials + 1)[:2]
        return messages.State(
            needs_screening=self._needs_screening(participant),
            answered=participant.answered,
            upcoming=[self._trial(participant.number, number) for number in numbers],
        )

    def url(self, picture: int) -> str:
        return f"pictures/{self._study.pictures[picture].name}"

    def _needs_screening(self, participant: Participant) -> bool:
        return bool(self._study.plates) and participant.plates_read is None

    def _trial(self, participant: int, number: int) -> messages.Trial:
        study = self._study
        tiles = tiles_of(study, participant, number) if study.design.kind == Kind.PREFERENCE else []
        return messages.Trial(
            number=number,
            picture=self.url(query_of(study, participant, number)),
            tiles=[None if tile.picture is None else self.url(tile.picture) for tile in tiles],
        )


def _common_routes(study: Study, course: _Course) -> APIRouter:
    router = APIRouter()
    design = study.design
    joins = limits.RateLimit(limits.JOINS_PER_SECOND, limits.JOINS_AT_ONCE)

    @router.get("/api/study")
    def about() -> messages.About:
        return messages.About(
            id=study.id,
            kind=design.kind,
            title=wording.title(design),
            instructions=wording.instructions(design),
            consent=wording.consent(design),
            trials=design.trials,
            plates=[f"plates/{number}" for number in range(len(study.plates))],
            hide_after=design.hide_after,
            live=bool(design.live_method),
        )

    @router.post("/api/participants")
    def join(joining: messages.Joining) -> messages.Joined:
        joins.spend()
        return messages.Joined(code=study.join(joining))

    @router.get("/api/state")
    def state(code: Code) -> messages.State:
        course.admit(code)
        return course.state(code)

    @router.get("/pictures/{name}")
    def picture(name: str) -> Response:
        # Not as a static file, whose headers would say when it was written.
        headers = {"Cache-Control": "private, max-age=86400, immutable"}
        return Response(study.jpeg(name), media_type="image/jpeg", headers=headers)

    return router


def _preference_routes(study: Study, course: _Course) -> APIRouter:
    router = APIRouter()

    @router.get("/plates/{number}")
    def plate(number: int) -> Response:
        if not 0 <= number < len(study.plates):
            raise NotFound("the study has no such plate")
        return Response(study.plates[number].png, media_type="image/png")

    @router.put("/api/screening")
    def screen(sent: messages.Readings, code: Code) -> messages.State:
        study.record_screening(course.admit(code).number, count_read(study.plates, sent.readings))
        return course.state(code)

    @router.put("/api/answers/{trial}")
    def vote(trial: int, choice: messages.Choice, code: Code) -> messages.State:
        participant = course.admit_to_trial(code, trial)
        query = query_of(study, participant, trial)
        tiles = tiles_of(study, participant, trial)
        study.record(participant, trial, Vote(query=query, tiles=tiles, **vars(choice)))
        return course.state(code)

    return router


def _known_item_routes(study: Study, course: _Course, library: Library | None) -> APIRouter:
    router = APIRouter()
    searches = RequestQueue(1)

    @router.put("/api/answers/{trial}")
    def hand_in(trial: int, drawn: messages.Drawn, code: Code) -> messages.State:
        participant = course.admit_to_trial(code, trial)
        study.record(participant, trial, Attempt(target=query_of(study, participant, trial), **vars(drawn)))
        return course.state(code)

    if library and study.design.live_method:

        @router.post("/api/results")
        async def results(query: messages.LiveQuery, code: Code) -> list[str]:
            await run_in_threadpool(course.admit, code)
            try:
                found = await searches.take(lambda: live_results(study, library, query.drawing), code)
            except SketchfindError as error:
                raise StudyUnavailable(f"no live results: {error}") from error
            return [course.url(picture) for picture in found]

    return router
