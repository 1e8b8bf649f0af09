"""Fixtures for the parts that a machine may lack: the measurement data, Chromium and the model."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import scenes
from hypothesis import settings

from sketchfind import Library
from sketchfind.errors import ModelUnavailable
from sketchfind.files.paths import named_model
from sketchfind.model.network import Network

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def require(present, what):
    if not present:
        pytest.skip(f"needs {what}")
    return present


@pytest.fixture(scope="session")
def data():
    """The folder of public measurement data."""
    folder = Path(os.environ.get("SKETCHFIND_DATA", Path(__file__).parents[2] / "shared" / "data"))
    require(folder.is_dir(), "the measurement data (../shared/data, or SKETCHFIND_DATA)")
    return folder


@pytest.fixture(scope="session")
def chromium_path():
    return require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium on PATH")


@pytest.fixture(scope="session")
def browser(chromium_path):
    from playwright.sync_api import sync_playwright

    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path, args=quiet)


@pytest.fixture(scope="session")
def network():
    """The model. Only CI downloads it; elsewhere the first `sketchfind index` does."""
    network = Network(named_model())
    if os.environ.get("CI") or named_model():
        with suppress(ModelUnavailable):
            network.fetch()
    require(network.is_fetched(), "the model (run `sketchfind index` once, or set SKETCHFIND_MODEL)")
    return network


@pytest.fixture(autouse=True)
def _private_index(tmp_path, monkeypatch):
    """No test may reach the index of whoever runs it."""
    monkeypatch.setenv("SKETCHFIND_INDEX", str(tmp_path / "default.index"))


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "test.index") as library:
        yield library


@pytest.fixture(scope="session")
def gallery(tmp_path_factory):
    """Scenes 0 to 59, indexed without the model. Tests must not change it."""
    folder = tmp_path_factory.mktemp("gallery")
    with Library(folder / "index") as library:
        library.add(scenes.write_photos(folder / "photos", range(60)), model=False)
        yield library


def pytest_runtest_setup(item):
    for marker in item.iter_markers("linux"):
        require(sys.platform == "linux", f"Linux, for {marker.args[0]}")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):  # CI has every part, so a skip there hides a fault
        report.outcome = "failed"
    return report
