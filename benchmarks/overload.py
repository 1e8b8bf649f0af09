"""One visitor's worst requests, while another searches: `python -m benchmarks.overload INDEX`. Linux only.

The server's private memory is capped at 1.5 GB once it is ready.
"""

import argparse
import base64
import io
import itertools
import json
import socket
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
from PIL import Image

from benchmarks.common import report, serving

CAP_BYTES = 1500 * 10**6
_LARGEST = 63 * 2**20
_numbers = itertools.count()


def small_search() -> bytes:
    """Another each time, so that no answer comes from a cache."""
    points = [[10, 80], [next(_numbers) % 9000 / 100, 20], [90, 80]]
    return json.dumps({"sketch": {"width": 100, "height": 100, "strokes": [{"points": points}]}}).encode()


def cases(address: str) -> dict[str, Callable[[], list[int]]]:
    """Each sends its requests to the server at this printed address, and returns their statuses."""
    url = httpx.URL(address).copy_with(path="/api/search")

    def send(body: bytes, times: int = 1) -> list[int]:
        def once(_: int) -> int:
            headers = {"Content-Type": "application/json"}
            return httpx.post(url, content=body, headers=headers, timeout=120).status_code

        with ThreadPoolExecutor(times) as pool:
            return list(pool.map(once, range(times)))

    def abandon(times: int, extra_length: int = 0) -> list[int]:
        for _ in range(times):
            body = small_search()
            head = (
                f"POST {url.raw_path.decode()} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json"
            )
            with socket.create_connection((url.host, url.port)) as connection:
                connection.sendall(
                    f"{head}\r\nContent-Length: {len(body) + extra_length}\r\n\r\n".encode() + body
                )
        return send(small_search())

    def drawing(points: bytes) -> bytes:
        return b'{"sketch":{"width":9,"height":9,"strokes":[{"points":[%b]}]}}' % points[:-1]

    return {
        "a WebP of 15,900 pixels square": lambda: send(
            b'{"like_file":"%b"}' % base64.b64encode(_huge_webp())
        ),
        "4 MiB of points:[0,0,...]": lambda: send(drawing(b"0," * 2**21)),
        "63 MiB of points:[[],[],...]": lambda: send(drawing(b"[]," * (_LARGEST // 3))),
        "the largest legal drawing, four times": lambda: send(drawing(b"[1.5,2.5,0.5,9.5]," * 500_000), 4),
        "300,000 unknown fields": lambda: send(json.dumps(dict.fromkeys(range(300_000), 0)).encode()),
        "twelve bodies of 63 MiB": lambda: send(b'{"like_file":"%b"}' % (b"A" * _LARGEST), 12),
        "63 MiB of words with an emoji": lambda: send(b'{"text":"%b\xf0\x9f\x90\x88"}' % (b"a" * _LARGEST)),
        "140 abandoned searches, then one": lambda: abandon(140),
        "140 dropped uploads, then a search": lambda: abandon(140, 1000),
    }


@contextmanager
def searching_meanwhile(address: str) -> Iterator[list[tuple[int, float]]]:
    """Yields a list that grows by the status and the seconds of each of another client's searches."""
    answers: list[tuple[int, float]] = []
    done = threading.Event()

    def search() -> None:
        url = httpx.URL(address).copy_with(path="/api/search")
        with httpx.Client(headers={"Content-Type": "application/json"}, timeout=120) as client:
            while not answers or not done.wait(0.05):
                started = time.perf_counter()
                status = client.post(url, content=small_search()).status_code
                answers.append((status, time.perf_counter() - started))

    with ThreadPoolExecutor(1) as pool:
        searcher = pool.submit(search)
        try:
            yield answers
        finally:
            done.set()
        searcher.result()


def cap_memory(pid: int) -> None:
    import resource

    resource.prlimit(pid, resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))


def _huge_webp() -> bytes:
    """One pixel's data, which takes no bits, under a header that claims more."""
    Image.new("RGB", (1, 1)).save(stream := io.BytesIO(), "WEBP", lossless=True)
    content = stream.getvalue()
    return content[:21] + (15_899 | 15_899 << 14).to_bytes(4, "little") + content[25:]


def _megabytes(pid: int, field: str) -> int:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition(f"{field}:")[2].split()[0]) // 1000


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("index", type=Path)
    with serving(parser.parse_args().index) as server:
        pid = server.process.pid
        cap_memory(pid)
        with searching_meanwhile(server.url) as calm:
            time.sleep(2)
        usual = sorted(seconds for _, seconds in calm)[len(calm) // 2]
        memory = f"{_megabytes(pid, 'VmRSS')} MB resident, {_megabytes(pid, 'VmData')} MB private"
        report("idle", f"{memory}; a search takes {usual:.2f} s")
        for name, case in cases(server.url).items():
            Path(f"/proc/{pid}/clear_refs").write_text("5")  # resets the peak
            started = time.perf_counter()
            with searching_meanwhile(server.url) as others:
                statuses = Counter(case())
            figures = f"{dict(statuses)} in {time.perf_counter() - started:.1f} s, peak {_megabytes(pid, 'VmHWM')} MB"
            slowest = max(seconds for _, seconds in others)
            report(name, f"{figures}; the other's {set(dict(others))}, at most {slowest:.2f} s")


if __name__ == "__main__":
    main()
