"""Any mix of a query's parts, against a photo or a class, from any source."""

import json
from dataclasses import dataclass

import numpy as np
import pytest
import scenes
from pytest import approx
from scipy.stats import binomtest, ttest_1samp

from sketchfind import Crop, InputError, Method, Random, evaluate
from sketchfind.evaluation.comparison import randomisation_test
from sketchfind.evaluation.outputs import write_outputs


@dataclass(frozen=True)
class Recorder(Method):
    """Notes what each query holds."""

    name, takes = "recorder", ("sketch", "like", "text")
    layers = ("lines", "labels")

    def score(self, search):
        query = search.query
        SEEN.append((len(query.sketch.labels) if query.sketch else None, len(query.likes), query.text))
        return np.zeros(len(search.rows))


SEEN = []
LABELLED = {"width": 8, "height": 6, "labels": [{"text": "boat", "box": [1, 1, 4, 4]}]}


def seen(library, queries, **choice):
    SEEN.clear()
    evaluate(library, queries, Recorder(), **choice)
    return list(SEEN)


def ranks(library, queries, method="outline", **choice):
    return evaluate(library, queries, method, **choice).settings[0]["ranks"]


def paired(differences):
    return randomisation_test(differences[:, None], np.arange(len(differences))[:, None])[0]


def test_which_columns_are_searched_with(tagged, table):
    assert seen(tagged, table("Words;Photo", "a boat;000.jpg")) == [(None, 0, "a boat")]
    queries = table("sketch,like,words,photo", "0.png,003.jpg,boat,000.jpg", ",photos/002.jpg,,000.jpg")
    assert seen(tagged, queries) == [(0, 1, ""), (None, 1, "")]
    assert seen(tagged, queries, columns=["words"]) == [(0, 1, "boat"), (None, 1, "")]
    with pytest.raises(InputError, match="line 3: it names no words"):
        seen(tagged, queries, parts=["words"])


def test_json_lines_with_labels_alone_words_alone_and_both(tagged, tmp_path):
    line = json.dumps({"photo": "000.jpg", "words": "at sea", "sketch": LABELLED})
    (queries := tmp_path / "labels.jsonl").write_text(f"\n{line}\n", encoding="utf-8")
    assert seen(tagged, queries) == [(1, 0, "")]
    assert seen(tagged, queries, parts=["words"]) == [(None, 0, "at sea")]
    assert seen(tagged, queries, columns=["words"]) == [(1, 0, "at sea")]


def test_a_list_takes_whatever_search_takes(tagged, folder):
    sketches = [folder / "0.png", scenes.sketch_image(1), scenes.drawing(2), scenes.drawing(3).model_dump()]
    assert (
        ranks(tagged, [{"sketch": each, "photo": f"00{n}.jpg"} for n, each in enumerate(sketches)]) == [1] * 4
    )
    assert ranks(tagged, [{"like": scenes.photo(5), "photo": "005.jpg"}], "cl") == [1]
    assert ranks(tagged, [{"like": Crop(scenes.photo(5), (0, 0, 1, 1)), "photo": "005.jpg"}], "cl") == [1]
    assert seen(tagged, [{"sketch": LABELLED, "text": "sea", "photo": "000.jpg"}]) == [(1, 0, "sea")]


def test_a_filter_alone(tagged, table, tmp_path):
    result = evaluate(tagged, table("filter,photo", "boat -sea,004.jpg", "boat,001.jpg"), depth=5)
    assert result.settings[0]["ranks"] == [1, None]
    write_outputs(tagged, result.sweep, tmp_path)
    assert "filter: boat -sea" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_class_is_a_whole_tag_or_a_folder_or_what_a_table_says(tagged, table):
    queries = table("sketch,class", "0.png,Boat", "1.png,photos", "2.png,se")
    sweep = evaluate(tagged, queries, "outline").sweep
    assert [len(sweep.answers(row.line)) for row in sweep.rows] == [2, 12]
    assert "line 4 ('se')" in sweep.warnings[0]
    listed = evaluate(tagged, queries, "outline", classes=[{"file": "002.jpg", "class": "SE"}])
    assert (listed.settings[0]["queries"], listed.settings[0]["map"]) == (1, 1)
    with pytest.raises(InputError, match="give --classes"):
        evaluate(tagged, table("sketch,class", "0.png,cat"), "outline")


def test_an_example_is_no_answer_and_a_filtered_out_picture_is_a_miss(tagged):
    figures = evaluate(tagged, [{"like": "000.jpg", "filter": "-001", "class": "sea"}], "tags").sweep.figures
    assert figures[0, 0, :2].tolist() == approx([(1 / 2 + 1 / 2) / 3 * 1.5, 0.2])  # 2 and 3 tie with 4


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{", "line 2: not JSON"),
        ("[1]", "line 2: a query is written as"),
        ('{"sketch": 7, "photo": "000.jpg"}', "line 2: sketch must be a file's path or stroke JSON"),
        ('{"sketch": {"strokes": 1}, "photo": "000.jpg"}', "line 2: malformed stroke JSON"),
        ('{"sketch": "0.png", "photo": ["000.jpg"]}', "line 2: photo must be text"),
        ('{"words": "sea"}', 'no "photo" column'),
    ],
)
def test_bad_lines(tagged, tmp_path, line, message):
    (queries := tmp_path / "bad.jsonl").write_text(f"\n{line}")
    with pytest.raises(InputError, match=message):
        evaluate(tagged, queries, "outline")


def test_recall_against_the_share_of_strokes(tagged, table):
    queries = [{"sketch": scenes.drawing(seed), "photo": f"00{seed}.jpg"} for seed in range(3)]
    result = evaluate(tagged, queries, Random(), strokes=[20, 25, 50])
    for share, count in (20, 1), (25, 1), (50, 2), (100, 4):
        begun = [each | {"sketch": scenes.drawing(n, parts=slice(count))} for n, each in enumerate(queries)]
        assert result.sweep.stroke_ranks[share][:, 0].tolist() == ranks(tagged, begun, Random())
    assert "50%" in str(result)
    with pytest.raises(InputError, match="line 2: a share of the strokes needs their order"):
        evaluate(tagged, table("sketch,photo", "0.png,000.jpg"), "outline", strokes=[50])


@pytest.mark.parametrize(("wins", "losses"), [(6, 0), (2, 9), (5, 5), (1, 0), (40, 22), (3, 14)])
def test_on_wins_and_losses_the_paired_test_is_the_sign_test(wins, losses):
    low, high, p = paired(np.r_[np.ones(wins), -np.ones(losses), 0])
    assert p == approx(binomtest(wins, wins + losses).pvalue, abs=0.005 if wins + losses > 12 else 1e-12)
    assert (low <= 0 <= high) == (p > 0.05)


def test_the_interval_is_students_for_many_normal_differences():
    differences = np.random.default_rng(0).normal(0.1, 1, 200)
    expected = ttest_1samp(differences, 0)
    assert paired(differences) == approx([*expected.confidence_interval(), expected.pvalue], abs=0.015)


def test_comparisons_count_targets_not_queries(tagged):
    queries = [{"sketch": scenes.drawing(seed), "photo": f"00{seed}.jpg"} for seed in range(8)]
    once, twice = (evaluate(tagged, each, [Recorder(), "outline"]) for each in (queries, queries * 2))
    first = once.comparisons[0]
    assert (first.figure, first.difference, first.interval, first.p) == ("recall@1", 1, (1, 1), 2 / 2**8)
    assert twice.comparisons[0] == first
    few = evaluate(tagged, queries[:3] * 10, [Recorder(), "outline"])
    assert (few.comparisons[0].interval, few.comparisons[0].p) == (None, 0.25)
    assert "Too few" in few.notes()[-1]


def test_a_reused_folder_keeps_no_old_results(tagged, table, tmp_path):
    (tmp_path / "run-by-hand.txt").write_text("not ours")
    for queries, method in (
        (("sketch,photo", "0.png,000.jpg"), "arp+idm"),
        (("like,class", "000.jpg,sea"), "cl"),
    ):
        write_outputs(tagged, evaluate(tagged, table(*queries), method, depth=3).sweep, tmp_path)
    assert sorted(path.name for path in tmp_path.glob("[ro]*")) == [
        *("ranks.csv", "report.html", "run-by-hand.txt", "run-cl.txt")
    ]


def test_with_detail_pictures_are_ranked_and_not_their_parts(library, tmp_path):
    (photos := tmp_path / "photos").mkdir()
    for seed in range(2):
        scenes.photo(seed, size=(1200, 900)).save(photos / f"{seed}.jpg")
    library.add(photos, model=False, detail=True)
    assert library.info().parts
    queries = [{"sketch": scenes.drawing(0), "photo": photos / f"{seed}.jpg"} for seed in range(2)]
    result = evaluate(library, queries, "outline", depth=9)
    assert (result.sweep.pictures, result.settings[0]["ranks"]) == (2, [1, 2])
    write_outputs(library, result.sweep, tmp_path)
    assert len((tmp_path / "run-outline.txt").read_text().splitlines()) == 4
