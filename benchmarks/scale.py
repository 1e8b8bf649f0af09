"""python -m benchmarks.scale DATA WORK: growth to a million pictures, which needs about 21 GB of disk.

The libraries are stored features repeated with noise, so they say nothing about quality.
"""

import re
import subprocess
import sys
from pathlib import Path

from distributed import LocalCluster

from benchmarks import galleries
from benchmarks.baselines import beside_embedding
from benchmarks.common import drawings, median_ms, report, run_parts, serving
from sketchfind import Embedding, Library
from sketchfind.cluster import Cluster

OPEN = """
import sys, time
from sketchfind import Library
from sketchfind.search import engine
started = time.perf_counter()
with (library := Library(sys.argv[1])).engine():
    library.info()
print(time.perf_counter() - started)
"""


def one_machine(data: Path, work: Path) -> None:
    sketches = drawings(data, count=21)
    scenes = drawings(data, count=21, gallery="scenes")
    for size in (25_000, 250_000, 1_000_000):
        index = galleries.with_random_vectors(galleries.enlarged(data, work, size), "embedding")
        with Library(index) as library:
            ids = [each.id for each in galleries.real_pictures(library, 21)]
            width = sum(library.info().columns.values()) - Embedding.features()[0].width
        with serving(index) as server:
            fresh = server.search_ms({"sketch": each.model_dump()} for each in drawings(data, "tune.csv", 41))
            with_words, rare, arp_idm = (
                server.search_ms({"sketch": each.model_dump()} | more for each in sketches)
                for more in ({"text": "a dog"}, {"filter": "rare"}, {"method": "arp-idm"})
            )
            mpeg7 = server.search_ms(
                {"like": id, "method": {"name": "mpeg7", "prefilter": 1000}} for id in ids
            )
            private = int(
                re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]
            )
            # Last, so that the baseline's model does not count as our memory.
            report(f"{size:,}: auto through HTTP, objects", beside_embedding(server, sketches))
            report("  scenes", beside_embedding(server, scenes))
        opening = float(subprocess.check_output([sys.executable, "-c", OPEN, index]))
        report("  the 40 searches before, while pages were first mapped", f"{fresh:.0f} ms")
        report("  with words; with a filter for 1 in 100", f"{with_words:.0f} ms; {rare:.0f} ms")
        report("  arp-idm; mpeg7 with a prefilter", f"{arp_idm:.0f} ms; {mpeg7:.0f} ms")
        report(
            "  opening; private memory with the model; features",
            f"{opening:.2f} s; {private / 1000:.0f} MB; {width:,} bytes",
        )


def cluster(data: Path, work: Path) -> None:
    """Two workers on this one machine, so this shows what Dask costs and not what it gains."""
    sketches = drawings(data, count=22)
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None, memory_limit=0) as machines:
        for size in (25_000, 250_000):
            index = galleries.enlarged(data, work, size)
            with Cluster(machines.scheduler_address) as workers, Library(index, cluster=workers) as spread:
                there = median_ms(spread.search, sketches)
            with Library(index) as alone:
                report(
                    f"{size:,}: auto from Python",
                    f"{median_ms(alone.search, sketches):.0f} ms alone; {there:.0f} ms on two workers",
                )


if __name__ == "__main__":
    run_parts(one_machine, cluster)
