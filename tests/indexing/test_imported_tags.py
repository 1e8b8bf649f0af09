"""Imported tags belong to the picture."""

import csv
import io
import random
import shutil
import tempfile
from pathlib import Path

import pytest
import scenes
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule
from PIL import Image, ImageDraw, ImageEnhance, ImageOps
from servers import sketchfind

from sketchfind import InputError, Library
from sketchfind.indexing import decoder, edits, needs, worker

SIZE = 160, 120
EDITS = {
    "brighter": lambda image: ImageEnhance.Brightness(image).enhance(1.15),
    "cropped": lambda image: image.crop((image.width // 12, image.height // 10, image.width, image.height)),
    "turned": lambda image: image.transpose(Image.Transpose.ROTATE_90),
    "grey": lambda image: ImageOps.grayscale(image).convert("RGB"),
}


def jpeg(seed, edit=lambda image: image, *, comment="", taken=None):
    exif, stream = Image.Exif(), io.BytesIO()
    if taken:
        exif.get_ifd(0x8769)[0x9003] = taken
    edit(scenes.photo(seed, size=SIZE)).save(stream, "JPEG", quality=92, comment=comment, exif=exif)
    return stream.getvalue()


@pytest.fixture(autouse=True)
def _quick_runs(monkeypatch):
    """Decoder processes and features take nearly all the time of a small run, and have no part in this."""

    def read(self, path, _size):
        self.answers = worker.answers(Path(path))
        return next(self.answers)

    def exchange(self, *request):
        return self.answers.send(*request) if request else next(self.answers)

    monkeypatch.setattr(decoder.Decoder, "read", read)
    monkeypatch.setattr(decoder.Decoder, "_exchange", exchange)
    monkeypatch.setattr(needs, "model_free", lambda *_: [])


@pytest.fixture
def photos(tmp_path, library):
    """`a.jpg` and `b.jpg`, tagged with their names."""
    (folder := tmp_path / "photos").mkdir()
    for seed, name in enumerate("ab"):
        (folder / f"{name}.jpg").write_bytes(jpeg(seed))
    (folder / "t.csv").write_text("file,tags\na.jpg,a\nb.jpg,b\n")
    library.add(folder, tags=folder / "t.csv", model=False)
    return folder


def tags(library, **options):
    """After a scan, by file name."""
    library.add(model=False, **options)
    return {hit.path.name: " ".join(hit.tags) for hit in library.search(filter="kind:photo", limit=None)}


def swap(one, other):
    aside = one.rename(one.with_name("aside"))
    other.rename(one)
    aside.rename(other)


def test_swapped_names(library, photos):
    swap(photos / "a.jpg", photos / "b.jpg")
    assert tags(library) == {"a.jpg": "b", "b.jpg": "a"}
    assert "now name other photos" in library.import_tags(photos / "t.csv")[0]
    assert tags(library) == {"a.jpg": "b", "b.jpg": "a"}
    (photos / "t.csv").write_text("file,tags\na.jpg,x\nb.jpg,y\n")
    assert tags(library, tags=photos / "t.csv") == {"a.jpg": "x", "b.jpg": "y"}


def test_a_row_whose_picture_is_gone_does_not_fall_to_another_rows_picture(library, photos):
    (photos / "a.jpg").replace(photos / "b.jpg")
    assert tags(library, tags=photos / "t.csv") == {"b.jpg": "a"}
    (photos / "a.jpg").write_bytes(jpeg(1))
    assert tags(library) == {"a.jpg": "b", "b.jpg": "a"}


def test_another_photo_under_an_old_name_gets_nothing_and_the_old_one_returns_with_its_tags(library, photos):
    (photos / "a.jpg").write_bytes(jpeg(7))
    assert tags(library)["a.jpg"] == ""
    (photos / "c.jpg").write_bytes(jpeg(0))
    assert tags(library) == {"a.jpg": "", "b.jpg": "b", "c.jpg": "a"}


def test_the_next_shot_of_a_burst_is_no_edit_but_a_corrected_date_is(library, photos):
    (photos / "a.jpg").write_bytes(jpeg(0, taken="2020:01:01 10:00:00"))
    assert tags(library)["a.jpg"] == "a"
    (photos / "a.jpg").write_bytes(jpeg(0, taken="2021:01:01 10:00:00"))
    assert tags(library)["a.jpg"] == "a"
    (photos / "c.jpg").write_bytes(jpeg(5, taken="2020:01:01 10:00:00"))
    (photos / "u.csv").write_text("file,tags\nc.jpg,c\n")
    tags(library, tags=photos / "u.csv")
    (photos / "c.jpg").write_bytes(jpeg(5, EDITS["cropped"], taken="2020:01:01 10:00:01"))
    assert tags(library)["c.jpg"] == ""


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
@pytest.mark.parametrize(
    "meanwhile", [None, b"", jpeg(0)[:900], "away"], ids=["at once", "empty", "half", "away"]
)
def test_a_save_keeps_the_tags_whenever_it_is_scanned(library, photos, edit, meanwhile):
    if meanwhile == "away":
        (photos / "a.jpg").rename(photos / "a.jpg~")
    elif meanwhile is not None:
        (photos / "a.jpg").write_bytes(meanwhile)
    tags(library)
    (photos / "a.jpg").write_bytes(jpeg(0, edit))
    assert tags(library) == {"a.jpg": "a", "b.jpg": "b"}


@pytest.mark.parametrize(("most_pairs", "edit"), [(200, "cropped"), (0, "brighter")], ids=["few", "many"])
def test_photos_that_are_edited_and_renamed_at_once(library, photos, monkeypatch, most_pairs, edit):
    monkeypatch.setattr(edits, "_MOST_PAIRS", most_pairs)
    for seed, name in enumerate("abc"):
        (photos / f"{name}.jpg").unlink(missing_ok=True)
        (photos / f"{seed}.jpg").write_bytes(jpeg(seed, EDITS[edit]))
    assert tags(library) == {"0.jpg": "a", "1.jpg": "b", "2.jpg": ""}


def test_another_page_of_the_same_layout_is_no_edit(library, photos):
    def write_page(seed):
        page, letters = Image.new("L", (340, 470), 255), random.Random(seed)
        for top in range(40, 430, 11):
            ImageDraw.Draw(page).text((35, top), "".join(letters.choices("abdeghilmnorstu   ", k=56)), 0)
        page.save(photos / "page.png")

    write_page(1)
    (photos / "u.csv").write_text("file,tags\npage.png,first\n")
    assert tags(library, tags=photos / "u.csv")["page.png"] == "first"
    write_page(2)
    assert tags(library)["page.png"] == ""


def test_a_save_that_is_indexed_under_a_temporary_name_first(library, photos):
    (photos / "new.jpg").write_bytes(jpeg(0, EDITS["brighter"]))
    assert tags(library)["new.jpg"] == ""
    (photos / "new.jpg").replace(photos / "a.jpg")
    assert tags(library) == {"a.jpg": "a", "b.jpg": "b"}


def test_the_same_table_after_a_mass_rename_and_a_corrected_one(library, photos):
    for name in "ab":
        (photos / f"{name}.jpg").rename(photos / f"2019-{name}.jpg")
    assert tags(library, tags=photos / "t.csv") == {"2019-a.jpg": "a", "2019-b.jpg": "b"}
    (photos / "t.csv").write_text("file,tags\na.jpg,x\n")
    assert tags(library, tags=photos / "t.csv") == {"2019-a.jpg": "x", "2019-b.jpg": ""}


@pytest.mark.parametrize("how", ["roots move", "remove and add"])
def test_a_table_that_moved_with_its_photos_still_replaces_itself(library, photos, tmp_path, how):
    moved = photos.rename(tmp_path / "moved")
    if how == "roots move":
        library.move_root(photos, moved)
    else:
        library.remove_root(photos)
        library.add_root(moved)
    (moved / "t.csv").write_text("file,tags\na.jpg,x\n")
    assert tags(library, tags=moved / "t.csv") == {"a.jpg": "x", "b.jpg": ""}


def test_a_row_for_a_missing_file_does_not_tag_its_namesake(library, tmp_path):
    for seed, name in enumerate(["2019/IMG_1.jpg", "2019/IMG_2.jpg", "2020/IMG_3.jpg"]):
        (tmp_path / "p" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "p" / name).write_bytes(jpeg(seed))
    (inside := tmp_path / "p/2019/t.csv").write_text("file,tags\nIMG_3.jpg,x\n2020/IMG_3.jpg,y\n")
    (outside := tmp_path / "t.csv").write_text("file,tags\nIMG_2.jpg,z\n")
    assert "line 2 ('IMG_3.jpg')" in library.add(tmp_path / "p", tags=inside, model=False).warnings[0]
    assert tags(library, tags=outside) == {"IMG_1.jpg": "", "IMG_2.jpg": "z", "IMG_3.jpg": "y"}
    (tmp_path / "p/2019/IMG_2.jpg").unlink()
    (tmp_path / "p/2020/IMG_2.jpg").write_bytes(jpeg(9))
    assert tags(library, tags=outside)["IMG_2.jpg"] == ""


def test_catalogue_columns_are_imported_and_follow_the_picture(library, photos):
    (photos / "t.csv").write_text(
        "File,Title,Date,URL,Identifier,Shelf\n"
        "a.jpg,The harbour,c. 1890,https://archive.example/7,MS 17/b,4\n"
        "b.jpg,,01/02/1920,javascript:alert(1),,5\n"
    )
    unused, link, date = library.import_tags(photos / "t.csv")
    assert ("shelf" in unused, "line 3" in link, "01/02/1920" in date) == (True, True, True)
    (photos / "a.jpg").write_bytes(jpeg(0, EDITS["cropped"]))
    tags(library)
    for filter in ("harbour", "date:1890", '"MS 17"'):
        (hit,) = library.search(filter=filter)
        assert (hit.date_text, hit.url, hit.identifier) == ("c. 1890", "https://archive.example/7", "MS 17/b")
    assert [hit.url for hit in library.search(filter="date:1920")] == [""]


def test_an_export_is_safe_in_a_spreadsheet_and_imports_whole(library, photos, tmp_path):
    (photos / "=c.jpg").write_bytes(jpeg(2))
    (photos / "t.csv").write_text(
        'file,tags,title\na.jpg,"Curie, Marie;",\'\'=kept\nb.jpg,"東京; sea",\n=c.jpg,=1+1,@home\n',
        encoding="utf-8",
    )
    tags(library, tags=photos / "t.csv")
    (photos / "b.jpg").write_bytes(jpeg(7))  # b is absent, and another photo has its name
    before = tags(library)
    assert sketchfind("tags", "export", tmp_path / "out.csv", "--index", library.path).returncode == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as stream:
        assert not [cell for row in csv.reader(stream) for cell in row if cell.startswith(tuple("=+-@"))]
    with Library(tmp_path / "second") as second:
        assert second.add(photos, tags=tmp_path / "out.csv", model=False).warnings == []
        assert tags(second) == before == {"a.jpg": "Curie, Marie", "b.jpg": "", "=c.jpg": "=1+1"}
        assert {hit.title for hit in second.search(filter="kind:photo")} == {"'=kept", "", "@home"}
        (photos / "back.jpg").write_bytes(jpeg(1))
        assert tags(second)["back.jpg"] == "東京 sea"


def test_a_table_with_nothing_to_import_is_refused(library, photos):
    (photos / "t.csv").write_text("file,keywords\na.jpg,x\n")
    with pytest.raises(InputError, match='no "tags" column'):
        library.import_tags(photos / "t.csv")
    assert tags(library)["a.jpg"] == "a"


PLACES = st.sampled_from(
    [f"{folder}{name}.jpg" for folder in ("one/", "one/inner/", "two/") for name in "ab"]
)
PICKS = st.integers(0, 99)


class Housekeeping(RuleBasedStateMachine):
    """The model knows which scene is in which file, and what each table said of which scene."""

    def __init__(self):
        super().__init__()
        self.top = Path(tempfile.mkdtemp())
        self.library = Library(self.top / "index")
        self.roots = {"one": self.top / "one", "two": self.top / "two"}
        self.disk = {}  # place: scene
        self.bin = []  # scene and bytes
        self.tables = {"one": {}, "two": {}}  # scene: tag
        self.serial = 0

    def teardown(self):
        try:
            self.scan()
        finally:
            self.library.close()
            shutil.rmtree(self.top)

    def path(self, place):
        root, _, rest = place.partition("/")
        return self.roots[root] / rest

    def pick(self, number):
        return sorted(self.disk)[number % len(self.disk)]

    def next(self):
        self.serial += 1
        return self.serial

    def vacate(self, place):
        if place in self.disk:
            self.bin.append((self.disk.pop(place), self.path(place).read_bytes()))
            self.path(place).unlink()

    @initialize()
    def start(self):
        for root in self.roots.values():
            (root / "inner").mkdir(parents=True)
            (root / "keep.jpg").write_bytes(jpeg(1000 + self.next()))  # an emptied root counts as unplugged
        for place in "one/a.jpg", "one/inner/a.jpg", "two/b.jpg":
            self.new_photo(place)
        self.library.add_root(*self.roots.values())
        self.import_table("one", 7)

    @rule(place=PLACES)
    def new_photo(self, place):
        self.vacate(place)
        self.disk[place] = self.next()
        self.path(place).write_bytes(jpeg(self.disk[place]))

    @precondition(lambda self: self.disk)
    @rule(number=PICKS, target_place=PLACES)
    def rename_or_swap(self, number, target_place):
        if (place := self.pick(number)) == target_place:
            return
        scene = self.disk.pop(place)
        if target_place in self.disk:
            swap(self.path(place), self.path(target_place))
            self.disk[place] = self.disk[target_place]
        else:
            self.path(place).rename(self.path(target_place))
        self.disk[target_place] = scene

    @precondition(lambda self: self.disk)
    @rule(number=PICKS, edit=st.sampled_from(sorted(EDITS)), way=st.sampled_from(["at once", "half", "away"]))
    def save(self, number, edit, way):
        path = self.path(place := self.pick(number))
        data = jpeg(self.disk[place], EDITS[edit], comment=str(self.next()))
        if way != "at once":
            path.write_bytes(data[:700]) if way == "half" else path.replace(path.with_suffix(".jpg~"))
            self.library.add(model=False)
        path.write_bytes(data)

    @precondition(lambda self: self.disk)
    @rule(number=PICKS)
    def delete(self, number):
        self.vacate(self.pick(number))

    @precondition(lambda self: self.bin)
    @rule(number=PICKS, place=PLACES)
    def restore(self, number, place):
        scene, data = self.bin.pop(number % len(self.bin))
        self.vacate(place)
        self.path(place).write_bytes(data)
        self.disk[place] = scene

    @rule(name=st.sampled_from(["one", "two"]), chosen=st.integers(0, 63))
    def import_table(self, name, chosen):
        places = [place for bit, place in enumerate(sorted(self.disk)) if chosen >> bit & 1]
        given = self.tables[name] = {self.disk[place]: f"t{self.next()}" for place in places}
        rows = "".join(f"{self.path(place)},{given[self.disk[place]]}\n" for place in places)
        (self.roots[name] / "t.csv").write_text("file,tags\n" + rows)
        self.scan(tags=self.roots[name] / "t.csv")

    @rule(name=st.sampled_from(["one", "two"]))
    def move_root(self, name):
        old = self.roots[name]
        self.roots[name] = old.rename(self.top / f"moved{self.next()}")
        self.library.move_root(old, self.roots[name])

    @rule(name=st.sampled_from(["one", "two"]), nested=st.booleans())
    def remove_root(self, name, nested):
        root = self.roots[name] / "inner" if nested else self.roots[name]
        self.library.add_root(root)
        self.library.remove_root(root)
        self.library.add_root(self.roots[name])

    @rule()
    def scan(self, **options):
        self.library.add(model=False, **options)
        found = {hit.path: set(hit.tags) for hit in self.library.search(filter="-name:keep", limit=None)}
        assert found == {
            self.path(place): {table[scene] for table in self.tables.values() if scene in table}
            for place, scene in self.disk.items()
        }


TestHousekeeping = Housekeeping.TestCase
TestHousekeeping.settings = settings(max_examples=25, stateful_step_count=20)
