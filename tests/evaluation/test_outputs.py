import csv
import json
import sys

import pytest
from PIL import Image

from sketchfind.cli import main

MARKUP = "=<b>sea</b> OR sea"


@pytest.fixture
def evaluate(tagged, monkeypatch, capsys):
    """Runs the command in this process, and returns its exit code and what it printed."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["", "evaluate", *map(str, arguments), "--index", str(tagged.path)])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, capsys.readouterr()

    return run


@pytest.fixture
def queries(table):
    rows = ["0.png,000.jpg,boat", f"1.png,001.jpg,{MARKUP}", "2.png,photos/001.jpg,", "3.png,<i>lost.jpg,"]
    return table("sketch,photo,filter", *rows)


@pytest.fixture
def written(evaluate, queries, tmp_path):
    sweep = ["--method", "outline", "--method", "arp", "--sweep", "beta=8,20", "--filter"]
    code, printed = evaluate(queries, *sweep, "--trec-depth", 3, "--out", tmp_path / "out")
    assert code == 0
    assert "arp oracle (best of 2)" in printed.out
    return tmp_path / "out"


def read_csv(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def read_trec(path):
    return [line.split() for line in path.read_text().splitlines()]


def test_one_setting_as_json(evaluate, queries):
    figures = json.loads(evaluate(queries, "--method", "idm", "--warp", 1, "--cutoff", 1, "--json")[1].out)
    assert set(figures) == {
        *("method", "options", "recall@1", "recall@10", "recall@100", "queries", "misses", "best", "worst"),
        *("first_quartile", "median", "third_quartile", "mean", "anmrr", "cutoff"),
        *("pictures", "ranks", "coverage", "warnings", "setting", "fixed", "parts", "median_ms", "p90_ms"),
    }
    assert (figures["options"]["warp"], figures["recall@1"], figures["anmrr"]) == (1, 0.5, 0.5)
    assert figures["ranks"][3] is None


def test_a_sweep_as_json(evaluate, queries):
    figures = json.loads(evaluate(queries, "--method", "random", "--sweep", "seed=4,5", "--json")[1].out)
    first, second = figures["settings"]
    assert (first["options"], first["fixed"], second["fixed"]) == ({"seed": 4}, True, False)
    assert figures["oracles"][0]["ranks"] == [*map(min, first["ranks"][:3], second["ranks"]), None]


def test_the_files_agree(written):
    ranks = read_csv(written / "ranks.csv")
    assert len(ranks) == 4 * 3
    assert (ranks[0]["setting"], ranks[0]["rank"], ranks[0]["nmrr"]) == ("outline", "1.0", "0.0")
    assert (ranks[-1]["rank"], ranks[-1]["nmrr"]) == ("", "1.0")
    assert ranks[3]["filter"] == f"'{MARKUP}"

    qrels, run = read_trec(written / "qrels.txt"), read_trec(written / "run-outline.txt")
    assert [line[0] for line in qrels] == ["2", "3", "4", "5"]
    assert [(line[0], line[3]) for line in run[:5]] == [
        ("2", "1"),
        ("2", "2"),
        ("3", "1"),
        ("3", "2"),
        ("3", "3"),
    ]
    assert run[0][2] == qrels[0][2]
    assert float(run[0][4]) > float(run[1][4])
    paths = {row["id"]: row["path"] for row in read_csv(written / "pictures.csv")}
    assert paths[qrels[0][2]].endswith("000.jpg")

    arp = [row for row in read_csv(written / "oracle.csv") if row["method"] == "arp"]
    assert (arp[0]["oracle_rank"], arp[0]["best_beta"], arp[3]["oracle_setting"]) == ("1.0", "8", "")
    settings = json.loads((written / "settings.json").read_text())
    assert (settings["cutoff"], settings["columns"]) == (12, ["filter"])
    assert [each["fixed"] for each in settings["settings"]] == [True, True, False]


def test_the_report_in_a_browser(written, browser):
    with browser.new_page(viewport={"width": 390, "height": 800}) as page:
        loaded, errors = [], []
        page.on("request", lambda request: loaded.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.goto((written / "report.html").as_uri())
        assert [url for url in loaded if not url.startswith("data:")] == [page.url]
        for text in "arp oracle (best of 2)", "Text only", "β 8", MARKUP, "<i>lost.jpg":
            assert text in page.inner_text("main")
        assert page.locator(".target").count() == 3  # two spellings name one photo

        target = page.locator(".target").nth(1)
        target.locator("summary").click()
        assert target.get_by_alt_text("The query").count() == 2
        assert "data:image/webp" in target.locator(".right").first.evaluate(
            "e => getComputedStyle(e).background"
        )
        assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

        # The lost target's mean is a miss, which is the right end of the scale.
        mean, scale = (
            page.locator(".target").last.locator(part).first.bounding_box() for part in (".mean", ".box")
        )
        assert mean["x"] + mean["width"] / 2 == pytest.approx(scale["x"] + scale["width"], abs=1)
        assert not errors


def test_the_report_credits_no_setting_with_a_miss_and_counts_the_settings_swept(evaluate, table, tmp_path):
    queries = table("sketch,photo,filter", "0.png,000.jpg,", "1.png,001.jpg,boat")
    evaluate(queries, "--method", "arp", "--sweep", "beta=8,20", "--filter", "--out", tmp_path)
    report = " ".join((tmp_path / "report.html").read_text(encoding="utf-8").split())
    assert "over the 2 settings swept" in report
    assert "oracle: miss</span>" in report and "miss, by" not in report
    assert [row["line"] for row in read_csv(tmp_path / "times.csv") if row["milliseconds"]] == [
        "2",
        "2",
        "3",
        "3",
    ]


def test_the_same_sweep_writes_the_same_ranks(evaluate, queries, tmp_path):
    for name in "ab":
        evaluate(queries, "--method", "random", "--out", tmp_path / name)
    for name in "ranks.csv", "run-random.txt", "settings.json":
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()


def test_classes(evaluate, table, tmp_path):
    classes = table("file,class", *(f"{seed:03d}.jpg,<{seed % 2}>" for seed in range(6)))
    code, printed = evaluate(classes, "--method", "cl", "--method", "eh+cl", "--out", tmp_path, "--json")
    assert code == 0
    precisions = [float(row["average_precision"]) for row in read_csv(tmp_path / "ranks.csv")]
    assert json.loads(printed.out)["settings"][1]["map"] == pytest.approx(sum(precisions[1::2]) / 6)
    assert (len(read_trec(tmp_path / "qrels.txt")), len(read_trec(tmp_path / "run-eh+cl.txt"))) == (
        6 * 2,
        6 * 11,
    )
    assert "&lt;1&gt;" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "not of a class" in evaluate(classes, "--cutoff", 5)[1].err
    assert 'no "class" column' in evaluate(table("file,label", "000.jpg,a"))[1].err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--sweep", "beta"], "such as beta=2,5,8"),
        (["--method", "idm", "--warp", "1", "--sweep", "warp=2,3"], "warp is given twice"),
        (["--method", "arp", "--sweep", "beta=5,7"], "--add-beta 7"),
        (["--method", "cs"], "cannot use a sketch"),
        (["--preset", "best"], "no preset"),
        (["--preset", "paper", "--method", "outline"], "for arp and idm"),
        (["--cutoff", "0"], "at least 1"),
        (["--trec-depth", "0"], "at least 1"),
        (["--text"], 'no "words" column'),
        (["--out", "0.png"], "cannot write"),
    ],
)
def test_bad_options_get_one_line(evaluate, queries, monkeypatch, arguments, message):
    monkeypatch.chdir(queries.parent)
    code, printed = evaluate(queries, *arguments)
    (error,) = (line for line in printed.err.splitlines() if " 0 of 4" not in line)
    assert (code, printed.out) == (1, "")
    assert error.startswith("error: ")
    assert message in error


def test_a_blank_sketch_is_named_with_its_line(evaluate, table, tmp_path):
    Image.new("L", (200, 200), 255).save(tmp_path / "blank.png")
    code, printed = evaluate(
        table("sketch,photo", f"{tmp_path / 'blank.png'},000.jpg"), "--method", "outline"
    )
    assert code == 1
    assert "line 2: " in printed.err


def test_the_table_is_never_overwritten(evaluate, tmp_path):
    (table := tmp_path / "ranks.csv").write_text("sketch,photo\n")
    assert "would overwrite" in evaluate(table, "--out", tmp_path)[1].err
