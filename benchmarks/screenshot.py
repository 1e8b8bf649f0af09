"""Makes the README's picture from a real search: `python -m benchmarks.screenshot`.

The library holds crops of the CC0 and public-domain photos that scikit-image ships. It needs the model.
"""

import io
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from skimage import data

from benchmarks.browser import arc, draw, opened, settle
from benchmarks.common import serving
from sketchfind import Library
from sketchfind.arrays import Array

TARGET = Path(__file__).parents[1] / "docs" / "screenshot.webp"

# Each crop is its centre and its width, as shares of the photo.
_CROPS = {
    "coffee": [(0.5, 0.5, 0.88), (0.48, 0.36, 0.5), (0.62, 0.62, 0.4)],
    "chelsea": [(0.5, 0.5, 0.88), (0.55, 0.55, 0.55)],
    "astronaut": [(0.5, 0.38, 1), (0.72, 0.78, 0.55)],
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


def _write_photos(folder: Path) -> None:
    folder.mkdir()
    for name, crops in _CROPS.items():
        photo = Image.fromarray(getattr(data, name)()).convert("RGB")
        for number, (x, y, share) in enumerate(crops, 1):
            centre = np.multiply((x, y), photo.size)
            reach = photo.width * share * np.array([1 / 2, 3 / 8])
            photo.crop((*centre - reach, *centre + reach)).save(folder / f"{name}-{number}.jpg", quality=95)


def _cup() -> list[Array]:
    """A cup with its saucer and spoon, by an unsteady hand."""
    strokes = [
        arc((0.48, 0.29), (0.21, 0.2), -100, 268, 50),
        arc((0.48, 0.35), (0.145, 0.1), 170, 380, 30),
        arc((0.48, 0.33), (0.208, 0.37), 2, 178, 40),
        arc((0.35, 0.68), (0.05, 0.085), -50, 250),
        arc((0.47, 0.56), (0.37, 0.38), -48, 234, 70),
        arc((0.63, 0.73), (0.062, 0.085), -70, 295),
        arc((0.5, 0.25), (0.235, 0.52), 50, -6, 20),
    ]
    random = np.random.default_rng(3)
    waves = [np.linspace(0, len(each) / 5, len(each))[:, None] + random.uniform(0, 6, 2) for each in strokes]
    return [stroke + 0.004 * np.sin(wave) for stroke, wave in zip(strokes, waves, strict=True)]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        photos, index = Path(folder) / "photos", Path(folder) / "index"
        _write_photos(photos)
        with Library(index) as library:
            library.add(photos)
        screen = {"viewport": {"width": 1280, "height": 730}, "device_scale_factor": 1.5}
        with serving(index, "--no-model") as server, opened(server.url, **screen) as page:
            page.locator("#indexing").wait_for(state="hidden")
            page.locator("#zoom").fill("220")
            for stroke in _cup():
                draw(page, stroke)
            settle(page)
            Image.open(io.BytesIO(page.screenshot())).save(TARGET, quality=88, method=6)
    print(f"{TARGET}: {TARGET.stat().st_size // 1000} KB")


if __name__ == "__main__":
    main()
