"""The whole method, with simulated participants. Every draw is seeded."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from study.simulated import choose, new_study, take_part

from sketchfind.study import preference_report
from sketchfind.study.design import BASELINES, PAPER_MEASURES
from sketchfind.study.preference_report import distribution
from sketchfind.study.statistics import compare
from sketchfind.study.trials import draw_tiles, query_of, tiles_of


def test_the_report_recovers_a_planted_order(study, tmp_path):
    appeal, random = {"tags": 16, "cl": 8, "eh": 4}, Random(1)
    for _ in range(20):
        take_part(study, 150, lambda tiles: choose(tiles, random, appeal))
    report = preference_report.analyse(study)
    results = {each.name: each for each in report.measures}
    assert list(results)[:3] == list(appeal)
    assert all(results[name].against["random"].p_holm < 0.05 for name in appeal)
    assert results["cl"].against["tags"].t < 0
    assert report.simulated == report.included == 20
    preference_report.write_html(report, tmp_path / "report.html")
    assert "Simulated data" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("crowded", [False, True], ids=["few duplicates", "duplicates and no tags"])
def test_without_a_preference_one_test_in_twenty_is_significant(crowded, gallery, tmp_path):
    if crowded:
        with new_study(tmp_path / "study", gallery, queries=20) as study:
            assert study.own_shares()["tags"] == 0
            queries, count = [(each, study.top_tens(each)) for each in study.queries], len(study.pictures)
    else:
        queries, count = (
            [(0, {name: range(10 * at + 1, 10 * at + 11) for at, name in enumerate(PAPER_MEASURES)})],
            999,
        )
    random, plain, families, means, with_duplicates = Random(2), [], [], [], 0
    for _study in range(100):
        shares = []
        for _participant in range(12):
            trials = [draw_tiles(random, *random.choice(queries), count) for _ in range(50)]
            with_duplicates += sum(any(len(tile.measures) > 1 for tile in tiles) for tiles in trials)
            shares.append(distribution([random.choice(tiles) for tiles in trials], PAPER_MEASURES).measures)
        by_measure = {name: [each[name] for each in shares] for name in PAPER_MEASURES}
        means.append(np.mean(list(by_measure.values()), axis=1))
        for baseline in BASELINES:
            tests = compare(by_measure, baseline).values()
            plain += [test.p < 0.05 for test in tests]
            families.append(any(test.p_holm < 0.05 for test in tests))
    print(
        f"plain {np.mean(plain):.2%}, Holm {np.mean(families):.2%}, duplicates {with_duplicates / 60_000:.1%}"
    )
    assert 0.03 < np.mean(plain) < 0.07
    assert np.mean(families) < 0.09
    assert (with_duplicates > 20_000) == crowded
    # Each measure is in 7 of 13 trials, on one tile of eight.
    assert np.mean(means, axis=0) == pytest.approx(7 / 13 / 8, abs=0.004)


def test_a_trial_has_seven_measures_and_eight_different_tiles(study):
    places = Counter()
    for trial in range(1, 301):
        query, tiles = query_of(study, 1, trial), tiles_of(study, 1, trial)
        pictures, top_tens = [tile.picture for tile in tiles], study.top_tens(query)
        assert len(set(pictures)) == 8 and query not in pictures
        offers = [(name, tile.picture) for tile in tiles for name in tile.measures]
        assert len(dict(offers)) == len(offers) == 7
        assert all(picture in top_tens[name] for name, picture in offers)
        places[pictures.index(None)] += 1
    assert len(places) == 8 and min(places.values()) > 20


def test_fewer_than_seven_measures_share_the_tiles_evenly():
    top_tens, random = {"a": range(1, 11), "b": range(11, 21), "c": range(21, 31)}, Random(3)
    counts = Counter(
        name for _ in range(900) for tile in draw_tiles(random, 0, top_tens, 31) for name in tile.measures
    )
    assert list(counts.values()) == pytest.approx([2100] * 3, rel=0.03)


def test_no_query_comes_again_before_all_have_come(study):
    first, other = ([query_of(study, who, trial) for trial in range(1, 41)] for who in (1, 2))
    assert sorted(first) == sorted(other) == sorted(study.queries)
    assert first != other
