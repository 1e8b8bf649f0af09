"""The slow features: the model's, and those of methods that were asked for."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial

from sketchfind.errors import ModelUnavailable
from sketchfind.features.feature import Feature
from sketchfind.indexing import needs
from sketchfind.indexing.executor import Executor
from sketchfind.indexing.filling import SLOW_BATCH, Filler
from sketchfind.indexing.progress import Monitor, Report
from sketchfind.indexing.workload import Stage
from sketchfind.search.method import Method

MANY_PICTURES = 500
"""Up to here the full analysis takes about a minute, so a quick one before it would gain little."""


class SecondPass:
    """Without the model it only leaves a warning, and a later run catches up."""

    def __init__(
        self,
        wanted: needs.Needs,
        filler: Filler,
        executor: Executor,
        monitor: Monitor,
        report: Report,
        step: Callable[[Stage], None],
    ) -> None:
        self._network = wanted.network
        self._learned = needs.learned(wanted.network) if wanted.network else []
        self._methods = wanted.methods
        self._filler = filler
        self._executor = executor
        self._downloading = partial(monitor.step, "downloading")
        self._report = report
        self._step = step
        self._retry = wanted.retry

    def waiting(self, unread: int) -> dict[Stage, int]:
        """The pictures that each stage has before it, if each unread file brings one."""

        def count(features: Sequence[Feature], *, final: bool = False) -> int:
            return self._filler.missing(features, final=final) + unread if features else 0

        rough = count(self._learned, final=True) if self._is_rough(self._learned, unread) else 0
        # Methods are stored one after another, so each does its share of a picture.
        optional = math.ceil(
            sum(count(each.features()) for each in self._methods) / max(1, len(self._methods))
        )
        return {"analysing": count(self._learned), "refining": rough, "computing": optional}

    def run(self, between: Callable[[], None]) -> None:
        """Pictures that the model has not seen at all come first, then `between`, and then all that is left."""
        with self._model_failures(), ExitStack() as download:
            with self._model_failures():
                if self._network and self._filler.has_rows():  # also with nothing to do, it mends the model
                    download.enter_context(self._executor.fetching(self._network, self._downloading))
                missing = {each: self._filler.missing([each]) for each in self._learned}
                self._analyse([each for each, count in missing.items() if count == min(missing.values())])
            between()
            with self._model_failures():
                self._analyse(self._learned)
            for method in self._methods:
                self._store_features_of(method)
            self._fill(self._learned, "refining", by_model=True)

    def _analyse(self, features: list[Feature]) -> None:
        rough = self._is_rough(features)
        if rough and self._network:
            features = [each for each in needs.rough_learned(self._network) if each in features]
        self._filler.fill(features, SLOW_BATCH, partial(self._step, "analysing"), rough=rough, by_model=True)

    def _store_features_of(self, method: type[Method]) -> None:
        try:
            if self._filler.missing(method.features()):
                method.prepare(self._downloading)
            self._fill(method.features(), "computing", by_model=needs.downloads(method))
        except ModelUnavailable as error:
            self._report.warnings.append(f"{error}; the next `index` stores the features of {method.name}")

    def _fill(self, features: Sequence[Feature], stage: Stage, *, by_model: bool) -> None:
        step = partial(self._step, stage)
        for feature in features if self._retry else ():
            self._filler.retry(feature, step)
        self._filler.fill(features, SLOW_BATCH, step, refine=True, by_model=by_model)

    def _is_rough(self, features: Sequence[Feature], unread: int = 0) -> bool:
        """Rows after a rough one are computed again in any case, so they may as well be rough too."""
        missing = self._filler.missing(features)
        return missing + unread > MANY_PICTURES or self._filler.missing(features, final=True) > missing

    @contextmanager
    def _model_failures(self) -> Iterator[None]:
        try:
            yield
        except ModelUnavailable as error:
            self._report.model_problem = str(error)
            unseen = "; until the next `index`, new pictures are found by outline alone"
            self._report.warnings.append(f"{error}{unseen if self._filler.missing(self._learned) else ''}")
            self._learned = []
