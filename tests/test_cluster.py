"""A real scheduler and two worker processes, on loopback."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from unittest import mock

import pytest
import scenes
from distributed import Client
from servers import serving, sketchfind, wait_until

from sketchfind import Arp, Auto, Library, Mpeg7
from sketchfind.cluster import Cluster, workers
from sketchfind.cluster.workers import result_of
from sketchfind.errors import ClusterUnavailable
from sketchfind.indexing import reading
from sketchfind.ink.drawing import Label, Stroke
from sketchfind.methods.auto import cascade
from sketchfind.methods.auto.term import Term
from sketchfind.methods.auto.terms.labels import LabelBoxes

DASK = [sys.executable, "-m", "dask"]
ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
DEADLY_FILE = """
import os
from sketchfind.indexing.decoder import Decoder
def read(self, path, size, real=Decoder.read):
    return os._exit(1) if path.endswith("003.jpg") else real(self, path, size)
Decoder.read = read
"""


class Machines:
    def __init__(self, folder, stack):
        self._folder, self._stack, self.workers = folder, stack, []
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = stack.enter_context(Client(self.address, set_as_default=False))

    def add_workers(self, count, *options):
        expected = len(self.client.nthreads()) + count
        for _ in range(count):
            self.workers.append(
                self._start("worker", self.address, "--nthreads", "1", *(options or ["--no-nanny"]))
            )
        self.client.wait_for_workers(expected, timeout=120)

    def _start(self, *arguments):
        settings = {
            "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "1",
            "DASK_TEMPORARY_DIRECTORY": str(self._folder),
        }
        process = subprocess.Popen(
            [*DASK, *arguments, *ON_LOOPBACK], env=os.environ | settings, stderr=subprocess.DEVNULL
        )
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process


@pytest.fixture
def machines(tmp_path):
    with ExitStack() as stack:
        yield Machines(tmp_path, stack)


def rankings(library):
    marks = [Stroke(points=[[99, 99]], tool=tool, width=90) for tool in ("paint", "empty")]
    sketch, example = scenes.drawing(3), scenes.photo(3)
    queries = [
        {"sketch": sketch, "method": method} for method in ("outline", "idm", "arp-idm", Arp(scale=True))
    ]
    queries += [
        {"like": example, "method": method}
        for method in ("auto", "mpeg7", "picturefinder", Mpeg7(prefilter=9))
    ]
    queries += [{"sketch": scenes.drawing(3, extra=marks), "text": "shapes", "method": Auto(mirrored=True)}]
    queries += [{"sketch": sketch, "like": example, "method": "outline+cs", "filter": "-name:00*"}]
    return [library.search(**query, limit=None) for query in queries]


def test_losing_a_worker_while_indexing_and_while_searching_changes_no_result(
    machines, tmp_path, network, monkeypatch
):
    monkeypatch.setattr(reading, "_BATCH_FILES", 1)
    folder = scenes.write_photos(tmp_path / "photos", range(40))
    with Library(tmp_path / "alone", network=network) as alone:
        alone.add(folder)
        expected = rankings(alone)
    machines.add_workers(2)
    with (
        Cluster(machines.address) as cluster,
        Library(tmp_path / "spread", network=network, cluster=cluster) as spread,
    ):
        report = spread.add(
            folder, progress=lambda step: step.stage == "reading" and step.done and machines.workers[0].kill()
        )
        assert (report.added, report.skipped, report.warnings, spread.info().learned) == (40, [], [], 40)
        machines.add_workers(1)
        assert rankings(spread) == expected
        assert [len(held) > 5 for held in machines.client.has_what().values()] == [True, True]

        def die_after_submitting(*arguments):
            machines.workers[1].kill()
            return workers.result_of(*arguments)

        monkeypatch.setattr("sketchfind.cluster.scanning.result_of", die_after_submitting)
        assert rankings(spread) == expected
        assert len(machines.client.nthreads()) == 1

        monkeypatch.setattr(workers, "PATIENCE_SECONDS", 1)
        machines.workers[2].kill()
        with pytest.raises(ClusterUnavailable, match="no workers"):
            spread.search(scenes.drawing(3), method="arp")


def test_workers_return_only_their_best_and_serve_uses_them(machines, tmp_path, network, monkeypatch):
    monkeypatch.setattr(cascade, "CANDIDATES", cascade.Cut(16, 0))
    for kind in (Term, LabelBoxes):
        monkeypatch.setattr(kind, "shortlist", 6)
    returned = []

    def counting(*arguments):
        returned.append(result := workers.result_of(*arguments))
        return result

    monkeypatch.setattr("sketchfind.cluster.scanning.result_of", counting)
    folder, index = scenes.write_photos(tmp_path / "photos", range(48)), tmp_path / "index"
    sketch = scenes.drawing(3).model_copy(update={"labels": [Label(text="a shape", box=(0, 0, 240, 180))]})
    with Library(index, network=network) as alone:
        alone.add(folder)
        expected = alone.search(sketch, limit=3)
    machines.add_workers(2)
    with Cluster(machines.address) as cluster, Library(index, network=network, cluster=cluster) as spread:
        assert spread.search(sketch, limit=3) == expected
    assert len(returned) == 2
    assert all(len(places) == len(scores) < 24 for places, scores in returned)

    def tasks():
        return sum(machines.client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    flags = ["--no-model", "--no-browser", "--port", "0", "--index", index, "--cluster", machines.address]
    with serving("serve", folder, *flags) as server:
        before = tasks()
        found = server.client.post("/api/search", json={"sketch": sketch.model_dump()}).json()["results"]
        assert (found[0]["id"], tasks() > before) == (expected[0].id, True)


def test_a_wait_that_dask_cancels_is_taken_up_again(machines):
    machines.add_workers(1)
    future = mock.Mock(**{"result.side_effect": [UnboundLocalError, 7], "done.return_value": False})
    assert result_of(machines.client, future) == 7


def test_a_file_that_kills_workers_is_skipped_by_name(machines, tmp_path):
    (tmp_path / "deadly.py").write_text(DEADLY_FILE)
    machines.add_workers(2, "--preload", tmp_path / "deadly.py")  # their nannies start them again
    folder = scenes.write_photos(tmp_path / "photos", range(8))
    result = sketchfind("index", folder, "--no-model", "--cluster", machines.address, "--json")
    assert result.stdout, result.stderr
    report = json.loads(result.stdout)
    assert (report["added"], [each["path"] for each in report["skipped"]]) == (
        7,
        [str(folder / "003.jpg")],
    ), result.stderr
    found = sketchfind(
        "search", "--like", folder / "001.jpg", "--method", "cs", "--cluster", machines.address
    )
    assert found.stdout == sketchfind("search", "--like", folder / "001.jpg", "--method", "cs").stdout != ""


def test_a_missing_scheduler_is_named(monkeypatch):
    monkeypatch.setattr("sketchfind.cluster.connection.PATIENCE_SECONDS", 1)
    with socket.socket() as ours:  # bound, so that nothing else is there, but not listening
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(ClusterUnavailable, match="no Dask scheduler answers"):
            Cluster(f"tcp://127.0.0.1:{ours.getsockname()[1]}")
