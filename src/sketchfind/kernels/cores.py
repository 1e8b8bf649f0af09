"""Spreads work that releases the GIL over the machine's cores."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

# A container or `taskset` may allow fewer cores than the machine has.
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

# Not Numba's `parallel=True`, which can abort the process when two searches run at once.
_pool = ThreadPoolExecutor(CORES, thread_name_prefix="scan")


def in_slices(work: Callable[[slice], object], count: int, *, at_least: int) -> None:
    """Call `work` on slices that cover `range(count)`, one a core, each of `at_least` items or more."""
    parts = max(1, min(CORES, count // at_least))
    first, *rest = (slice(count * part // parts, count * (part + 1) // parts) for part in range(parts))
    pending = [_pool.submit(work, part) for part in rest]
    work(first)
    for future in pending:
        future.result()
