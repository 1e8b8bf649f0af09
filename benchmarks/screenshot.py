"""Makes the pictures for the README and for docs/drawing.md from a real search: `python -m benchmarks.screenshot`.

The library holds crops of the CC0 and public-domain photos that scikit-image ships. It needs the model.
"""

import io
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from playwright.sync_api import Page
from skimage import data

from benchmarks.browser import arc, draw, opened, settle
from benchmarks.common import serving
from sketchfind import Library
from sketchfind.arrays import Array

DOCS = Path(__file__).parents[1] / "docs"

# Each crop is its centre and its width, as shares of the photo.
_CROPS: dict[str, list[tuple[float, float, float]]] = {
    "coffee": [(0.5, 0.5, 0.88), (0.48, 0.36, 0.5), (0.62, 0.62, 0.4)],
    "chelsea": [(0.5, 0.5, 0.88), (0.55, 0.55, 0.55)],
    "astronaut": [(0.5, 0.375, 1), (0.72, 0.78, 0.55)],
    "rocket": [(0.5, 0.5, 0.88), (0.5, 0.6, 0.5)],
    "camera": [(0.5, 0.4, 1)],
    "coins": [(0.5, 0.5, 1), (0.56, 0.52, 0.36)],
    "hubble_deep_field": [(0.5, 0.5, 0.6)],
    "clock": [(0.52, 0.5, 0.7)],
    "brick": [(0.5, 0.5, 1)],
    "grass": [(0.5, 0.5, 1)],
    "gravel": [(0.5, 0.5, 0.7)],
    "text": [(0.5, 0.5, 0.5)],
}
_LABELS = {"flag": (0.02, 0.07, 0.2, 0.8), "space shuttle": (0.69, 0.07, 0.94, 0.74)}


def _write_photos(folder: Path) -> None:
    folder.mkdir()
    for name, crops in _CROPS.items():
        photo = Image.fromarray(getattr(data, name)()).convert("RGB")
        for number, (x, y, share) in enumerate(crops, 1):
            centre = np.multiply((x, y), photo.size)
            reach = photo.width * share * np.array([1 / 2, 3 / 8])
            photo.crop((*centre - reach, *centre + reach)).save(folder / f"{name}-{number}.jpg", quality=95)


def _person() -> list[Array]:
    """A smiling head and shoulders, by an unsteady hand."""
    strokes = [
        arc((0.44, 0.31), (0.095, 0.16), -100, 265, 40),
        arc((0.44, 0.27), (0.13, 0.2), 150, 390, 30),
        arc((0.405, 0.28), (0.008, 0.012), points=8),
        arc((0.475, 0.28), (0.008, 0.012), points=8),
        arc((0.44, 0.34), (0.045, 0.06), 25, 155, 12),
        arc((0.44, 0.5), (0.13, 0.1), -25, 205, 25),
        arc((0.44, 0.98), (0.24, 0.52), 180, 238, 20),
        arc((0.44, 0.98), (0.24, 0.52), 302, 360, 20),
    ]
    random = np.random.default_rng(3)
    waves = [np.linspace(0, len(each) / 5, len(each))[:, None] + random.uniform(0, 6, 2) for each in strokes]
    return [stroke + 0.004 * np.sin(wave) for stroke, wave in zip(strokes, waves, strict=True)]


def _label(page: Page, text: str, box: tuple[float, ...]) -> None:
    draw(page, np.reshape(box, (2, 2)))
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def _save(screenshot: bytes, name: str) -> None:
    Image.open(io.BytesIO(screenshot)).save(target := DOCS / name, quality=88, method=6)
    print(f"{target}: {target.stat().st_size // 1000} KB")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        photos, index = Path(folder) / "photos", Path(folder) / "index"
        _write_photos(photos)
        with Library(index) as library:
            library.add(photos)
        screen: dict[str, Any] = {"viewport": {"width": 1280, "height": 730}, "device_scale_factor": 1.5}
        with serving(index) as server, opened(server.url, **screen) as page:
            page.locator("#indexing").wait_for(state="hidden")
            page.locator("#zoom").fill("220")
            for stroke in _person():
                draw(page, stroke)
            page.get_by_role("radio", name="Label").check()
            for text, box in _LABELS.items():
                _label(page, text, box)
            page.keyboard.press("Escape")
            page.locator("#pad").blur()
            page.mouse.move(0, 0)
            settle(page)
            _save(page.screenshot(), "screenshot.webp")
            page.locator(".tile .opener").first.click()
            page.locator("#why").click()
            page.locator("#why-parts li").first.wait_for()
            page.wait_for_load_state("networkidle")
            _save(page.screenshot(animations="disabled"), "why.webp")


if __name__ == "__main__":
    main()
