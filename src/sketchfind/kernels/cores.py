"""Spreads work that releases the GIL over the machine's cores."""

import math
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath


def usable_cores(groups: Path = Path("/sys/fs/cgroup"), own: Path = Path("/proc/self/cgroup")) -> int:
    """`taskset`, or the CPU quota of a container or a service, may allow fewer than the machine has."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *map(math.ceil, _quotas(groups, own))])


def _quotas(groups: Path, own: Path) -> Iterator[float]:
    """In cores, of this process's Linux control groups and those above them, in versions 2 and 1."""
    for line in _text(own).splitlines():
        _, controllers, path = line.split(":", 2)
        if controllers and "cpu" not in controllers.split(","):
            continue
        group = PurePosixPath(path.lstrip("/"))
        for folder in (groups / controllers / each for each in (group, *group.parents)):
            limit = " ".join(
                _text(folder / name) for name in ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
            )
            match limit.split():
                case [quota, period] if quota.isdigit():  # no limit reads "max" or "-1"
                    yield int(quota) / int(period)


def _text(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes())
    except OSError:
        return ""


CORES = usable_cores()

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
