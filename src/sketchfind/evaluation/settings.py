"""Turns method names and lists of option values into the settings of a sweep."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from sketchfind.errors import InputError
from sketchfind.features.arp import REGION_GRID
from sketchfind.features.edges import BETAS
from sketchfind.methods.arp import Arp
from sketchfind.methods.arp.regions import region_pairs
from sketchfind.methods.fusion import Fusion
from sketchfind.methods.idm import Idm
from sketchfind.methods.registry import method_named
from sketchfind.methods.shared_options import BLANK, GRID
from sketchfind.methods.stored_edges import grid_named
from sketchfind.search.method import Method
from sketchfind.search.options import Option

MAX_COMBINATIONS = 2000

Values = Mapping[str, Sequence[Any] | str]
"""For each option its values, as a list or as written on the command line: "2,5,8"."""

_PAPER: dict[str, Values] = {
    "arp": {"beta": BETAS, "grid": GRID.choices, "blank": BLANK.choices}
    | dict.fromkeys(("translation", "scale", "aspect", "rotation"), (False, True)),
    "idm": {"beta": BETAS, "warp": range(6), "context": range(4), "blank": BLANK.choices},
}
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def combinations(
    methods: Sequence[str], values: Values | None = None, *, paper: bool = False
) -> list[Method]:
    """Each method with every combination of the values of the options that it has.

    `paper` gives `arp` and `idm` the values of the sketch paper's section 6.3 wherever `values` gives none,
    after one setting with their defaults. A method's first setting is its fixed one.
    """
    names = methods or (list(_PAPER) if paper else ["auto"])
    plain = [method_named(name) for name in names]
    values = {name.replace("-", "_"): listed for name, listed in (values or {}).items()}
    known = list(dict.fromkeys(name for method in plain for name in method.options()))
    if unknown := [name for name in values if name not in known]:
        raise InputError(
            f"there is no option {unknown[0]} in {', '.join(names)}, only {', '.join(known) or 'the defaults'}"
        )
    if paper and not any(method.name in _PAPER for method in plain):
        raise InputError("the paper's settings are for arp and idm: name one of them, or no method")
    plans = [
        (method, _own_values(method, values), _PAPER.get(method.name, {}) if paper else {})
        for method in plain
    ]
    count = sum(math.prod(map(len, {**preset, **own}.values())) for _, own, preset in plans)
    if count > MAX_COMBINATIONS:
        raise InputError(f"these are {count:,} combinations, and a sweep takes at most {MAX_COMBINATIONS:,}")
    return list(dict.fromkeys(setting for plan in plans for setting in _settings(*plan)))


def method_name(setting: Method) -> str:
    """The name that a user gives for it, so that `eh+cs` and `eh+sc` are two methods."""
    return setting.measures if type(setting) is Fusion else setting.name


def describe(setting: Method) -> str:
    """Its method's name and the options that differ from the defaults: `idm warp=5 beta=8`."""
    defaults = vars(method_named(method_name(setting)) if type(setting) is Fusion else type(setting)())
    changed = (
        f"{name}={_written(value)}" for name, value in vars(setting).items() if value != defaults[name]
    )
    return " ".join([method_name(setting), *changed])


def places_by_method(settings: Sequence[Method]) -> dict[str, list[int]]:
    """Where each method's settings are in the list. The first is the fixed one."""
    places: dict[str, list[int]] = {}
    for place, setting in enumerate(settings):
        places.setdefault(method_name(setting), []).append(place)
    return places


def _settings(method: Method, own: Values, preset: Values) -> Iterator[Method]:
    if preset and isinstance(method, Idm):
        method = replace(method, proportional=True)
    lists = {**preset, **own}
    settings = [
        replace(method, **dict(zip(lists, chosen, strict=True))) for chosen in product(*lists.values())
    ]
    if preset:
        yield replace(method, **{name: listed[0] for name, listed in own.items()})
        if not {"blank", "context"} <= set(own):
            settings = [each for each in settings if not _skipped_by_paper(each)]
    # If none can run, the search itself says why.
    yield from [each for each in settings if _can_run(each)] or settings


def _skipped_by_paper(setting: Method) -> bool:
    return isinstance(setting, Idm) and setting.blank == "unknown" and setting.context < 2


def _can_run(setting: Method) -> bool:
    """ARP's regions are stored for one grid only."""
    return (
        not isinstance(setting, Arp)
        or len(region_pairs(setting)) == 1
        or grid_named(setting.grid) == REGION_GRID
    )


def _own_values(method: Method, values: Values) -> Values:
    own = {}
    for name, option in method.options().items():
        if (listed := values.get(name)) is None:
            continue
        if isinstance(listed, str):
            listed = [value for text in listed.split(",") for value in _read(name, option, text.strip())]
        if not len(listed):
            raise InputError(f"{name} needs at least one value")
        own[name] = listed
    return own


def _read(name: str, option: Option, text: str) -> Sequence[Any]:
    """The values that one item of a written list stands for. `0..5` is six integers, but one range of β."""
    if option.kind == "flag":
        return [_TRUTH.get(text.lower(), text)]
    if option.kind == "integer" and (span := re.fullmatch(r"(-?\d{1,18})(?:\.\.(-?\d{1,18}))?", text)):
        low, high = (option.checked(name, int(end)) for end in (span[1], span[2] or span[1]))
        if not 0 <= high - low < MAX_COMBINATIONS:
            raise InputError(f"{name}={text} must run upwards, over at most {MAX_COMBINATIONS:,} values")
        return range(low, high + 1)
    return [text]


def _written(value: Any) -> str:
    if isinstance(value, tuple):
        return "..".join(map(str, dict.fromkeys(value)))
    return str(value).lower() if isinstance(value, bool) else str(value)
