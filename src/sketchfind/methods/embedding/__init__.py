"""Ordinary embedding search, as a baseline: the model as published, one vector a picture, and the cosine."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, ClassVar

from sketchfind.search.method import Method

if TYPE_CHECKING:
    from sketchfind.arrays import Array
    from sketchfind.features.feature import Feature
    from sketchfind.model.network import Network
    from sketchfind.search.context import Search


class Embedding(Method):
    name = "embedding"
    summary = "The model as published: one vector a picture, compared by cosine. A baseline."
    takes = ("sketch", "like", "text")
    layers = ("lines", "paint")
    optional = True
    _network: ClassVar["Network | None"] = None

    @classmethod
    def using(cls, network: "Network") -> "type[Method]":
        return type(cls.__name__, (cls,), {"_network": network})

    @classmethod
    def features(cls) -> Sequence["Feature"]:
        from sketchfind.methods.embedding.match import feature_of

        return [feature_of(cls._model())]

    @classmethod
    def prepare(cls, step: Callable[[int, int], object]) -> None:
        cls._model().published.fetch(step)

    def score(self, search: "Search") -> "Array":
        from sketchfind.methods.embedding.match import cosines

        return cosines(search)

    @classmethod
    def _model(cls) -> "Network":
        from sketchfind.files.paths import named_model
        from sketchfind.model.network import Network

        return cls._network or Network(named_model())
