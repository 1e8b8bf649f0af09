import pytest
import scenes

from sketchfind import Library


@pytest.fixture(scope="package")
def folder(tmp_path_factory):
    """Scenes 0 to 11 in `photos`, and sketches of the first four as `0.png` and so on."""
    folder = tmp_path_factory.mktemp("evaluation")
    scenes.write_photos(folder / "photos", range(12))
    for seed in range(4):
        scenes.sketch_image(seed).save(folder / f"{seed}.png")
    return folder


@pytest.fixture(scope="package")
def tagged(folder):
    """Those photos indexed, with 0 to 3 tagged `sea`, and 0 and 4 `boat`. Tests must not change it."""
    tags = "file,tags\n000.jpg,sea;boat\n001.jpg,sea\n002.jpg,sea\n003.jpg,sea\n004.jpg,boat\n"
    (folder / "tags.csv").write_text(tags)
    with Library(folder / "index") as library:
        library.add(folder / "photos", model=False, tags=folder / "tags.csv")
        yield library


@pytest.fixture
def table(folder):
    """Writes its lines as a table beside the sketches."""

    def write(*lines):
        (folder / "queries.csv").write_text("\n".join(lines), encoding="utf-8")
        return folder / "queries.csv"

    return write
