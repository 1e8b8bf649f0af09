"""Picks a few evenly spaced frames from a stream of unknown length."""

from collections.abc import Iterable
from typing import Generic, TypeVar

Item = TypeVar("Item")


class EvenSample(Generic[Item]):
    """Holds at most `most` items, however many are added."""

    def __init__(self, most: int, items: Iterable[Item] = ()) -> None:
        self.items: list[Item] = []
        self._most = most
        self._count = 0
        self._stride = 1
        for item in items:
            self.add(item)

    def add(self, item: Item) -> None:
        if self._count % self._stride == 0:
            self.items.append(item)
        self._count += 1
        if len(self.items) > self._most:
            self.items = self.items[::2]
            self._stride *= 2
