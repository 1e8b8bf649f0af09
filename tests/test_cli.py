"""The command line, as whole processes."""

import json
import os
import re
import subprocess

import pytest
import scenes
from PIL import Image
from servers import COMMAND, sketchfind


@pytest.fixture
def sketch(tmp_path):
    scenes.sketch_image(7).save(tmp_path / "sketch.png")
    return tmp_path / "sketch.png"


def as_json(*arguments):
    result = sketchfind(*arguments, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_the_main_job(tmp_path, sketch):
    folder = scenes.write_photos(tmp_path / "photos", range(10))
    (folder / "broken.jpg").write_bytes(b"x")
    indexed = sketchfind("index", folder, "--no-model")
    assert (indexed.returncode, indexed.stdout) == (0, "10 pictures added, 1 file skipped.\n")
    assert "broken.jpg" in indexed.stderr
    found = as_json("search", "--sketch", sketch, "-n", 3)
    assert (len(found["results"]), found["coverage"], found["results"][0]["path"]) == (
        3,
        0,
        str(folder / "007.jpg"),
    )
    assert set(found["results"][0]) >= {
        "id",
        "rank",
        "score",
        "width",
        "height",
        "tags",
        "page",
        "time",
        "offline",
    }
    info = as_json("info")
    assert (info["pictures"], info["format"], len(info["skipped"])) == (10, 2, 1)
    folder.rename(tmp_path / "moved")
    assert sketchfind("roots", "move", folder, tmp_path / "moved").returncode == 0
    assert as_json("roots", "list") == [
        {"path": str(tmp_path / "moved"), "excludes": [], "files": 10, "offline": False}
    ]
    assert sketchfind("roots", "remove", tmp_path / "moved").returncode == 0
    assert as_json("search", "--sketch", sketch)["results"] == []


def test_options_reach_the_method(gallery, sketch):
    from sketchfind import Arp

    found = as_json(
        "search",
        "--index",
        gallery.path,
        "--sketch",
        sketch,
        "--method",
        "arp",
        "--rotation",
        "--beta",
        "5..10",
    )
    expected = gallery.search(sketch, method=Arp(rotation=True, beta=(5, 10)))
    assert [hit["score"] for hit in found["results"]] == [hit.score for hit in expected]


@pytest.mark.linux("odd names")
def test_names_are_safe_in_a_table_and_exact_in_a_pipe(library, tmp_path, sketch):
    (folder := tmp_path / "photos").mkdir()
    path = os.fsencode(folder) + b"/\x1b[2J\xe9.jpg"
    scenes.photo(7).save(os.fsdecode(path))
    library.add(folder, model=False)
    search = ["search", "--index", library.path, "--sketch", sketch]
    table = sketchfind(*search, "--contact-sheet", tmp_path / "sheet.png").stdout
    assert "\\x1b[2J" in table
    assert Image.open(tmp_path / "sheet.png").width > 200
    assert subprocess.run([*COMMAND, *search, "--print0"], capture_output=True).stdout == path + b"\0"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["search", "--sketch", "blank.png"], "blank"),
        (["search", "--sketch", "missing.png"], "missing.png"),
        (["search", "--sketch", "sketch.png", "--index", "nowhere"], "there is no index"),
        (["search", "--sketch", "sketch.png", "--method", "idm", "--warp", "6"], "warp must be"),
        (["search", "--sketch", "sketch.png", "--warp", "2"], "no option warp"),
        (["search", "--filter", '"open'], "never closed"),
        (["index", "nowhere"], "no folder"),
        (["index", "--add-beta", "99"], "beta must be"),
        (["describe", "missing.jpg"], "missing.jpg"),
        (["serve", "--read-only", "--index", "nowhere", "--port", "0"], "there is no index"),
    ],
)
def test_bad_input_gets_one_line(gallery, sketch, arguments, cause):
    Image.new("L", (50, 50), 255).save(sketch.with_name("blank.png"))
    result = sketchfind(*arguments, env={"SKETCHFIND_INDEX": str(gallery.path)}, cwd=sketch.parent)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, result.stdout, cause in line) == (1, "", True), line


def test_with_no_network_the_rest_works_and_the_next_run_fills_in(tmp_path, sketch, network):
    folder = scenes.write_photos(tmp_path / "photos", [7, 8])
    cut_off = {
        "SKETCHFIND_CACHE": str(tmp_path / "cache"),
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "HF_HUB_OFFLINE": "1",
    }
    result = sketchfind("index", folder, env=cut_off | {"SKETCHFIND_MODEL": ""})
    assert (result.returncode, "could not be downloaded" in result.stderr) == (0, True), result.stderr
    assert as_json("search", "--sketch", sketch)["coverage"] == 0
    assert sketchfind("index").returncode == 0
    assert as_json("search", "--sketch", sketch)["coverage"] == 1


def test_describe_and_paper(sketch):
    (description,) = as_json("describe", sketch)
    assert (description["width"], len(description["ehd"])) == (480, 80)
    assert sketchfind("paper", "--paper", "letter", cwd=sketch.parent).returncode == 0
    assert sketch.with_name("sketchfind-sheet.pdf").read_bytes().startswith(b"%PDF")


def test_help_and_info_load_nothing_heavy(gallery):
    for arguments in (["--help"], ["info", "--index", gallery.path]):
        imported = sketchfind(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        assert not re.search(r"\| +(numpy|numba|cv2|fastapi|onnxruntime)$", imported, re.MULTILINE)
