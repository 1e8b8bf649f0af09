"""The application behind `sketchfind study serve`."""

import logging
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, FastAPI, Header, Request, Response
from fastapi import Path as InPath
from fastapi.concurrency import run_in_threadpool

from sketchfind.errors import InputError, NotFound, SketchfindError
from sketchfind.library import Library
from sketchfind.serving.access import Access
from sketchfind.serving.base import add_page, guarded_app
from sketchfind.serving.problems import Refusal, answer_to
from sketchfind.serving.request_queue import RequestQueue
from sketchfind.study import limits, messages, wording
from sketchfind.study.course import Course
from sketchfind.study.design import Kind
from sketchfind.study.live import live_results
from sketchfind.study.plates import count_read
from sketchfind.study.records import Attempt, Draft, Keywords, Vote
from sketchfind.study.store import Study, StudyUnavailable
from sketchfind.study.trials import query_of, tiles_of

PAGE = Path(__file__).with_name("page")

Code = Annotated[str, Header(alias="X-Participant", max_length=100)]


def create_app(study: Study, *, access: Access | None = None, library: Library | None = None) -> FastAPI:
    """Only live results need the `library`."""
    app = guarded_app(access or Access(), docs=False, max_body_bytes=limits.MAX_BODY_BYTES)

    @app.exception_handler(StudyUnavailable)
    async def hide_the_reason(_request: Request, error: StudyUnavailable) -> Response:
        # It names folders, so only the researcher sees it.
        logging.getLogger(__name__).error("error: %s", error)
        return answer_to(Refusal(503, "study_unavailable", "the study is not available just now"))

    course = Course(study)
    app.include_router(_common_routes(study, course))
    if study.design.kind == Kind.PREFERENCE:
        app.include_router(_preference_routes(study, course))
    else:
        app.include_router(_known_item_routes(study, course, library))
    add_page(app, PAGE)
    return app


def _common_routes(study: Study, course: Course) -> APIRouter:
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
        return messages.Joined(code=study.join(joining, joining.key))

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


def _preference_routes(study: Study, course: Course) -> APIRouter:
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
        who = course.admit_to_trial(code, trial).number
        sent = Vote(query=query_of(study, who, trial), tiles=tiles_of(study, who, trial), **vars(choice))
        study.record(who, trial, sent)
        if study.answer(who, trial, Vote) != sent:
            raise _answered_elsewhere(trial, "Your first answer counts.")
        return course.state(code)

    return router


def _known_item_routes(study: Study, course: Course, library: Library | None) -> APIRouter:
    router = APIRouter()
    searches = RequestQueue(1)
    kept = "Your first answer counts, and anything that you drew here is kept beside it."

    @router.put("/api/sittings/{trial}/{key}")
    def save(
        trial: int, key: Annotated[str, InPath(pattern=messages.KEY)], sent: messages.Sitting, code: Code
    ) -> bool:
        who = course.admit_to_trial(code, trial)
        draft = (
            None if sent.milliseconds is None else Draft(drawing=sent.drawing, milliseconds=sent.milliseconds)
        )
        study.record_sitting(who.number, trial, key, sent.shown, draft)
        if trial <= who.answered:
            raise _answered_elsewhere(trial, kept)
        return True

    @router.put("/api/answers/{trial}")
    def hand_in(trial: int, drawn: messages.Drawn, code: Code) -> messages.State:
        who = course.admit_to_trial(code, trial).number
        draft = Draft(drawing=drawn.drawing, milliseconds=drawn.milliseconds)
        # As its sitting's last draft too, which keeps it if another device has answered first.
        study.record_sitting(who, trial, drawn.sitting, drawn.shown, draft)
        looks = study.looks(who, trial)
        study.record(who, trial, Attempt(target=query_of(study, who, trial), looks=looks, **vars(draft)))
        first = study.answer(who, trial, Attempt)
        if (first.drawing, first.milliseconds) != (draft.drawing, draft.milliseconds):
            raise _answered_elsewhere(trial, kept)
        return course.state(code)

    if study.design.keywords:

        @router.put("/api/keywords/{trial}")
        def choose_keywords(trial: int, chosen: Keywords, code: Code) -> messages.State:
            who = course.admit_to_trial(code, trial)
            tags = study.tags[query_of(study, who.number, trial)]
            if trial > who.answered or not set(chosen.tags) <= set(tags):
                raise InputError("keywords follow a drawing, and their tags are the picture's own")
            chosen.tags = [tag for tag in tags if tag in chosen.tags]
            study.record_keywords(who.number, trial, chosen)
            if study.keywords(who.number)[trial] != chosen:
                raise _answered_elsewhere(trial, "Your first choice of words counts.")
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


def _answered_elsewhere(trial: int, outcome: str) -> Refusal:
    detail = f"Picture {trial} was already answered on another device or tab. {outcome}"
    return Refusal(409, "answered_elsewhere", detail)
