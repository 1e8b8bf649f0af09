"""The running model. Nothing is loaded until it is first needed."""

import os
import threading
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import ModelUnavailable
from sketchfind.files.paths import cache_folder, named_model
from sketchfind.kernels.cores import CORES
from sketchfind.model import download
from sketchfind.model.shapes import GRID, PATCH, TEXT_TOKENS, TOKENS_KEPT, WEIGHTS_SHA256, WIDTH

_CONVERSION = 2
_GPUS = (
    "CUDAExecutionProvider",
    "MIGraphXExecutionProvider",
    "ROCMExecutionProvider",
    "DmlExecutionProvider",
)


class Encoding(NamedTuple):
    tokens: Array
    """Tapped layers x rows x columns x WIDTH."""
    embedding: Array
    """The picture's unit vector, in the space that it shares with words."""

    @property
    def whole(self) -> Array:
        return self.embedding


class Network:
    """Safe to share between threads. Each call takes one picture, so int8 scales never depend on another."""

    def __init__(
        self,
        published: Path | None = None,
        *,
        int8: bool | None = None,
        merging: bool = True,
        fetch_on_use: bool = False,
    ) -> None:
        """`published` names a folder with the model's files. `int8` defaults to true unless there is a GPU.

        Without `merging` the model is as published, for comparisons. An index needs it.
        """
        self._published = published
        self._int8 = int8
        self._merging = merging
        self._fetch_on_use = fetch_on_use or bool(published)  # else a search could start a download
        self._loaded: dict[object, Any] = {}
        self._loading = threading.RLock()
        self._recent = lru_cache(16)(self._encode_bytes)
        self.encode_text = lru_cache(256)(self._encode_text)
        """The unit vector of a text. It is kept, since the words stay the same from stroke to stroke."""

    def __reduce__(self) -> tuple[Callable[[], "Network"], tuple[()]]:
        """Sent to another process, it becomes that process's own one model."""
        return _network_of_this_process, ()

    def fetch(self, step: download.Step = lambda *_: None) -> None:
        """Download and convert the model, unless that has been done."""
        if self._published:
            download.check_folder(self._published)
        if not self.is_fetched():
            from sketchfind.model.conversion import convert

            try:
                published = download.published_folder(self._published, step)
                convert(published, self._folder(), int8=self._is_int8(), merging=self._merging)
            except OSError as error:
                raise ModelUnavailable(
                    f"the model could not be set up in {cache_folder()}: {error}"
                ) from error

    def is_fetched(self) -> bool:
        return self._folder().is_dir()

    def encode_image(self, pixels: Array, *, all_cores: bool = False) -> Encoding:
        """Run on square RGB bytes with a side of 224, 192 or 160. A query uses `all_cores`."""
        grid = len(pixels) // PATCH
        patches = pixels.reshape(grid, PATCH, grid, PATCH, 3).transpose(0, 2, 1, 3, 4).reshape(1, grid**2, -1)
        inputs = {
            "patches": patches / np.float32(127.5) - 1,
            "positions": self._positions(grid),
            "kept": np.array(TOKENS_KEPT[grid], np.int64),
        }
        tokens, (embedding,) = self._session("vision", CORES if all_cores else 1).run(None, inputs)
        return Encoding(tokens.reshape(-1, grid, grid, WIDTH), embedding / np.linalg.norm(embedding))

    def encode_query_image(self, pixels: Array) -> Encoding:
        """`encode_image` on all cores, cached for when only the words, the filter or the page of results changes."""
        return self._recent(pixels.tobytes(), len(pixels))

    def clear_cache(self) -> None:
        """Forget recent encodings, so that a timed search does all its work."""
        self._recent.cache_clear()
        self.encode_text.cache_clear()

    def _encode_bytes(self, pixels: bytes, side: int) -> Encoding:
        return self.encode_image(np.frombuffer(pixels, np.uint8).reshape(side, side, 3), all_cores=True)

    def _encode_text(self, text: str) -> Array:
        session = self._session("text", CORES)
        vocabulary = self._once(
            "vocabulary", lambda: np.load(self._folder() / "vocabulary.npy", mmap_mode="r")
        )
        # The model was trained on lower case, and reads its result from the last of the padded places.
        tokenizer = self._once("tokenizer", self._tokenizer)
        tokens = [*tokenizer.encode(text.lower())[: TEXT_TOKENS - 1], tokenizer.eos_id()]
        tokens += [tokenizer.pad_id()] * (TEXT_TOKENS - len(tokens))
        ((embedding,),) = session.run(None, {"embedded": vocabulary[tokens].astype(np.float32)[None]})
        return np.asarray(embedding / np.linalg.norm(embedding))

    def _tokenizer(self) -> Any:
        from sentencepiece import SentencePieceProcessor

        return SentencePieceProcessor(model_proto=(self._folder() / download.TOKENIZER).read_bytes())

    def _positions(self, grid: int) -> Array:
        def resized() -> Array:
            self._require()
            trained = np.load(self._folder() / "positions.npy").reshape(GRID, GRID, WIDTH)
            blend = cv2.resize(np.eye(GRID, dtype=np.float32), (GRID, grid), interpolation=cv2.INTER_CUBIC)
            blended: Array = np.einsum("xj,yjc->yxc", blend, np.einsum("yi,ijc->yjc", blend, trained))
            return blended.reshape(1, -1, WIDTH)

        return np.asarray(self._once(("positions", grid), resized))

    def _session(self, tower: str, threads: int) -> Any:
        def start() -> Any:
            self._require()
            runtime = _runtime()
            options = runtime.SessionOptions()
            options.intra_op_num_threads = threads
            options.log_severity_level = 3
            # The scan that follows needs the cores.
            options.add_session_config_entry("session.force_spinning_stop", "1")
            options.add_session_config_entry("session.x64quantprecision", str(int(self._int8_saturates())))
            providers = [*([] if self._is_int8() else _gpus()), "CPUExecutionProvider"]
            return runtime.InferenceSession(self._folder() / f"{tower}.onnx", options, providers)

        return self._once((tower, threads), start)

    def _int8_saturates(self) -> bool:
        """x86 without VNNI clips sums of large int8 products. The runtime's cure halves the speed elsewhere."""
        probe = _runtime().InferenceSession(self._folder() / "probe.onnx", providers=["CPUExecutionProvider"])
        (sums,) = probe.run(None, {"ones": np.ones((16, WIDTH), np.float32)})
        return bool(sums.min() < 0.99 * WIDTH)

    def _require(self) -> None:
        if not self.is_fetched():
            if not self._fetch_on_use:
                raise ModelUnavailable("the model is not set up: run `sketchfind index` with a network")
            self.fetch()

    def _is_int8(self) -> bool:
        if self._int8 is None:
            self._int8 = not _gpus()
        return self._int8

    def _folder(self) -> Path:
        form = ("int8" if self._is_int8() else "float32") + ("" if self._merging else "-unmerged")
        return cache_folder() / f"model-{WEIGHTS_SHA256[:12]}-{_CONVERSION}-{form}"

    def _once(self, key: object, load: Callable[[], Any]) -> Any:
        if key not in self._loaded:
            with self._loading:
                if key not in self._loaded:
                    self._loaded[key] = load()
        return self._loaded[key]


@cache
def _network_of_this_process() -> Network:
    return Network(named_model(), fetch_on_use=True)


def _runtime() -> Any:
    # Its official builds report to Microsoft unless told before import.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def _gpus() -> list[str]:
    return [provider for provider in _runtime().get_available_providers() if provider in _GPUS]
