"""python -m benchmarks.search_speed DATA WORK: searches of 25,000 pictures beside their baselines."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist

from benchmarks import galleries
from benchmarks.baselines import beside_embedding, plain_idm
from benchmarks.common import Server, drawings, median_ms, report, run_parts, seconds, serving
from sketchfind import Arp, Idm, Library, Mpeg7
from sketchfind.features import edge_plan
from sketchfind.features.edges import BETAS, EdgePoints
from sketchfind.features.idm import small_maps
from sketchfind.methods.arp.match import ArpMatch
from sketchfind.search.ranking import best_first

SIZE, TOP = 25_000, 200


def idm(data: Path, work: Path) -> None:
    with Library(galleries.enlarged(data, work, SIZE)) as library, library.engine() as engine:
        queries = [engine.query(each) for each in drawings(data, "traced.csv", 11)]
        sketch = small_maps(EdgePoints.of_lines(queries[0].sketch.lines), [2], 32)[0].view(np.uint8)
        packed = engine.column(edge_plan.idm(BETAS, 32, False))[: SIZE // 50, BETAS.index(10)]
        maps = np.unpackbits(packed, axis=1, bitorder="little").reshape(-1, 32, 32)
        for warp, context in (5, 3), (2, 1):
            method = Idm(warp=warp, context=context, beta=10, blank="empty")
            margin = warp + context
            ours = median_ms(
                lambda query, method=method: engine.rank(query, method, keep=TOP).best_rows(TOP), queries
            )
            padded = (
                np.pad(sketch, margin),
                np.pad(maps, [(0, 0), (margin, margin), (margin, margin)]),
                warp,
                context,
            )
            # Timed on a fiftieth of the pictures.
            plain = 50 * median_ms(lambda arguments: plain_idm(*arguments), [padded] * 3)
            report(
                f"IDM warp {warp}, context {context}, every pixel, one β",
                f"{ours:.1f} ms; plain loop {plain / 1000:.1f} s; {plain / ours:,.0f}x",
            )
        for name, method in (
            ("as by default", Idm()),
            ("warp 5, every pixel and β", Idm(warp=5, blank="empty")),
        ):
            early, whole = (
                median_ms(partial(engine.rank, method=method, keep=keep), queries) for keep in (20, None)
            )
            report(f"IDM {name}, top 20", f"{early:.0f} ms; {whole:.0f} ms without early termination")


def arp(data: Path, work: Path) -> None:
    with Library(galleries.enlarged(data, work, SIZE)) as library, library.engine() as engine:
        queries = [engine.query(each) for each in drawings(data, "traced.csv", 101)]
        keys = engine.keys()
        rows = engine.rows_meeting(None)
        matches = [ArpMatch(engine.search(query, rows), Arp(beta=10)) for query in queries]
        ours = median_ms(lambda match: best_first(match.scores(), keys, rows, TOP), matches)
        vectors = engine.column(edge_plan.whole_arp(BETAS, edge_plan.REGION_GRID))[:, 3, 0, :32].astype(float)
        peer = median_ms(
            lambda query: np.argpartition(cdist(query[None], vectors, "cityblock")[0], TOP), vectors[:101]
        )
        report(
            "ARP, one β, scan and top 200",
            f"{ours:.3f} ms; cdist and argpartition {peer:.3f} ms; {peer / ours:.1f}x",
        )
        everything = Arp(translation=True, scale=True, aspect=True, rotation=True)
        ours = median_ms(lambda query: engine.rank(query, everything).best_rows(TOP), queries[:21])
        report("ARP, every β and invariance", f"{ours:.1f} ms")


def examples(data: Path, work: Path) -> None:
    with Library(galleries.enlarged(data, work, SIZE)) as library:
        hits = galleries.real_pictures(library, 21)
        for method in ("cs", "sc", "cl", "eh", "dc", "picturefinder", "mpeg7", Mpeg7(prefilter=1000), "auto"):
            ours = median_ms(lambda hit, method=method: library.search(like=hit, method=method), hits)
            report(
                f"by example, {method if isinstance(method, str) else 'mpeg7 with a prefilter of 1,000'}",
                f"{ours:.1f} ms",
            )


def http(data: Path, work: Path) -> None:
    with serving(galleries.with_random_vectors(galleries.enlarged(data, work, SIZE), "embedding")) as server:
        body = {"sketch": drawings(data, "tune.csv", 1)[0].model_dump()}
        server.ask("status")
        first = seconds(lambda: server.ask("search", body))
        report("the first search after `serve` starts", f"{1000 * first:.0f} ms")
        for gallery, table in (
            ("scenes", "memory.csv"),
            ("known-item", "memory.csv"),
            ("known-item", "traced.csv"),
        ):
            sketches, name = drawings(data, table, 41, gallery), f"through HTTP, strokes of {gallery}/{table}"
            report(f"auto {name}", beside_embedding(server, sketches))
            outline = server.search_ms(
                {"sketch": each.model_dump(), "method": "outline"} for each in sketches
            )
            report(f"outline {name}", f"{outline:.1f} ms")


def busy(data: Path, work: Path) -> None:
    """Eight clients for a minute, while both passes of indexing run. Any failed request ends the benchmark."""
    bodies = [json.dumps({"sketch": each.model_dump()}).encode() for each in drawings(data, count=200)]
    index = work / f"busy-{time.time_ns()}.index"
    with serving(index, data / "wang", data / "formats") as server:
        deadline = time.monotonic() + 60

        def client(number: int) -> list[float]:
            own = Server(server.process, server.url)
            times = []
            while time.monotonic() < deadline:
                times.append(
                    seconds(lambda: own.ask("search", bodies[(25 * number + len(times)) % len(bodies)]))
                )
                time.sleep(0.5)  # the next stroke
            return times

        with ThreadPoolExecutor(8) as pool:
            times = np.concatenate(list(pool.map(client, range(8))))
        status = json.loads(server.ask("status"))
    report(
        "8 clients during indexing",
        f"{len(times)} searches, no error, median {1000 * np.median(times):.0f} ms; "
        f"{status['pictures']} pictures read, {status['learned']} analysed",
    )


if __name__ == "__main__":
    run_parts(idm, arp, examples, http, busy)
