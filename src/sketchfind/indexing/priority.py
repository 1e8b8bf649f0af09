"""Keeps indexing from making the machine, or a search, sluggish."""

import os
import sys
import threading
from contextlib import suppress

_NICENESS = 10


def lower_thread_priority() -> None:
    """Only Linux schedules threads apart from their process."""
    if sys.platform == "linux":
        lower_priority(threading.get_native_id())


def lower_priority(process: int) -> None:
    """0 is this process."""
    if sys.platform != "win32":
        with suppress(PermissionError, ProcessLookupError):  # it is nicer already, or gone
            os.setpriority(os.PRIO_PROCESS, process, max(_NICENESS, os.getpriority(os.PRIO_PROCESS, process)))
