"""The base of all search methods."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, ClassVar

from sketchfind.search.options import Option

if TYPE_CHECKING:
    from sketchfind.arrays import Array
    from sketchfind.features.feature import Feature
    from sketchfind.model.network import Network
    from sketchfind.search.context import Search
    from sketchfind.search.explanation import Explanation


@dataclass(frozen=True)
class Method:
    """A way to score pictures. A subclass is a frozen dataclass whose fields, made by `option`, are its options."""

    name: ClassVar[str]
    summary: ClassVar[str]
    takes: ClassVar[tuple[str, ...]]
    """The parts of a query that it uses, out of "sketch", "like" and "text"."""
    layers: ClassVar[tuple[str, ...]] = ("lines", "paint", "labels")
    """The layers of a sketch that it uses. The results name any other that the sketch has."""
    combines_examples: ClassVar[bool] = False
    """It scores all of the query's `likes`, `unlikes` and `unwanted_words`. If not, it is run once for each."""
    optional: ClassVar[bool] = False
    """Its `features` are stored only on request, as by `sketchfind index --method NAME`."""

    def __post_init__(self) -> None:
        for name, declared in self.options().items():
            object.__setattr__(self, name, declared.checked(name, getattr(self, name)))

    @classmethod
    def options(cls) -> dict[str, Option]:
        return {each.name: each.metadata["option"] for each in fields(cls)}

    @classmethod
    def features(cls) -> Sequence["Feature"]:
        """Features of its own that `index` must compute."""
        return ()

    @classmethod
    def using(cls, network: "Network") -> "type[Method]":
        """The class whose `features` and `prepare` go through this library's model, if they need one."""
        return cls

    @classmethod
    def prepare(cls, step: Callable[[int, int], object]) -> None:
        """Fetch what its features need, calling `step(done, total)` with the bytes so far."""

    def parts_used(self) -> tuple[str, ...]:
        return self.takes

    def layers_used(self) -> tuple[str, ...]:
        return self.layers

    def score(self, search: "Search") -> "Array":
        """One score for each of `search.rows`: higher is better, and minus infinity is no hit."""
        raise NotImplementedError

    def explain(self, search: "Search") -> "Explanation | None":
        """Where the sketch matched the one picture in `search.rows`."""
        return None
