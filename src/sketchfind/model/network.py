"""The running model. Nothing is loaded until it is first needed."""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.files.paths import named_model
from sketchfind.kernels.cores import CORES
from sketchfind.model import runtime
from sketchfind.model.download import Step
from sketchfind.model.fetching import Fetch
from sketchfind.model.published import TOKENIZER_FILE, check_folder
from sketchfind.model.shapes import GRID, PATCH, SKETCH_TOKENS_KEPT, TEXT_TOKENS, TOKENS_KEPT, WIDTH
from sketchfind.model.towers import Tower

Loaded = TypeVar("Loaded")


class Encoding(NamedTuple):
    tokens: Array
    """Tapped layers x rows x columns x WIDTH."""
    last_tokens: Array
    """The last layer's: rows x columns x WIDTH."""
    embedding: Array
    """The picture's unit vector, in the space that it shares with words."""


class Network:
    """Safe to share between threads. Each call takes one picture, so int8 scales never depend on another."""

    def __init__(
        self,
        source: Path | None = None,
        *,
        int8: bool | None = None,
        merging: bool = True,
        fetch_on_use: bool = False,
    ) -> None:
        """`source` names a folder with the model's files. `int8` defaults to true unless there is a GPU.

        Without `merging` the model is as published, for comparisons. An index needs it.
        """
        self._source = source
        self._int8 = int8
        self._merging = merging
        self._fetch_on_use = fetch_on_use or bool(source)  # else a search could start a download
        self._loaded: dict[object, Any] = {}
        self._loading = threading.RLock()
        self._recent = lru_cache(16)(self._encode_bytes)
        self.encode_text = lru_cache(256)(self._encode_text)
        """The unit vector of a text. It is kept, since the words stay the same from stroke to stroke."""

    def __reduce__(self) -> tuple[Callable[[], "Network"], tuple[()]]:
        """Sent to another process, it becomes that process's own one model."""
        return _network_of_this_process, ()

    @cached_property
    def published(self) -> "Network":
        """The same model as it was published, in float32 and without merging, from the same source."""
        return Network(self._source, int8=False, merging=False, fetch_on_use=self._fetch_on_use)

    def fetch(self, step: Step = lambda *_: None) -> None:
        """Download and convert whatever of the model is missing or damaged. `step` may raise, to stop."""
        with self.fetching(step):
            pass

    @contextmanager
    def fetching(self, step: Step = lambda *_: None) -> Iterator[None]:
        """Like `fetch`, but the block starts as soon as pictures can be encoded. Words arrive meanwhile."""
        if self._source:
            check_folder(self._source)
        with closing(Fetch(self._vision)) as vision:
            vision.wait(step)
        with closing(Fetch(self._text)) as text:
            yield
            text.wait(step)

    def is_fetched(self) -> bool:
        """Whether both pictures and words can be encoded without a download."""
        return all(each.is_ready() or each.released_folder.is_dir() for each in (self._vision, self._text))

    def damage(self) -> list[str]:
        """A sentence for each file of the model that is missing or damaged. `fetch` replaces them."""
        return self._vision.damage() + self._text.damage()

    def encode_image(self, pixels: Array, *, all_cores: bool = False, sketch: bool = False) -> Encoding:
        """Run on square RGB bytes with a side of 224 or 160, or any for a `sketch`. A query uses `all_cores`."""
        grid = len(pixels) // PATCH
        patches = pixels.reshape(grid, PATCH, grid, PATCH, 3).transpose(0, 2, 1, 3, 4).reshape(1, grid**2, -1)
        inputs = {
            "patches": patches / np.float32(127.5) - 1,
            "positions": self._positions(grid),
            "kept": np.array(SKETCH_TOKENS_KEPT if sketch else TOKENS_KEPT[grid], np.int64),
        }
        tokens, (embedding,) = self._session(self._vision, CORES if all_cores else 1).run(**inputs)
        layers = tokens.reshape(-1, grid, grid, WIDTH)
        return Encoding(layers[:-1], layers[-1], embedding / np.linalg.norm(embedding))

    def encode_query_image(self, pixels: Array, *, sketch: bool = False) -> Encoding:
        """`encode_image` on all cores, cached for when only the words, the filter or the page of results changes."""
        return self._recent(pixels.tobytes(), len(pixels), sketch)

    def clear_cache(self) -> None:
        """Forget recent encodings, so that a timed search does all its work."""
        self._recent.cache_clear()
        self.encode_text.cache_clear()
        if "published" in vars(self):
            self.published.clear_cache()

    def _encode_bytes(self, pixels: bytes, side: int, sketch: bool) -> Encoding:
        return self.encode_image(
            np.frombuffer(pixels, np.uint8).reshape(side, side, 3), all_cores=True, sketch=sketch
        )

    def _encode_text(self, text: str) -> Array:
        tokenizer = self._once(self._text, "tokenizer", _tokenizer)
        vocabulary = self._once(self._text, "vocabulary", _vocabulary)
        # The model was trained on lower case, and reads its result from the last of the padded places.
        tokens = [*tokenizer.encode(text.lower())[: TEXT_TOKENS - 1], tokenizer.eos_id()]
        tokens += [tokenizer.pad_id()] * (TEXT_TOKENS - len(tokens))
        embedded = vocabulary[tokens].astype(np.float32)[None]
        ((embedding,),) = self._session(self._text, CORES).run(embedded=embedded)
        return np.asarray(embedding / np.linalg.norm(embedding))

    def _positions(self, grid: int) -> Array:
        def resized(folder: Path) -> Array:
            trained = np.load(folder / "positions.npy").reshape(GRID, GRID, WIDTH)
            blend = cv2.resize(np.eye(GRID, dtype=np.float32), (GRID, grid), interpolation=cv2.INTER_CUBIC)
            blended: Array = np.einsum("xj,yjc->yxc", blend, np.einsum("yi,ijc->yjc", blend, trained))
            return blended.reshape(1, -1, WIDTH)

        return self._once(self._vision, ("positions", grid), resized)

    def _session(self, tower: Tower, threads: int) -> runtime.Session:
        def start(folder: Path) -> runtime.Session:
            # Only a text tower taken over from version 0.1 has a probe, and weights that can saturate.
            exact = (folder / "probe.onnx").exists() and runtime.int8_saturates(folder / "probe.onnx")
            return runtime.Session(
                folder / f"{tower.name}.onnx", threads=threads, gpu=not tower.int8, exact_int8=exact
            )

        return self._once(tower, (tower.name, threads), start)

    @cached_property
    def _vision(self) -> Tower:
        int8 = not runtime.gpus() if self._int8 is None else self._int8
        return Tower("vision", int8, self._merging, self._source)

    @cached_property
    def _text(self) -> Tower:
        return Tower("text", self._vision.int8, self._merging, self._source)

    def _once(self, tower: Tower, key: object, load: Callable[[Path], Loaded]) -> Loaded:
        """What `load` makes of the tower's folder, kept under `key`."""
        if key not in self._loaded:
            with self._loading:
                if key not in self._loaded:
                    self._loaded[key] = self._load(tower, load)
        return cast(Loaded, self._loaded[key])

    def _load(self, tower: Tower, load: Callable[[Path], Loaded]) -> Loaded:
        if not tower.is_ready():
            if not (self._fetch_on_use or tower.released_folder.is_dir()):
                raise tower.unavailable()
            tower.make(may_download=self._fetch_on_use)
        try:
            return load(tower.folder)
        except Exception as error:  # each reader of a damaged file has its own kinds
            if tower.damage():
                raise tower.unavailable() from error
            raise


def _tokenizer(folder: Path) -> Any:
    from sentencepiece import SentencePieceProcessor

    return SentencePieceProcessor(model_proto=(folder / TOKENIZER_FILE).read_bytes())


def _vocabulary(folder: Path) -> Array:
    return cast(Array, np.load(folder / "vocabulary.npy", mmap_mode="r"))


@cache
def _network_of_this_process() -> Network:
    return Network(named_model(), fetch_on_use=True)
