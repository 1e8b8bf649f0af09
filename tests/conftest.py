"""Fixtures for the parts that a machine may lack: the measurement data, Chromium and the model."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def require(present, what):
    """Skip by name, except in CI, which has everything."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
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
