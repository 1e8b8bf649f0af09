"""Broken files, dying decoders, kills, full disks and rival writers."""

import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
import time

import pytest
import scenes
from scenes import seeds_of
from servers import COMMAND, sketchfind, wait_until

from sketchfind import Library
from sketchfind.errors import IndexBusy, IndexUnavailable, SketchfindError
from sketchfind.indexing import decoder, survey
from sketchfind.store import database

FAULTY_WORKER = """
import faulthandler, time
from sketchfind.indexing import worker
real = worker.read_pictures
def faulty(data, name, **options):
    print("noise on stdout", flush=True)
    if name == "001.jpg": faulthandler._sigsegv()
    if name == "002.jpg": time.sleep(600)
    return real(data, name, **options)
worker.read_pictures = faulty
worker.main()
"""

# Small batches and instant compaction give a kill many moments to hit. It says when its imports are done.
BUSY_INDEXER = """
import sys
from sketchfind import Library
from sketchfind.indexing import reading, run
from sketchfind.indexing import needs
reading._BATCH_FILES = 1
print(flush=True)
Library(sys.argv[1]).add(sys.argv[2], model=False)
"""


def test_an_unreadable_file_is_skipped_by_name_until_it_changes(library, tmp_path, monkeypatch):
    folder = scenes.write_photos(tmp_path / "photos", range(3))
    (folder / "001.jpg").write_bytes(b"not a picture")
    report = library.add(folder, model=False)
    assert (report.added, [each.path.name for each in report.skipped]) == (2, ["001.jpg"])
    with monkeypatch.context() as no_decoders:
        no_decoders.setattr(decoder, "COMMAND", None)
        assert library.add(model=False).skipped == library.info().skipped == report.skipped
    scenes.write_photos(folder, [1])
    assert (library.add(model=False).added, library.info().skipped) == (1, [])


def test_a_decoder_that_crashes_or_hangs_costs_that_one_file(library, tmp_path, monkeypatch):
    monkeypatch.setattr(decoder, "COMMAND", [sys.executable, "-c", FAULTY_WORKER])
    monkeypatch.setattr(decoder, "PATIENCE_SECONDS", 3)
    report = library.add(scenes.write_photos(tmp_path / "photos", range(8)), model=False)
    assert report.added == 6
    assert [(each.path.name, each.reason) for each in report.skipped] == [
        ("001.jpg", "the decoder crashed"),
        ("002.jpg", "the decoder gave no answer in 3 seconds"),
    ]


def test_a_disk_that_stalls_costs_no_photo(library, tmp_path, monkeypatch):
    stalling = f"""
import os, time
from sketchfind.indexing import worker
real = worker.content_of
worker.content_of = lambda path: time.sleep(600) if os.path.exists({str(tmp_path / "asleep")!r}) else real(path)
worker.main()
"""
    real_start = decoder.Decoder._start
    monkeypatch.setattr(decoder, "COMMAND", [sys.executable, "-c", stalling])
    with monkeypatch.context() as asleep:
        (tmp_path / "asleep").touch()
        # Impatient only once the process is up, however long that takes.
        asleep.setattr(
            decoder.Decoder,
            "_start",
            lambda self: (real_start(self), asleep.setattr(decoder, "PATIENCE_SECONDS", 0.1)),
        )
        (skipped,) = library.add(scenes.write_photos(tmp_path / "photos", [1]), model=False).skipped
    assert "disk gave no answer" in skipped.reason
    (tmp_path / "asleep").unlink()
    assert (library.add(model=False).added, library.info().skipped) == (1, [])


def test_a_decoder_that_cannot_start_blames_no_file(library, tmp_path, monkeypatch):
    monkeypatch.setattr(decoder, "COMMAND", [sys.executable, "-c", "pass"])
    with pytest.raises(SketchfindError, match="cannot start a decoder"):
        library.add(scenes.write_photos(tmp_path / "photos", [1]), model=False)
    assert library.info().skipped == []


def test_a_read_error_keeps_the_picture_and_is_tried_again(library, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(5, "Input/output error")

    folder = scenes.write_photos(tmp_path / "photos", [1])
    library.add(folder, model=False)
    os.utime(folder / "001.jpg")
    with monkeypatch.context() as flaky_share:
        flaky_share.setattr(decoder.Decoder, "read", fail)
        assert library.add(model=False).skipped[0].reason == "Input/output error"
    assert len(library) == 1
    assert library.add(model=False).skipped == []


def test_files_wait_for_their_extra(library, tmp_path, monkeypatch):
    pillow_heif = pytest.importorskip("pillow_heif")
    (folder := tmp_path / "photos").mkdir()
    for seed in (1, 2):
        pillow_heif.from_pillow(scenes.photo(seed)).save(folder / f"{seed}.heic")
    without = (
        "import sys; sys.modules['pillow_heif'] = None; from sketchfind.indexing.worker import main; main()"
    )
    with monkeypatch.context() as lacking:
        lacking.setattr(decoder, "COMMAND", [sys.executable, "-c", without])
        lacking.setattr(survey, "extra_installed", lambda _: False)
        assert [each.extra for each in library.add(folder, model=False).skipped] == ["heic", "heic"]
        lacking.setattr(decoder, "COMMAND", None)  # they are not read again
        again = library.add(model=False)
        assert (len(again.skipped), again.unchanged) == (2, 0)
    (line,) = [
        line for line in sketchfind("info", "--index", library.path).stdout.splitlines() if "skipped" in line
    ]
    assert "2 files" in line
    assert "pip install" in line
    assert library.add(model=False).added == 2


@pytest.mark.linux("nice values")
def test_decoders_run_at_a_low_priority():
    worker = decoder.Decoder()
    worker.read(__file__, 0)
    assert os.getpriority(os.PRIO_PROCESS, worker._process.pid) >= 10
    worker.close()


def answers(library):
    queries = [{"sketch": scenes.drawing(3), "method": method} for method in ("auto", "arp", "idm")]
    queries += [{"like": scenes.photo(3), "method": "mpeg7"}, {"filter": "kind:photo"}]
    return [library.search(**query, limit=None) for query in queries]


def test_fifty_kills_each_end_in_the_results_of_an_uninterrupted_run(tmp_path):
    """Each run has new, deleted and moved files to deal with, and so compacts too. Every fifth makes the index."""
    folder = scenes.write_photos(tmp_path / "photos", range(12))
    with Library(tmp_path / "start") as start:
        start.add(folder, model=False)
    for seed in (0, 1, 2):
        (folder / f"{seed:03d}.jpg").unlink()
    (folder / "004.jpg").rename(scenes.write_photos(folder / "new", range(12, 24)) / "004.jpg")
    with Library(tmp_path / "whole") as whole:
        whole.add(folder, model=False)
        expected = answers(whole)

    def indexer(fresh):
        shutil.rmtree(index, ignore_errors=True)
        if not fresh:
            shutil.copytree(tmp_path / "start", index)
        process = subprocess.Popen(
            [sys.executable, "-c", BUSY_INDEXER, index, folder], stdout=subprocess.PIPE
        )
        process.stdout.readline()
        return process

    index, moments, interrupted = tmp_path / "index", random.Random(4), 0
    with indexer(fresh=False):
        started = time.monotonic()
    duration = time.monotonic() - started
    while interrupted < 50:
        with indexer(fresh=interrupted % 5 == 0) as process:
            time.sleep(moments.uniform(0, duration))
            process.kill()
        interrupted += process.returncode == (1 if sys.platform == "win32" else -signal.SIGKILL)
        with Library(index) as library:
            if len(library):  # whatever it holds by now, it answers truly
                final = {hit.id: hit.score for hit in expected[1]}
                hits = library.search(scenes.drawing(3), method="arp", limit=None)
                assert len(hits) == len(library)
                assert all(hit.score == final[hit.id] for hit in hits if hit.id in final)
            library.add(folder, model=False)
            assert answers(library) == expected


@pytest.mark.linux("signals")
def test_ctrl_c_ends_quietly_and_blames_no_file(tmp_path):
    folder, index = scenes.write_photos(tmp_path / "photos", range(300)), tmp_path / "index"
    command = [*COMMAND, "index", folder, "--index", index, "--no-model"]

    def as_in_a_terminal():
        os.setsid()
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a test run in the background ignores it

    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=as_in_a_terminal) as process:
        assert "Reading" in process.stderr.readline()
        time.sleep(0.3)
        os.killpg(process.pid, signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    with Library(index) as library:
        assert (library.add(model=False).skipped, len(library)) == ([], 300)


@pytest.mark.parametrize("kilobytes", [40, 300, 500])
@pytest.mark.linux("a limit on file sizes")
def test_a_full_disk_is_one_line_and_the_next_run_goes_on(tmp_path, kilobytes):
    def fill_disk():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (kilobytes * 1000, kilobytes * 1000))

    folder = scenes.write_photos(tmp_path / "photos", range(5))
    with Library(tmp_path / "index") as library:
        library.add(folder, model=False)
    scenes.write_photos(folder, range(5, 100))
    result = sketchfind("index", "--index", tmp_path / "index", "--no-model", preexec_fn=fill_disk)
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("error: cannot use the index")
    with Library(tmp_path / "index") as library:
        assert seeds_of(library.search(scenes.drawing(2)))[0] == 2
        library.add(model=False)
        assert (len(library), seeds_of(library.search(scenes.drawing(77)))[0]) == (100, 77)


def test_searches_work_during_indexing_and_a_second_writer_is_told(library, tmp_path, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0.1)
    monkeypatch.setattr("sketchfind.indexing.reading._BATCH_FILES", 1)
    folder, paused, resume = (
        scenes.write_photos(tmp_path / "photos", range(20)),
        threading.Event(),
        threading.Event(),
    )

    def pause(step):
        if step.stage == "reading" and step.done:
            assert step.seconds_left is not None
            paused.set()
            resume.wait()

    writer = threading.Thread(target=library.add, args=[folder], kwargs={"model": False, "progress": pause})
    writer.start()
    try:
        wait_until(paused.is_set)
        with Library(library.path) as other:
            assert 0 < len(other.search(scenes.drawing(1))) < 20
            with pytest.raises(IndexBusy, match="another sketchfind is writing"):
                other.add(folder)
    finally:
        resume.set()
        writer.join()
    assert len(library.search(scenes.drawing(1))) == 20


def test_a_newer_index_is_refused_untouched(library, tmp_path):
    folder = scenes.write_photos(tmp_path / "photos", [1])
    library.add(folder, model=False)
    library.close()
    catalogue = sqlite3.connect(library.path / "catalogue.sqlite")
    catalogue.execute("PRAGMA user_version = 99")
    catalogue.close()
    before = {path: path.read_bytes() for path in library.path.rglob("*") if path.is_file()}
    for use in (
        lambda: library.add(folder),
        library.info,
        lambda: library.search(filter="x"),
        lambda: library.remove_root(folder),
    ):
        with pytest.raises(IndexUnavailable, match="newer sketchfind"):
            use()
    assert {path: path.read_bytes() for path in library.path.rglob("*") if path.is_file()} == before


def test_an_index_is_never_made_among_other_files(tmp_path):
    folder = scenes.write_photos(tmp_path / "photos", [1])
    with pytest.raises(IndexUnavailable, match="holds other files"):
        Library(folder).add(scenes.write_photos(tmp_path / "more", [2]))
    assert os.listdir(folder) == ["001.jpg"]
