"""What a researcher decides about a study before it starts."""

import secrets
from dataclasses import dataclass, field
from enum import StrEnum

from sketchfind.methods.registry import PAPER_PAIRS

PAPER_MEASURES = (
    *("cs", "sc", "cl", "eh", "dc", "picturefinder", "tags"),
    *(*PAPER_PAIRS, "mpeg7", "random"),
)
BASELINES = ("random", "tags")
MIN_ANSWERS = 50  # the example paper drops participants with fewer


class Kind(StrEnum):
    PREFERENCE = "preference"
    KNOWN_ITEM = "known-item"


USUAL_TRIALS = {Kind.PREFERENCE: 300, Kind.KNOWN_ITEM: 10}


@dataclass(frozen=True)
class Design:
    kind: Kind = Kind.PREFERENCE
    trials: int = USUAL_TRIALS[Kind.PREFERENCE]
    """For each participant."""
    # With a seed that can be guessed, a participant could work out which measure is behind each tile.
    seed: int = field(default_factory=lambda: secrets.randbits(48))
    filter: str = ""
    max_participants: int = 1000
    title: str = ""
    instructions: str = ""
    consent: str = ""
    """Where one of these three is empty, `wording` supplies it."""

    measures: tuple[str, ...] = PAPER_MEASURES
    queries: int | None = None
    """How many pictures serve as queries or targets. None: one for each trial."""

    hide_after: int | None = None
    """The seconds for which a target is shown before drawing starts. None: it stays."""
    live_method: str | None = None
    gallery: int = 1000
    """How many pictures the live results come from."""
    keywords: bool = False
    """After each drawing, ask which of the target's tags, and which other words, one would search with."""
