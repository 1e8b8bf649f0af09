import os
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import scenes

PROJECT = Path(__file__).parents[1]


def test_the_wheel_indexes_searches_and_serves_the_page(tmp_path):
    """Outside the checkout, with the dependencies of this environment."""
    site = tmp_path / "site"
    install = ["install", "--no-deps", "--no-build-isolation", "--no-index", "--target", site, PROJECT]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    source = PROJECT / "src"
    shipped = [path.relative_to(source) for path in source.rglob("*.*") if "__pycache__" not in path.parts]
    assert [path for path in shipped if not (site / path).exists()] == []

    scenes.write_photos(tmp_path / "photos", range(4))
    scenes.sketch_image(2).save(tmp_path / "sketch.png")
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}, "text": True}
    command = shutil.which("sketchfind", path=site / "bin")
    assert str(site) in subprocess.check_output(
        [sys.executable, "-c", "import sketchfind; print(sketchfind)"], **options
    )
    subprocess.run([command, "index", "photos", "--no-model"], check=True, **options)
    assert "002.jpg" in subprocess.check_output(
        [command, "search", "--sketch", "sketch.png", "-n", "1"], **options
    )
    serve = [command, "serve", "--read-only", "--no-browser", "--port", "0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, **options) as server:
        try:
            assert (
                "<canvas"
                in httpx.get(server.stdout.readline().strip(), timeout=60, follow_redirects=True).text
            )
        finally:
            server.terminate()
