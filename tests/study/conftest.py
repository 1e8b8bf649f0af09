import shutil
from contextlib import ExitStack

import pytest
import scenes
from PIL import Image
from servers import running
from study.browsing import PATIENCE, SCREENS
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
def open_page(browser):
    """Opens a page as a new visitor. The test fails on a console error or a request to another host."""
    contexts, faults = [], []

    def open_page(url, screen="desktop", *, may_fail=False):
        origin = "/".join(url.split("/")[:3])
        contexts.append(browser.new_context(**SCREENS[screen]))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: line.type == "error" and not may_fail and faults.append(line.text))
        page.on(
            "request",
            lambda request: (
                request.url.removeprefix("blob:").startswith(origin) or faults.append(request.url)
            ),
        )
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
