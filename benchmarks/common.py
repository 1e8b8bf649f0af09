"""What the benchmarks share: arguments, timing, and a server in a process of its own."""

import argparse
import http.client
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

from sketchfind.files.paths import absolute
from sketchfind.files.tables import read_table
from sketchfind.ink.read import read_editable

COMMAND = [sys.executable, "-m", "sketchfind"]


def run_parts(*parts: Callable[[Path, Path], None]) -> None:
    """The command line of a benchmark made of several parts."""
    by_name = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=absolute, help="the measurement data")
    parser.add_argument("work", type=absolute, help="a folder that keeps indexes between runs")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(by_name)}; all by default")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    for name in arguments.parts or by_name:
        by_name[name](arguments.data, arguments.work)


def report(name: str, figures: str) -> None:
    print(f"{name:<58} {figures}", flush=True)


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def median_ms(work: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    """Over all inputs but the first, which warms up."""
    return 1000 * statistics.median([seconds(lambda each=each: work(each)) for each in inputs][1:])


def drawings(
    data: Path, table: str = "memory.csv", count: int = 31, gallery: str = "known-item"
) -> list[Any]:
    """Different sketches as strokes, so that no answer comes from a cache."""
    rows = read_table(data / gallery / table, ["sketch"])
    return [read_editable(data / gallery / row["sketch"])[0] for row in rows[:: len(rows) // count][:count]]


class Server:
    def __init__(self, process: subprocess.Popen[str], url: str) -> None:
        self.process = process
        self.url = url
        self._connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=600)
        self._headers = {"Content-Type": "application/json"}
        for secret in parse_qs(urlsplit(url).query).get("secret", []):
            self._headers["Authorization"] = f"Bearer {secret}"
        self._asked_at = 0.0

    def ask(self, path: str, body: object = None) -> bytes:
        content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        if time.monotonic() - self._asked_at > 2:
            self._connection.close()  # the server may have given up on it meanwhile
        self._asked_at = time.monotonic()
        self._connection.request("POST" if content else "GET", f"/api/{path}", content, self._headers)
        response = self._connection.getresponse()
        answer = response.read()
        assert response.status == 200, answer
        return answer

    def search_ms(self, bodies: Iterable[object]) -> float:
        return median_ms(
            lambda body: self.ask("search", body), [json.dumps(body).encode() for body in bodies]
        )


def serving(index: Path, *arguments: object) -> AbstractContextManager[Server]:
    """Read-only unless there are other arguments, so that nothing is indexed meanwhile."""
    return started("serve", "--index", index, "--no-browser", *(arguments or ["--read-only"]))


@contextmanager
def started(*arguments: object) -> Iterator[Server]:
    """A command that serves."""
    command = [*COMMAND, *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield Server(process, process.stdout.readline().strip())
        finally:
            process.terminate()
