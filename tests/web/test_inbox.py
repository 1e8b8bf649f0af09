import itertools

import pytest
import scenes
from ink.drawn import encode

from sketchfind.web.inbox import Inbox

SCAN = encode(scenes.sketch_image(3))


@pytest.fixture
def drop(tmp_path):
    """Writes a file, lets some seconds pass, and gives the latest item's name and error."""
    inbox, clock = Inbox(tmp_path), itertools.count()

    def drop(name, content, seconds=10):
        (tmp_path / name).write_bytes(content)
        for _ in range(seconds):
            inbox.look(next(clock))
        return inbox.latest and (inbox.latest.name, inbox.latest.error)

    drop.inbox = inbox
    return drop


def test_side_files_are_passed_over(drop):
    drop("scan.png", SCAN)
    drop.inbox.take()
    side_files = {
        "Thumbs.db": b"\xd0\xcf\x11\xe0",
        "desktop.ini": b"[.ShellClassInfo]",
        "scan.xml": b"<job><dpi>300</dpi></job>",
        "scan.json": b'{"width": 2480, "height": 3508}',
        "scan.THM": SCAN,
        "._scan.png": b"\0\5\x16\7",
    }
    for name, content in side_files.items():
        assert drop(name, content) == ("scan.png", None)


def test_a_file_that_is_still_being_written_is_waited_for(drop):
    assert drop("scan.png", SCAN[:100], seconds=4) is None
    assert drop("scan.png", SCAN) == ("scan.png", None)
    assert drop.inbox.latest.number == 1


def test_a_complaint_waits_until_the_drawing_before_it_is_taken(drop):
    drop("labels.json", b'{"width": 8, "height": 6, "labels": [{"text": "dog", "box": [0, 0, 4, 4]}]}')
    assert drop("blank.inkml", b"<ink/>") == ("labels.json", None)
    assert drop.inbox.take().content.drawing.labels[0].text == "dog"
    name, error = drop("notes.txt", b"hello")
    assert (name, "blank" in error) == ("blank.inkml", True)
