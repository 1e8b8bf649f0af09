"""Writes reports as one self-contained HTML file."""

import io
from pathlib import Path
from typing import Any

import jinja2
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sketchfind.files.writing import writing
from sketchfind.media.encoding import data_url

_PLOT_INCHES = 4.4  # on a phone 360 pixels wide, 10-point text is then still 10 pixels high


def write_report(path: Path, template: Path, **values: Any) -> None:
    """`template` extends `report.html`. Every value is escaped."""
    loader = jinja2.FileSystemLoader([template.parent, Path(__file__).parent])
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    with writing(path):
        path.write_text(
            environment.get_template(template.name).render(values), encoding="utf-8", errors="replace"
        )


def new_plot(height: float = 3.4) -> tuple[Figure, Axes]:
    """One panel, narrow enough for a phone. A wide screen shows several side by side. `height` is in inches."""
    figure = Figure(figsize=(_PLOT_INCHES, height), layout="constrained")
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def figure_url(figure: Figure) -> str:
    stream = io.BytesIO()
    figure.savefig(stream, format="svg", bbox_inches="tight", metadata={"Date": None, "Creator": None})
    return data_url(stream.getvalue(), "image/svg+xml")
