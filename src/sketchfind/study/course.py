"""Where each participant stands, and what they may do next."""

from fastapi import HTTPException

from sketchfind.study import limits, messages
from sketchfind.study.design import Kind
from sketchfind.study.records import Attempt, Participant
from sketchfind.study.store import Study
from sketchfind.study.trials import query_of, tiles_of


class Course:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._requests = limits.RateLimit(limits.REQUESTS_PER_SECOND, limits.REQUESTS_AT_ONCE)

    def admit(self, code: str) -> Participant:
        participant = self._study.participant(code)
        self._requests.spend(participant.number)
        return participant

    def admit_to_trial(self, code: str, trial: int) -> Participant:
        """An earlier trial passes too, since its answer may be sent again."""
        participant = self.admit(code)
        reached = min(participant.answered + 1, self._study.design.trials)
        if self._needs_screening(participant) or not 1 <= trial <= reached:
            raise HTTPException(409, "this trial is not open")
        return participant

    def state(self, code: str) -> messages.State:
        participant = self._study.participant(code)
        numbers = range(participant.answered + 1, self._study.design.trials + 1)[:2]
        drafts = self._study.drafts(participant.number, participant.answered + 1)
        return messages.State(
            needs_screening=self._needs_screening(participant),
            answered=participant.answered,
            upcoming=[self._trial(participant.number, number) for number in numbers],
            draft=drafts[0].content if drafts else None,
            keywords=self._keyword_question(participant),
        )

    def url(self, picture: int) -> str:
        return f"pictures/{self._study.pictures[picture].name}"

    def _needs_screening(self, participant: Participant) -> bool:
        return bool(self._study.plates) and participant.plates_read is None

    def _keyword_question(self, who: Participant) -> messages.KeywordQuestion | None:
        """Only after the drawing, which the tags would otherwise prompt."""
        study = self._study
        if not study.design.keywords or not who.answered or who.answered in study.keywords(who.number):
            return None
        if not (attempt := study.answer(who.number, who.answered, Attempt)).drawing:
            return None
        picture = None if study.design.hide_after else self.url(attempt.target)
        return messages.KeywordQuestion(trial=who.answered, picture=picture, tags=study.tags[attempt.target])

    def _trial(self, participant: int, number: int) -> messages.Trial:
        study = self._study
        tiles = tiles_of(study, participant, number) if study.design.kind == Kind.PREFERENCE else []
        return messages.Trial(
            number=number,
            picture=self.url(query_of(study, participant, number)),
            tiles=[None if tile.picture is None else self.url(tile.picture) for tile in tiles],
        )
