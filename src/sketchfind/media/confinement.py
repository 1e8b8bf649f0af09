"""Runs one call in a process of its own, which the system holds to limits of memory and time."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from sketchfind.errors import UnreadableFile

Result = TypeVar("Result")

_MAX_WALL_SECONDS = 120  # for systems that do not limit processor time
_OVERHEAD = (128 + 16 * (os.cpu_count() or 1)) * 2**20  # Python itself, and the stacks of decoders' threads


def run_confined(call: Callable[[], Result], memory: int, cpu_seconds: int) -> Result:
    """`call` and its result must be picklable. Raises its `UnreadableFile`, or one for a crash or a limit."""
    program = f"from {__name__} import _answer; _answer({memory + _OVERHEAD}, {cpu_seconds})"
    settings = {
        "OPENBLAS_NUM_THREADS": "1",  # or NumPy sets memory aside for every core
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
    }
    try:
        answer = subprocess.check_output(
            [sys.executable, "-P", "-c", program],
            input=pickle.dumps(call),
            stderr=subprocess.DEVNULL,
            env=os.environ | settings,
            timeout=_MAX_WALL_SECONDS,
        )
    except subprocess.SubprocessError:
        raise UnreadableFile("it is damaged, or takes too much memory or time to decode") from None
    result: Result | UnreadableFile = pickle.loads(answer)
    if isinstance(result, UnreadableFile):
        raise result
    return result


def _answer(memory: int, cpu_seconds: int) -> None:
    if sys.platform != "win32":
        from resource import RLIMIT_CORE, RLIMIT_CPU, RLIMIT_DATA, setrlimit

        for limit, most in ((RLIMIT_DATA, memory), (RLIMIT_CPU, cpu_seconds), (RLIMIT_CORE, 0)):
            with suppress(ValueError, OSError):  # a stricter one holds already
                setrlimit(limit, (most, most))
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as channel:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever a decoder prints stays out of the answer
        try:
            result = pickle.load(sys.stdin.buffer)()
        except UnreadableFile as error:
            result = error
        pickle.dump(result, channel)
