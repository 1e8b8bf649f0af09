"""Checks what a method can use of a query."""

from dataclasses import replace

from sketchfind.errors import InputError
from sketchfind.query.declared import PARTS
from sketchfind.query.parts import Query
from sketchfind.search.method import Method


def unused_parts(method: Method, query: Query) -> list[str]:
    return [part for part in query.parts() if part not in method.parts_used()]


def cannot_use(method: Method, parts: list[str]) -> str:
    wanted, unused = (
        " or ".join(PARTS[part].wording for part in each) for each in (method.parts_used(), parts)
    )
    return f"{method.name} searches by {wanted}, and cannot use {unused}"


def checked_method(method: Method, query: Query) -> Method:
    """The method, with the boxes ticked on a printed sheet, once it is known to use all that the query has."""
    if unused := unused_parts(method, query):
        raise InputError(cannot_use(method, unused))
    ticked = query.sketch.ticked_options() if query.sketch else {}
    return replace(method, **{name: value for name, value in ticked.items() if name in method.options()})


def unused_layers(method: Method, query: Query) -> list[str]:
    """A note for each layer of the sketch that the method ignores. Ignoring the whole query is an error."""
    if (sketch := query.sketch) is None:
        return []
    drawn = {
        "lines": bool(sketch.lines.any()),
        "paint": sketch.paint is not None,
        "labels": bool(sketch.labels),
    }
    unused = [layer for layer in drawn if drawn[layer] and layer not in method.layers_used()]
    if unused and len(unused) == sum(drawn.values()) and query.parts() == ["sketch"]:
        raise InputError(f"{method.name} needs a sketch with {' or '.join(method.layers_used())}")
    return [f"{method.name} does not use the sketch's {layer.replace('paint', 'colour')}" for layer in unused]
