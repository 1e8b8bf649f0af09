"""How much, and how often, participants may send."""

import threading
import time
from collections.abc import Callable, Hashable

from fastapi import HTTPException

MAX_BODY_BYTES = 2**20  # also what nginx lets through by default
MAX_DRAWN_POINTS = 20_000  # these fit in one request
REQUESTS_PER_SECOND, REQUESTS_AT_ONCE = 10, 100  # for each participant
JOINS_PER_SECOND, JOINS_AT_ONCE = 1, 200  # for the whole study: behind a proxy, everyone has one address


class RateLimit:
    """A token bucket for each key."""

    def __init__(self, per_second: float, at_once: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_second = per_second
        self._at_once = at_once
        self._clock = clock
        self._buckets: dict[Hashable, tuple[float, float]] = {}
        self._lock = threading.Lock()

    def spend(self, key: Hashable = None) -> None:
        with self._lock:
            now = self._clock()
            tokens, counted_at = self._buckets.get(key, (self._at_once, now))
            tokens = min(self._at_once, tokens + (now - counted_at) * self._per_second)
            if tokens < 1:
                raise HTTPException(429, "too many requests", {"Retry-After": "1"})
            self._buckets[key] = tokens - 1, now
