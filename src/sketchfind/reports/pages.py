"""Writes reports as one self-contained HTML file."""

import io
from pathlib import Path
from typing import Any

import jinja2
from matplotlib.figure import Figure

from sketchfind.files.writing import writing
from sketchfind.media.encoding import data_url


def write_report(path: Path, template: Path, **values: Any) -> None:
    """`template` extends `report.html`. Every value is escaped."""
    loader = jinja2.FileSystemLoader([template.parent, Path(__file__).parent])
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    with writing(path):
        path.write_text(
            environment.get_template(template.name).render(values), encoding="utf-8", errors="replace"
        )


def figure_url(figure: Figure) -> str:
    stream = io.BytesIO()
    figure.savefig(stream, format="svg", bbox_inches="tight", metadata={"Date": None, "Creator": None})
    return data_url(stream.getvalue(), "image/svg+xml")
