import shutil

import pytest
import scenes
from family import save

from sketchfind import Library


@pytest.fixture(scope="session")
def albums(tmp_path_factory):
    """The roots `shared` and `private`, with one photo in both. Tests must not change it."""
    top = tmp_path_factory.mktemp("albums")
    trip, home, private = top / "shared" / "2021-07 Amalfi coast", top / "shared" / "home", top / "private"
    rome = {"town": "Rome", "country": "Italy", "camera": "Nikon D750"}
    save(scenes.photo(0), trip / "forum.jpg", "2021-07-03 10:00", **rome, rating=5, tags=["ruins", "Rome"])
    save(
        scenes.photo(1),
        trip / "lunch.jpg",
        "2021-07-03 13:00",
        **rome,
        people=["Robin Ash"],
        tags=["Robin Ash"],
    )
    save(
        scenes.photo(2),
        trip / "beach.jpg",
        "2021-08-01 09:00",
        rating=3,
        caption="The lighthouse",
        tags=["sea"],
    )
    save(scenes.photo(3), home / "minster.jpg", "2019-12-24 18:00", tags=["York"])
    save(scenes.photo(4), home / "IMG-20200812-WA0003.jpg", tags=["New York", "sea"])
    save(scenes.photo(5), private / "diary.jpg", "2021-07-03 11:00", town="Oslo", tags=["secret", "sea"])
    shutil.copy(home / "minster.jpg", private / "copy.jpg")
    (top / "tags.csv").write_text("file,tags\nprivate/diary.jpg,sealed\n")
    with Library(top / "index") as library:
        library.add(top / "shared", private, tags=top / "tags.csv", model=False)
        yield library
