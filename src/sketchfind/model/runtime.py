"""Starts ONNX Runtime's sessions."""

import os
import threading
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np

from sketchfind.arrays import Array
from sketchfind.model.shapes import WIDTH

_CPU, _DIRECTML = "CPUExecutionProvider", "DmlExecutionProvider"
_GPUS = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "ROCMExecutionProvider", _DIRECTML)


class Session:
    """One graph, ready to run. Safe to share between threads."""

    def __init__(
        self, graph: Path | bytes, *, threads: int = 1, gpu: bool = False, exact_int8: bool = False
    ) -> None:
        """`exact_int8` keeps any int8 weights from saturating, and halves the speed."""
        runtime = onnx_runtime()
        providers = [*(gpus() if gpu else []), _CPU]
        options = runtime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4  # failures arrive as exceptions too
        # The scan that follows needs the cores.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.add_session_config_entry("session.x64quantprecision", str(int(exact_int8)))
        self._turn: AbstractContextManager[object] = nullcontext()
        if _DIRECTML in providers:  # it allows neither memory patterns nor two runs of a session at once
            options.enable_mem_pattern = False
            self._turn = threading.Lock()
        self._session = runtime.InferenceSession(graph, options, providers)

    def run(self, **inputs: Array) -> list[Array]:
        with self._turn:
            return list(self._session.run(None, inputs))


def int8_saturates(probe: Path) -> bool:
    """x86 without VNNI clips sums of large int8 products."""
    (sums,) = Session(probe).run(ones=np.ones((16, WIDTH), np.float32))
    return bool(sums.min() < 0.99 * WIDTH)


def gpus() -> list[str]:
    return [provider for provider in onnx_runtime().get_available_providers() if provider in _GPUS]


def onnx_runtime() -> Any:
    # Its official builds report to Microsoft unless told before import.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime
