from dataclasses import dataclass

import numpy as np
import pytest
import scenes
from pytest import approx

from sketchfind import Arp, InputError, Method, Random
from sketchfind.evaluation import analysis
from sketchfind.evaluation.classes import evaluate_classes, sweep_classes
from sketchfind.evaluation.known_item import TextOnly, evaluate_known_items, sweep_known_items
from sketchfind.evaluation.queries import Queries
from sketchfind.evaluation.settings import combinations
from sketchfind.store import lookup


class ByNumber(Method):
    """Ranks the scenes by their number, whatever the query."""

    name, takes = "by-number", ("sketch", "like")

    def score(self, search):
        entries = lookup.entries(search.connection, search.rows.tolist())
        return -np.array([float(entries[row][0].path.stem) for row in search.rows])


@dataclass(frozen=True)
class AllEqual(Method):
    name, takes = "all-equal", ("sketch", "like")

    def score(self, search):
        return np.zeros(len(search.rows))


def test_ranks_are_those_of_search(tagged, table, folder):
    settings = [Arp(beta=8), Random(seed=1), "outline"]
    sweep = sweep_known_items(tagged, table("sketch,photo", "0.png,007.jpg", "1.png,001.jpg"), settings)
    for ranks, (sketch, target) in zip(sweep.ranks, [("0.png", 7), ("1.png", 1)], strict=True):
        found = [scenes.seeds_of(tagged.search(folder / sketch, method=each)) for each in settings]
        assert ranks.tolist() == [seeds.index(target) + 1 for seeds in found]


def test_a_tie_takes_the_mean_of_its_ranks(tagged, table):
    assert evaluate_known_items(tagged, table("sketch,photo", "0.png,000.jpg"), AllEqual()).ranks == [6.5]


def test_unknown_and_filtered_out_targets_are_misses(tagged, table):
    queries = table("sketch,photo,filter", "0.png,000.jpg,sea", "1.png,001.jpg,boat", "2.png,lost.jpg,")
    assert evaluate_known_items(tagged, queries, "outline").ranks == [1, 1, None]
    result = evaluate_known_items(tagged, queries, "outline", columns=["filter"])
    assert (result.ranks, result.summary.recall[100], result.summary.mean) == ([1, None, None], 1 / 3, 9)
    assert "line 4 ('lost.jpg')" in result.warnings[0]


def test_each_sketch_is_read_once(tagged, table, monkeypatch):
    read, query = [], Queries.query
    monkeypatch.setattr(
        Queries, "query", lambda self, topic: read.append(topic["sketch"]) or query(self, topic)
    )
    queries = table("sketch,photo,filter", "0.png,000.jpg,sea", "1.png,001.jpg,", "0.png,000.jpg,boat")
    sweep_known_items(tagged, queries, ["outline", "arp"], columns=["filter"])
    assert read == ["0.png", "1.png"]


def test_table_4(tagged, table):
    rows = [f"{sketch}.png,004.jpg,{text}" for text in ("boat", "sea OR boat", "sea") for sketch in (0, 1)]
    sweep = sweep_known_items(tagged, table("sketch,photo,filter", *rows), [ByNumber()], columns=["filter"])
    boat, either, sea = analysis.filter_lines(sweep, analysis.all_series(sweep))
    by_text = scenes.seeds_of(tagged.search(filter="boat", sort="best")).index(4) + 1
    assert boat == analysis.FilterLine("004.jpg", "boat", 2, TextOnly(2, by_text), [5], [2])
    assert (either.text_only.hits, either.filtered) == (5, [5])
    assert (sea.text_only, sea.unfiltered, sea.filtered) == ((4, np.inf), [5], [13])


def test_the_oracle_stands_beside_the_first_setting(tagged, table):
    queries = table("sketch,photo", *(f"{seed}.png,00{seed}.jpg" for seed in range(4)))
    sweep = sweep_known_items(tagged, queries, combinations(["outline", "random"], {"seed": "0..9"}))
    outline, fixed, oracle = analysis.all_series(sweep)
    assert [each.label for each in (outline, fixed, oracle)] == [
        "outline",
        "random",
        "random oracle (best of 10)",
    ]
    assert fixed.ranks.tolist() == sweep.ranks[:, 1].tolist()
    assert oracle.ranks.tolist() == sweep.ranks[:, 1:].min(axis=1).tolist()
    assert oracle.ranks.tolist() == sweep.ranks[range(4), oracle.chosen].tolist()
    assert not analysis.best_betas(sweep)


def test_all_the_papers_settings_run(tagged, table):
    sweep = sweep_known_items(tagged, table("sketch,photo", "0.png,000.jpg"), combinations([], paper=True))
    assert np.isfinite(sweep.ranks).all()
    assert [each.ranks[0] for each in analysis.all_series(sweep) if each.oracle] == [1, 1]
    assert list(analysis.best_betas(sweep)) == ["arp", "idm"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("gone.png,001.jpg,", "line 3: there is no sketch file"),
        (",001.jpg,", "line 3: it names no sketch"),
        ("1.png,001.jpg,(sea", "line 3: "),
    ],
)
def test_a_bad_row_is_found_before_any_search(tagged, table, row, message):
    queries = table("sketch,photo,filter", "0.png,000.jpg,", row)
    with pytest.raises(InputError, match=message):
        evaluate_known_items(tagged, queries, columns=["filter"], step=lambda *_: pytest.fail("it searched"))


def test_class_figures(tagged, table):
    classes = table(
        "file,class", "000.jpg,a", "001.jpg,A", "003.jpg,a", "002.jpg,b", "011.jpg,b", "005.jpg,c"
    )
    sweep = sweep_classes(tagged, classes, [ByNumber(), AllEqual()])
    # Each example is left out. K is 4 for both classes, and the penalty 5.
    by_hand = [
        [(1 + 2 / 3) / 2, 0.2, 0.5 / 3.5, 1],
        [(1 + 2 / 3) / 2, 0.2, 0.5 / 3.5, 1],
        [1, 0.2, 0, 1],
        [1 / 11, 0, 1, 11],
        [1 / 3, 0.1, 2 / 4, 3],
    ]
    np.testing.assert_allclose(sweep.figures[:, 0], by_hand)
    np.testing.assert_allclose(sweep.figures[0, 1], [1.5 / 6, 2 / 11, 1, 6])
    result = evaluate_classes(tagged, classes, ByNumber())
    assert [result.map, result.precision_at_10, result.anmrr] == approx(np.mean(by_hand, axis=0)[:3])


def test_a_relevant_picture_that_is_no_hit_is_a_miss(tagged, table):
    sweep = sweep_classes(tagged, table("file,class", "001.jpg,a", "004.jpg,a"), ["tags"])
    assert sweep.figures[0, 0].tolist() == [0, 0, 1, np.inf]


def test_an_example_without_tags_finds_nothing_by_them(gallery, table):
    result = evaluate_classes(gallery, table("file,class", "001.jpg,a", "004.jpg,a"), "tags")
    assert (result.map, result.warnings) == (0, ["the example has no tags"])
