"""Rewrites the CSS of an SVG to what resvg understands, which would otherwise lose whole strokes.

That covers `light-dark()`, custom properties, the colours of CSS Color 4 and 5, and conditional rules.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import Element

import tinycss2

_Tokens = list[Any]
_Scope = Mapping[str, _Tokens]
"""The custom properties in force, and `color-scheme`."""

_PAINTS = ("fill", "stroke", "color", "stop-color", "flood-color")
_ATTRIBUTES = (*_PAINTS, "stroke-width", "opacity", "stroke-opacity", "fill-opacity")
_COLOUR_FUNCTIONS = ("hwb", "lab", "lch", "oklab", "oklch", "color")
_UNKNOWN_FUNCTIONS = ("calc", "min", "max", "clamp", "env", "attr")
_SYSTEM_COLOURS = {"canvas": ("white", "black"), "canvastext": ("black", "white")}  # when light, when dark
# What may need rewriting. All else is left unparsed, or a file of many plain elements would take too long.
_MODERN = re.compile(r"--|canvas|color-scheme|(?<!url)(?<!rgb)\(|rgb\([^,()]*\)", re.IGNORECASE)
_SCREEN = re.compile(r"(only|all|screen|and|\(prefers-color-scheme:light\)|\(min-width:[^)]*\))*")


class _Unresolved(ValueError):
    """A value that cannot be worked out. As in a browser, its declaration gives way to an earlier one."""


def simplify_styles(root: Element) -> None:
    """Selectors are not matched here, so a custom property in a style sheet holds for the whole picture."""
    sheets = {
        sheet: list(_rules(tinycss2.parse_stylesheet(sheet.text or ""))) for sheet in root.iter("style")
    }
    in_sheets = _defined([each for rules in sheets.values() for _, body in rules for each in body])
    inline: dict[str, _Tokens] = {}
    _simplify_element(root, in_sheets, inline)
    scope = inline | in_sheets
    for sheet, rules in sheets.items():
        sheet.text = "\n".join(f"{selector}{{{_simplified(body, scope)}}}" for selector, body in rules)


def _simplify_element(element: Element, scope: _Scope, seen: dict[str, _Tokens]) -> None:
    modern = {name for name in ("style", *_ATTRIBUTES) if _MODERN.search(element.get(name, ""))}
    if "style" in modern:
        style = _declarations(element.attrib["style"])
        if defined := _defined(style):
            scope = {**scope, **defined}
            seen |= defined
        element.set("style", _simplified(style, scope))
    for name in modern - {"style"}:
        try:
            element.set(name, _value(tinycss2.parse_component_value_list(element.attrib[name]), scope))
        except _Unresolved:
            del element.attrib[name]
    for child in element:
        _simplify_element(child, scope, seen)


def _rules(nodes: _Tokens) -> Iterator[tuple[str, _Tokens]]:
    """The selector and the declarations of each rule that holds on a light screen."""
    for rule in nodes:
        if rule.type == "qualified-rule":
            yield tinycss2.serialize(rule.prelude).replace(":root", "svg"), _declarations(rule.content)
        elif rule.type == "at-rule" and rule.content and _holds(rule):
            yield from _rules(tinycss2.parse_rule_list(rule.content))


def _holds(rule: Any) -> bool:
    condition = "".join(tinycss2.serialize(rule.prelude).lower().split())
    if rule.lower_at_keyword == "media":
        return any(map(_SCREEN.fullmatch, condition.split(",")))
    return rule.lower_at_keyword in ("supports", "layer") and not condition.startswith("not(")


def _declarations(block: str | _Tokens) -> _Tokens:
    return [each for each in tinycss2.parse_blocks_contents(block) if each.type == "declaration"]


def _defined(declarations: _Tokens) -> dict[str, _Tokens]:
    return {each.name: each.value for each in declarations if each.name.startswith(("--", "color-scheme"))}


def _simplified(declarations: _Tokens, scope: _Scope) -> str:
    kept = []
    for each in declarations:
        if not each.name.startswith("--"):
            with suppress(_Unresolved):
                kept.append(f"{each.lower_name}:{_value(each.value, scope)}{' !important' * each.important}")
    return ";".join(kept)


def _value(tokens: _Tokens, scope: _Scope) -> str:
    return "".join(_token(token, scope) for token in tokens if token.type != "comment").strip()


def _token(token: Any, scope: _Scope) -> str:
    if token.type == "ident" and token.lower_value in _SYSTEM_COLOURS:
        return _SYSTEM_COLOURS[token.lower_value][_is_dark(scope)]
    if token.type != "function":
        return str(token.serialize())
    name, (first, rest) = token.lower_name, _split_at_comma(token.arguments)
    if name == "var":
        return _variable(tinycss2.serialize(first).strip(), rest, scope)
    if name == "light-dark":
        return _value(rest if _is_dark(scope) else first, scope)
    if name == "color-mix":
        return _mixed(*(_value(colour, scope) for colour in _split_at_comma(rest)))
    text = f"{name}({_value(token.arguments, scope)})"
    if name in _UNKNOWN_FUNCTIONS:
        raise _Unresolved
    is_modern = name in _COLOUR_FUNCTIONS or (name in ("rgb", "rgba", "hsl", "hsla") and not rest)
    return _mixed(text) if is_modern else text


def _variable(name: str, fallback: _Tokens, scope: _Scope) -> str:
    if scope.get(name):
        with suppress(_Unresolved):
            return _value(scope[name], {**scope, name: []})  # hidden from itself, which ends a cycle
    if not fallback:
        raise _Unresolved
    return _value(fallback, scope)


def _is_dark(scope: _Scope) -> bool:
    schemes = tinycss2.serialize(scope.get("color-scheme", [])).split()
    return "dark" in schemes and "light" not in schemes


def _split_at_comma(tokens: _Tokens) -> tuple[_Tokens, _Tokens]:
    at = next((at for at, token in enumerate(tokens) if token == ","), len(tokens))
    return tokens[:at], tokens[at + 1 :]


def _mixed(*colours: str) -> str:
    """As `#rrggbbaa`: the mean of colours in any notation, each with an optional percentage before or after it."""
    from coloraide import Color  # slow to import, and seldom needed

    percentage = re.compile(r"^([\d.]+)%\s|\s([\d.]+)%$")
    try:
        shares = [
            float(found[1] or found[2]) if (found := percentage.search(each)) else None for each in colours
        ]
        remainder = (100 - sum(filter(None, shares))) / max(shares.count(None), 1)
        weights = [remainder if share is None else share for share in shares]
        names = [percentage.sub("", each).strip() for each in colours]
        return Color.average(names, weights, space="srgb", premultiplied=True).to_string(hex=True)
    except ValueError:
        raise _Unresolved from None
