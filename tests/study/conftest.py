import shutil
import subprocess
from contextlib import ExitStack

import pytest
import scenes
from PIL import Image
from servers import COMMAND, running
from study.simulated import Visitor, new_study

from sketchfind import Library
from sketchfind.study.app import create_app
from sketchfind.study.store import Study


@pytest.fixture(scope="session")
def tagged(tmp_path_factory):
    """Scenes 0 to 39 with camera metadata. 0 to 14 are tagged `shore`, and 15 to 17 `rare`. 0 has a copy."""
    folder = tmp_path_factory.mktemp("tagged")
    (photos := folder / "photos").mkdir()
    exif = Image.Exif()
    exif[0x010F] = "PrivateCamera"
    for seed in range(40):
        scenes.photo(seed).save(photos / f"{seed:03d}.jpg", exif=exif, comment="PrivateComment")
    shutil.copy(photos / "000.jpg", photos / "copy.jpg")
    rows = [f"{seed:03d}.jpg,{'shore' if seed < 15 else 'rare'}" for seed in range(18)]
    (folder / "tags.csv").write_text("\n".join(["file,tags", *rows]))
    with Library(folder / "index") as library:
        library.add(photos, tags=folder / "tags.csv", model=False)
        yield library


@pytest.fixture(scope="session")
def blank_study(tagged, tmp_path_factory):
    with new_study(tmp_path_factory.mktemp("blank") / "study", tagged) as study:
        return study.folder


@pytest.fixture
def study(blank_study, tmp_path):
    """The default preference study, without participants."""
    with Study(shutil.copytree(blank_study, tmp_path / "study")) as study:
        yield study


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def serve(stack):
    """Serves a study from this process, and returns its address."""
    return lambda study, **options: stack.enter_context(running(create_app(study, **options)))


@pytest.fixture
def visit(stack):
    return lambda url: stack.enter_context(Visitor(url))


@pytest.fixture
def start_server(stack):
    """Starts `sketchfind study serve`, and returns the process and its link."""

    def start(folder, port=0):
        command = [*COMMAND, "study", "serve", str(folder), "--port", str(port)]
        process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(process.kill)
        return process, process.stdout.readline().strip()

    return start
