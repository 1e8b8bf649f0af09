import pytest

from sketchfind import Arp, Auto, Idm, InputError, Outline
from sketchfind.evaluation.settings import combinations, describe, places_by_method


def described(*arguments):
    return [describe(setting) for setting in combinations(*arguments)]


def test_the_default_is_auto():
    assert combinations([]) == [Auto()]


def test_each_method_takes_the_options_that_it_has():
    assert described(["outline", "idm", "idm"], {"warp": "0..1", "beta": "8, 5..15, 8"}) == [
        "outline",
        "idm warp=0 beta=8",
        "idm warp=0 beta=5..15",
        "idm warp=1 beta=8",
        "idm warp=1 beta=5..15",
    ]


def test_combinations_that_cannot_run_are_left_out():
    assert described(["arp"], {"grid": "8x4,8x8", "scale": "off,TRUE"}) == [
        "arp",
        "arp scale=true",
        "arp grid=8x8",
    ]


def test_fusions_are_methods_of_their_own():
    settings = combinations(["eh+cs", "eh+sc", "mpeg7"], {"ranks": ["plain", "log"]})
    assert places_by_method(settings) == {"eh+cs": [0, 1], "eh+sc": [2, 3], "mpeg7": [4, 5]}
    assert describe(settings[3]) == "eh+sc ranks=log"


def test_the_papers_settings():
    settings = combinations([], paper=True)
    arp, idm = ([settings[place] for place in places] for places in places_by_method(settings).values())
    assert (arp[0], idm[0]) == (Arp(), Idm(proportional=True))
    assert len(arp[1:]) == 8 * 2 * (16 + 2 + 2)  # β, blank, and the invariances that each grid has
    assert len(idm[1:]) == 8 * 6 * (4 + 2)  # β, warp, and contexts with empty and with unknown areas
    assert {each.beta[0] for each in arp[1:]} == {2, 5, 8, 10, 12, 15, 20, 25}
    assert {each.context for each in idm if each.blank == "unknown"} == {2, 3}


def test_given_values_replace_the_papers():
    outline, *idm = combinations(["outline", "idm"], {"warp": [2], "proportional": [False]}, paper=True)
    assert outline == Outline()
    assert {(each.warp, each.proportional) for each in idm} == {(2, False)}


@pytest.mark.parametrize(
    ("methods", "values", "message"),
    [
        (["arp"], {"warp": "1"}, "no option warp in arp"),
        (["idm"], {"warp": "1,6"}, "warp must be a whole number from 0 to 5, not 6"),
        (["idm"], {"warp": "1,"}, "warp must be"),
        (["idm"], {"warp": []}, "at least one value"),
        (["idm"], {"warp": "3..1"}, "must run upwards"),
        (["arp"], {"scale": "maybe"}, "true or false"),
        (["random"], {"seed": "0..2000000000"}, "at most 2,000"),
        (["arp-idm"], {"warp": "0..5", "candidates": "1..400"}, "2,400 combinations"),
    ],
)
def test_bad_values(methods, values, message):
    with pytest.raises(InputError, match=message):
        combinations(methods, values)
