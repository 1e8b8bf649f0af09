"""A method in another installed package works everywhere, with no change in sketchfind."""

import json
import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import numpy as np
import pytest
import scenes
from servers import serving, sketchfind

from sketchfind.study.store import Study

EXAMPLE = Path(__file__).parent / "example_plugin"


def build_wheel(folder):
    """From the example's own pyproject.toml, since a build backend would have to be downloaded."""
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    stem = f"{project['name'].replace('-', '_')}-{project['version']}"
    metadata = {
        "METADATA": f"Metadata-Version: 2.1\nName: {project['name']}\nVersion: {project['version']}\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
        "entry_points.txt": "".join(
            f"[{group}]\n" + "".join(f"{name} = {value}\n" for name, value in points.items())
            for group, points in project["entry-points"].items()
        ),
    }
    with zipfile.ZipFile(path := folder / f"{stem}-py3-none-any.whl", "w") as wheel:
        wheel.write(EXAMPLE / "sketchfind_profiles.py", "sketchfind_profiles.py")
        for name, text in metadata.items():
            wheel.writestr(f"{stem}.dist-info/{name}", text)
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("plugin")


@pytest.fixture(scope="module")
def environment(folder):
    """Has the example installed, and an index that was begun before it was."""
    environment = {"SKETCHFIND_INDEX": str(folder / "index")}
    photos = scenes.write_photos(folder / "photos", range(14))
    assert sketchfind("index", photos, "--no-model", env=environment).returncode == 0
    install = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--target", folder / "site"]
    subprocess.run([*install, build_wheel(folder)], check=True, capture_output=True)
    paths = filter(None, [str(folder / "site"), os.environ.get("PYTHONPATH")])
    environment["PYTHONPATH"] = os.pathsep.join(paths)
    scenes.write_photos(photos, [14, 15])
    assert sketchfind("index", "--no-model", env=environment).returncode == 0
    for seed in 3, 15:
        scenes.sketch_image(seed).save(folder / f"{seed}.png")
    return environment


@pytest.fixture(scope="module")
def run(folder, environment):
    def run(*arguments):
        done = sketchfind(*arguments, "--json", env=environment, cwd=folder)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def test_index_computes_its_feature_for_old_and_new_pictures(run, folder):
    run("export", "arrays", "--feature", "profiles")
    profiles = np.load(folder / "arrays" / "profiles.npy")
    assert profiles.shape == (16, 2, 32)
    np.testing.assert_allclose(profiles.sum(axis=2), 1, rtol=1e-4)


def test_search_takes_its_option_as_a_flag(run):
    both, rows = (
        run("search", "--sketch", "3.png", "--method", "profiles", *flag)["results"][0]
        for flag in ([], ["--axis", "rows"])
    )
    assert Path(both["path"]).name == Path(rows["path"]).name == "003.jpg"
    assert both["score"] < rows["score"] < 0


def test_fusion_adds_its_ranks(run):
    best = run("search", "--sketch", "15.png", "--method", "profiles+outline")["results"][0]
    assert (Path(best["path"]).name, best["score"]) == ("015.jpg", -2)


def test_evaluate_sweeps_its_option(run, folder):
    (folder / "queries.csv").write_text("sketch,photo\n3.png,003.jpg\n15.png,015.jpg\n")
    settings = run("evaluate", "queries.csv", "--method", "profiles", "--sweep", "axis=both,rows")["settings"]
    assert [each["setting"] for each in settings] == ["profiles", "profiles axis=rows"]
    assert settings[0]["ranks"] == [1, 1]


def test_the_api_lists_it(environment):
    with serving(
        "serve", "--no-model", "--no-browser", "--read-only", "--port", 0, env=environment
    ) as server:
        methods = server.client.get("api/methods").json()
    ((option,),) = (method["options"] for method in methods if method["name"] == "profiles")
    assert (option["name"], option["choices"]) == ("axis", ["both", "rows", "columns"])


def test_a_study_offers_its_top_ten(run, folder):
    made = run("study", "create", "study", "--measures", "profiles", "--trials", "3")
    assert "profiles" in made["measures"]
    with Study(folder / "study") as study:
        assert study.own_shares()["profiles"] == 1


def test_the_manual_shows_this_example():
    manual = (Path(__file__).parents[1] / "docs" / "adding-a-method.md").read_text(encoding="utf-8")
    for name in "pyproject.toml", "sketchfind_profiles.py":
        assert (EXAMPLE / name).read_text(encoding="utf-8") in manual
