import base64
import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ink.drawn import GROUND, ROOF, WALLS, canvas, draw, encode, likeness, lines_of

from sketchfind.errors import InputError
from sketchfind.ink import svg
from sketchfind.ink.read import read_sketch

LINE = '<path d="M0 560H800" stroke="black"/>'


def read(body, size='viewBox="0 0 800 600"'):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return read_sketch(f"<svg {namespaces} {size}>{body}</svg>".encode())


@pytest.mark.parametrize("pen", ["black", "white", "blue"])
def test_shapes_transforms_styles_and_use(pen):
    sketch = read(
        f"""<style>.pen {{ stroke: {pen}; fill: none }}</style>
        <defs><polygon id="roof" points="-100,90 0,0 100,90"/></defs>
        <g class="pen"><use xlink:href="#roof" transform="translate(400 100) scale(2)"/>
        <path d="m200 280v220h400V280"/><line y1="560" x2="800" y2="560"/></g>""",
        size='width="40mm" height="30mm" viewBox="0 0 800 600"',
    )
    assert likeness(sketch.lines, lines_of([ROOF, WALLS, GROUND])) > 0.98
    assert sketch.aspect == pytest.approx(4 / 3, abs=0.01)
    assert sketch.paint is None


def test_a_coloured_fill_is_paint_and_a_black_one_an_outline():
    sketch = read('<circle cx="150" cy="150" r="99" fill="#f00"/><path d="M400 300h200v200H400z"/>')
    assert sketch.paint[100, 75].tolist() == [255, 0, 0, 255]
    assert (
        likeness(sketch.lines, lines_of([[(400, 300), (600, 300), (600, 500), (400, 500), (400, 300)]]))
        > 0.95
    )


def test_other_files_are_out_of_reach(tmp_path):
    picture, other = tmp_path / "house.png", tmp_path / "other.svg"
    picture.write_bytes(encode(draw(canvas())))
    other.write_text('<svg xmlns="http://www.w3.org/2000/svg"><circle id="a" r="300"/></svg>')
    nested = f'<svg xmlns="http://www.w3.org/2000/svg"><image href="{picture}"/></svg>'
    sketch = read(
        f"""<image href="{picture}"/><g><image xlink:href="{picture}"/></g><use href="{other}#a"/>
        <image href="data:image/svg+xml;base64,{base64.b64encode(nested.encode()).decode()}"/>
        <filter id="f"><feImage href="{picture}"/></filter>
        <rect width="800" height="600" filter="url(#f)"/>{LINE}"""
    )
    assert likeness(sketch.lines, lines_of([GROUND])) > 0.99


def test_use_that_multiplies_is_refused():
    levels = "".join(f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * 10 + "</g>" for n in range(9))
    with pytest.raises(InputError, match="more than 100,000 elements"):
        read(f'<g id="g0">{LINE}</g>{levels}')


def test_use_of_itself_is_refused():
    with pytest.raises(InputError, match="nested"):
        read('<g id="a"><use href="#a"/></g>')


def test_slow_rendering_is_stopped(monkeypatch):
    monkeypatch.setattr(svg, "MAX_SECONDS", 0)
    with pytest.raises(InputError, match="seconds to draw"):
        read(LINE)


def test_the_renderers_complaint_is_passed_on():
    with pytest.raises(InputError, match="invalid size"):
        read(LINE, size='width="0" height="0"')


def test_the_sample(data):
    sketch = read_sketch(data / "ink/svg/heritage_001_01.svg")
    assert sketch.aspect == pytest.approx(1024 / 756, abs=0.01)
    assert sketch.lines.sum() > 3000


values = st.sampled_from(
    ["0", "-1", "50", "1e38", "nan", "9%", "red", "#a", "url(#a)", "M0 0L9e9 9", "0 0 9 1e9"]
)
names = st.sampled_from(
    ["width", "height", "viewBox", "r", "d", "href", "fill", "stroke", "stroke-width", "mask"]
)
attributes = st.dictionaries(names, values, max_size=4).map(
    lambda pairs: " ".join(f'{name}="{value}"' for name, value in pairs.items())
)
tags = st.sampled_from(["svg", "use", "path", "rect", "circle", "pattern", "mask", "image", "text"])


@given(attributes, st.lists(st.tuples(tags, attributes), max_size=4))
def test_any_svg_is_read_or_refused(size, elements):
    with contextlib.suppress(InputError):
        read("".join(f'<{tag} id="a" {rest}/>' for tag, rest in elements), size)


STYLED = {
    "draw.io": ("", 'stroke="#000" style="stroke: light-dark(rgb(0, 0, 0), rgb(255, 255, 255));"'),
    "attribute": ("", 'stroke="LIGHT-DARK(black, white)"'),
    "fallback": ("", 'style="stroke: light-dark(var(--none, #111), #eee)"'),
    "root": (":root { --pen: black; --loop: var(--loop) }", 'style="stroke: var(--loop, var(--pen))"'),
    "inline": ("path { stroke: var(--pen) }", 'style="--pen: navy"'),
    "supports": ("@supports (color: red) { @layer a { path { stroke: CanvasText } } }", ""),
    "media": (
        "@media screen { path { stroke: #000 } } @media (prefers-color-scheme: dark) { path { stroke: #fff } }",
        "",
    ),
    "figma": ("", 'style="stroke: #000; stroke: color(display-p3 0.1 0.1 0.1); stroke-opacity: 1"'),
    "oklch": ("", 'stroke="oklch(30% 0.1 250 / 90%)" style="stroke-width: calc(1px * 2)"'),
    "spaces": ("", 'stroke="hsl(200deg 50% 20%)"'),
    "mix": ("", 'stroke="color-mix(in oklab, black 80%, transparent)"'),
    "unknown": ("", 'stroke="black" style="stroke: var(--missing)"'),
}


@pytest.mark.parametrize("kind", STYLED)
def test_modern_css_keeps_its_strokes(kind):
    sheet, attributes = STYLED[kind]
    page = '<rect width="800" height="600" style="fill: light-dark(white, black)"/>'
    sketch = read(f'<style>{sheet}</style>{page}<path d="M0 560H800" {attributes}/>')
    assert likeness(sketch.lines, lines_of([GROUND])) > 0.99


def test_a_drawing_that_is_only_dark_takes_its_dark_colours():
    body = '<rect width="800" height="600"/><path d="M0 560H800" stroke="light-dark(black, white)"/>'
    sketch = read(body, 'viewBox="0 0 800 600" style="color-scheme: dark"')
    assert likeness(sketch.lines, lines_of([GROUND])) > 0.99
