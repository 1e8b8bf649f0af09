import csv
import json
import os
import re
from pathlib import Path

import pytest
from servers import sketchfind
from study.simulated import take_part, timed_drawing
from typer.testing import CliRunner

from sketchfind.cli.app import app
from sketchfind.errors import InputError
from sketchfind.study.store import Study

HOSTILE = '=1+1 <script>alert("x")</script>'

ADDED_METHOD = """
from sketchfind.search.method import Method

class Backwards(Method):
    name, summary, takes = "backwards", "The last row first.", ("like",)

    def score(self, search):
        return search.rows
"""


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def page_of(study):
    return (study.folder / "report.html").read_text(encoding="utf-8")


def no_similar(tiles):
    return [tile.picture for tile in tiles].index(None)


def test_create_says_what_participants_will_see(tagged, tmp_path):
    folder, consent = tmp_path / "study", tmp_path / "consent.txt"
    consent.write_text("Ja, gern. ✓", encoding="utf-8")
    options = "--filter", "shore", "--measures", "cs,eh", "--add", "auto", "--trials", 5, "--consent", consent
    result = run("study", "create", folder, "--index", tagged.path, *options)
    assert "Participants may see 15 pictures that match shore" in result.stdout
    assert (
        "Measures: cs, eh, auto, random, tags." in result.stdout and str(folder / "pictures") in result.stdout
    )
    assert "auto: only the example's colours and edges were used" in result.stderr
    assert all((folder / row["copy"]).is_file() for row in read_csv(folder / "pictures.csv"))
    with Study(folder) as study:
        assert study.design.consent == "Ja, gern. ✓"


@pytest.mark.parametrize(
    "options",
    [
        ("--live", "auto"),
        ("--kind", "known-item", "--add", "cs"),
        ("--gallery", 5),
        ("--consent", "absent.txt"),
    ],
)
def test_options_that_do_not_fit_are_refused(tagged, tmp_path, options):
    with pytest.raises(InputError):
        run("study", "create", tmp_path / "study", "--index", tagged.path, *options)


def test_a_method_of_another_package_can_be_added(tagged, tmp_path):
    (package := tmp_path / "site" / "backwards-1.0.dist-info").mkdir(parents=True)
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: backwards\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text("[sketchfind.methods]\nbackwards = backwards:Backwards\n")
    (package.parent / "backwards.py").write_text(ADDED_METHOD)
    path = os.pathsep.join(filter(None, [str(package.parent), os.environ.get("PYTHONPATH")]))
    options = "--index", tagged.path, "--measures", "backwards", "--queries", 3, "--json"
    made = sketchfind("study", "create", tmp_path / "study", *options, env={"PYTHONPATH": path})
    assert json.loads(made.stdout)["measures"] == ["backwards", "random", "tags"]
    with Study(tmp_path / "study") as study:  # from here on, without the package
        take_part(
            study, 50, lambda tiles: next(at for at, tile in enumerate(tiles) if "backwards" in tile.measures)
        )
    best = json.loads(run("study", "report", tmp_path / "study", "--json").stdout)["measures"][0]
    assert (best["name"], best["share"]["mean"], best["own"]) == ("backwards", 1, 1)


def test_the_report_drops_flags_and_excludes(study):
    assert json.loads(run("study", "report", study.folder, "--json").stdout)["measures"] == []
    take_part(study, 49, no_similar)
    run("study", "report", study.folder)
    assert "No participant is included" in page_of(study)
    take_part(study, 50, no_similar, plates_read=5, nickname=HOSTILE)
    take_part(study, 60, lambda tiles: (no_similar(tiles) + 1) % 8, plates_read=4)

    report = json.loads(run("study", "report", study.folder, "--json").stdout)
    assert report == json.loads((study.folder / "report.json").read_text())
    assert [each["dropped"] for each in report["participants"]] == ["under 50 answers", None, None]
    assert [each["passed_screening"] for each in report["participants"]] == [True, True, False]
    assert report["no_similar"]["mean"] == 0.5  # a mean of participants, not of answers
    assert "&lt;script&gt;" in page_of(study) and "<script" not in page_of(study)
    assert set(re.findall(r'(?:src|href)="(\w*)', page_of(study))) == {"data"}

    report = json.loads(run("study", "report", study.folder, "--json", "--exclude-failed").stdout)
    assert (report["included"], report["no_similar"]["mean"]) == (1, 1)


def test_the_export_has_every_tile_and_no_formula(study):
    take_part(study, 3, no_similar, nickname=HOSTILE, gender="@x")
    people, answers, tiles = map(
        read_csv, map(Path, run("study", "export", study.folder).stdout.splitlines())
    )
    assert [people[0][name] for name in ("nickname", "gender", "simulated")] == [f"'{HOSTILE}", "'@x", "1"]
    assert [row["shows"] for row in answers] == ["no similar"] * 3
    assert [row["place"] for row in tiles if row["chosen"] == "1"] == [row["place"] for row in answers]
    assert len(tiles) == 24 and sum(len(row["measures"].split(";")) for row in tiles if row["measures"]) == 21


def test_evaluate_reads_the_export_of_a_known_item_study(gallery, tmp_path, serve, visit, stack):
    folder, photos = tmp_path / "study", gallery.info().roots[0].path
    targets = [part for seed in (3, 4, 5) for part in ("--target", photos / f"{seed:03d}.jpg")]
    run("study", "create", folder, "--kind", "known-item", "--index", gallery.path, *targets)
    study = stack.enter_context(Study(folder))
    seeds = {f"pictures/{each.name}": int(each.path.stem) for each in study.pictures}
    url = serve(study)
    careful, idle = visit(url).join(nickname=HOSTILE), visit(url).join()
    while upcoming := careful.state()["upcoming"]:
        careful.hand_in(
            upcoming[0]["number"], timed_drawing(seeds[upcoming[0]["picture"]])
        ).raise_for_status()
    idle.hand_in(1, None)
    idle.hand_in(2, {"width": 640, "height": 480, "strokes": [{"points": [[0, 0, 0.5, 10]]}]})

    run("study", "export", folder)
    table = folder / "export" / "queries.csv"
    rows = read_csv(table)
    assert json.loads((table.parent / rows[0]["sketch"]).read_text())["strokes"][1]["points"][2][3] == 1002
    result = json.loads(
        run("evaluate", table, "--index", gallery.path, "--method", "outline", "--json").stdout
    )
    assert (result["ranks"][:3], len(result["ranks"])) == ([1, 1, 1], 4)  # with the dot, but not the skip

    report = json.loads(run("study", "report", folder, "--json").stdout)
    assert (report["sketches"], sum(each["skipped"] for each in report["targets"])) == (4, 1)
    assert page_of(study).count("data:image/svg+xml") == 4 and "<script" not in page_of(study)
