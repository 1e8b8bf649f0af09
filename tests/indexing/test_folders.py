"""Which files of the folders are indexed: excludes, unplugged disks, and other programs' files."""

import os
import shutil
from types import SimpleNamespace
from unicodedata import normalize

import pytest
import scenes
from scenes import seeds_of
from typer.testing import CliRunner

from sketchfind import InputError
from sketchfind.cli.app import app
from sketchfind.files import online
from sketchfind.indexing import photos_library, survey, walk


@pytest.fixture
def photos(tmp_path):
    """Scene 0, with 1 in `2020`, 2 in `2020/private` and 3 in `drafts`."""
    for seed, name in enumerate(["", "2020", "2020/private", "drafts"]):
        scenes.write_photos(tmp_path / "photos" / name, [seed])
    return tmp_path / "photos"


def scan(library, *folders, **options):
    return library.add(*folders, model=False, **options)


def hits(library):
    return library.search(filter="kind:photo", limit=None) if len(library) else []


def listed(library):
    return sorted(seeds_of(hits(library)))


def excludes(library):
    return {root.path.name: root.excludes for root in library.info().roots}


def test_excludes_add_up_and_go_only_when_taken_back_by_name(library, photos):
    for globs in ["private"], ["drafts", "PRIVATE"], [], None:
        scan(library, photos, exclude=globs)
    assert (listed(library), excludes(library)) == ([0, 1], {"photos": ("private", "drafts")})
    with pytest.raises(InputError, match="roots include"):
        scan(library, photos, exclude=[""])
    with pytest.raises(InputError, match="not among the excludes"):
        library.remove_excludes("drafts", "other")
    library.remove_excludes("Private/")
    scan(library)
    assert (listed(library), excludes(library)) == ([0, 1, 2], {"photos": ("drafts",)})


@pytest.mark.parametrize(
    "glob", ["private", "2020/private", "*/priv*", "{photos}/2020/private/", "photos/2020/private"]
)
def test_an_exclude_holds_in_a_root_below_and_follows_it(library, photos, tmp_path, monkeypatch, glob):
    monkeypatch.chdir(tmp_path)
    scan(library, photos, exclude=[glob.format(photos=photos)])
    scan(library, photos / "2020")
    assert listed(library) == [0, 1, 3]
    with pytest.raises(InputError, match="is excluded"):
        scan(library, photos / "2020/private")
    library.move_root(photos / "2020", (photos / "2020").rename(tmp_path / "moved"))
    scan(library)
    assert listed(library) == [0, 1, 3]


@pytest.mark.linux("links")
def test_an_exclude_holds_for_a_root_named_through_a_link(library, photos, tmp_path):
    (tmp_path / "link").symlink_to(photos / "2020")
    scan(library, photos, exclude=["private"])
    scan(library, tmp_path / "link")
    assert set(listed(library)) == {0, 1, 3}


def test_a_removed_inner_root_leaves_its_pictures_and_its_excludes_to_the_outer(library, photos):
    scenes.write_photos(photos / "2020/june/private", [4])
    scenes.write_photos(photos / "private", [5])
    scan(library, photos / "2020", exclude=["private"])
    scan(library, photos)
    library.remove_root(photos / "2020")
    assert (scan(library).added, listed(library), list(excludes(library))) == (0, [0, 1, 3, 5], ["photos"])


def test_an_exclude_without_a_folder_takes_effect_at_once_even_offline(library, photos, tmp_path):
    with pytest.raises(InputError, match="no folder"):
        library.add_root(exclude=["private"])
    scan(library, photos, photos / "2020/private")
    photos.rename(tmp_path / "away")
    library.add_root(exclude=["private", "003.*"])
    assert listed(library) == [0, 1]
    (tmp_path / "away").rename(photos)
    scan(library)
    assert listed(library) == [0, 1]


def test_a_full_path_is_excluded_only_in_the_root_that_it_concerns(library, photos, tmp_path):
    others = [scenes.write_photos(tmp_path / name, [seed]) for seed, name in [(8, "other"), (9, "third")]]
    scan(library, photos, *others, exclude=[str(photos / "drafts"), str(others[0])])
    assert (listed(library), excludes(library)) == (
        [0, 1, 2, 9],
        {"photos": ("drafts",), "other": ("*",), "third": ()},
    )


@pytest.mark.parametrize(("stored", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_names_match_in_either_unicode_form_and_with_brackets(library, tmp_path, stored, typed):
    root = scenes.write_photos(tmp_path / normalize(stored, "Été"), [0])
    scenes.write_photos(root / normalize(stored, "Privé [2020]"), [1])
    scan(library, root, exclude=[normalize(typed, "privé [2020]")])
    assert listed(library) == [0]
    library.remove_root(tmp_path / normalize(typed, "Été"))
    assert listed(library) == []


def test_the_command_line_lists_adds_and_takes_back_excludes(library, photos):
    def roots(*arguments):
        return CliRunner().invoke(app, ["roots", *arguments, "--index", str(library.path)]).output

    scan(library, photos)
    assert "2 files left the index" in roots("exclude", "private", "dr*")
    assert "without private 'dr*'" in roots("list")
    roots("include", "private", "--root", str(photos))
    assert excludes(library) == {"photos": ("dr*",)}
    library.add_root(photos / "2020")
    assert f"Nor is {photos / '2020'}" in roots("remove", str(photos))


@pytest.mark.parametrize("stray", ["folder", "known folder", "picture", "folder, same identity"])
def test_strays_in_a_mount_point_do_not_remove_the_root(library, photos, tmp_path, stray):
    scan(library, photos)
    disk = tmp_path / "disk"
    if "same" in stray:
        shutil.copytree(photos, disk)
        for path in photos.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    else:
        photos.rename(disk)
    (photos / ("2020" if stray == "known folder" else "backup")).mkdir(parents=True)
    if stray == "picture":
        scenes.write_photos(photos / "backup", [9])
    for _ in range(2):
        report = scan(library)
        assert (report.offline, report.removed, len(report.warnings)) == ([photos], 0, stray == "picture")
    assert listed(library) == [0, 1, 2, 3]
    shutil.rmtree(photos)
    disk.rename(photos)
    assert (scan(library).added, any(hit.offline for hit in hits(library))) == (0, False)


@pytest.mark.parametrize("now", [[0], [7, 8, 9]], ids=["with most deleted", "with other pictures"])
def test_a_disk_that_comes_back_under_another_number_is_read(library, photos, tmp_path, now):
    scan(library, photos)
    photos.rename(tmp_path / "before")
    scenes.write_photos(photos, now)
    assert (scan(library).offline, listed(library)) == ([], now)


def test_a_photos_library_gives_the_best_copy_of_each_photo(library, tmp_path):
    bundle = tmp_path / "Pictures/Photos Library.photoslibrary"
    here, in_cloud = (f"{digit * 8}-1111-4222-8333-444455556666" for digit in "AB")
    files = {
        f"originals/A/{here}.jpeg": (0, 400),
        f"resources/renders/A/{here}_1_201_a.jpeg": (0, 500),
        f"resources/derivatives/A/{here}_1_105_c.jpeg": (0, 300),
        f"resources/derivatives/B/{in_cloud}_1_105_c.jpeg": (1, 300),
        f"resources/derivatives/masters/B/{in_cloud}_4_5005_c.jpeg": (1, 100),
        f"private/com.apple.photoanalysisd/caches/{in_cloud.replace('B', 'C')}.jpeg": (2, 100),
    }
    for name, (seed, side) in files.items():
        (bundle / name).parent.mkdir(parents=True, exist_ok=True)
        scenes.photo(seed).resize((side, side)).save(bundle / name)
    (bundle / f"originals/A/{here}_3.mov").write_bytes(b"a Live Photo's clip" * 10**5)
    assert scan(library, bundle.parent).skipped == []
    assert sorted(hit.path.name for hit in hits(library)) == [f"{here}.jpeg", f"{in_cloud}_1_105_c.jpeg"]
    scenes.photo(1).save(bundle / f"originals/A/{in_cloud}.jpeg")
    scan(library)
    assert sorted(hit.path.name for hit in hits(library)) == [f"{here}.jpeg", f"{in_cloud}.jpeg"]


def test_an_older_photos_library_gives_its_masters(tmp_path):
    for name in "Masters/2015/1", "Masters/2016/1", "Previews/2015/1", "resources/proxies/derivatives":
        scenes.write_photos(tmp_path / name, [1])
    expected = {str(tmp_path / f"Masters/{year}/1/001.jpg") for year in (2015, 2016)}
    assert photos_library.best_copies(str(tmp_path)) == expected


def test_online_only_files_are_not_opened_and_indexed_ones_stay(library, photos, monkeypatch):
    (photos / "000.xmp").write_text(
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<r:Description xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:subject><r:Bag><r:li>sea</r:li>'
        "</r:Bag></dc:subject></r:Description></r:RDF></x:xmpmeta>"
    )
    scan(library, photos)
    (photos / "drafts/003.jpg").rename(photos / "drafts/.003.jpg.icloud")
    for name in "2020/001.jpg", "009.jpg", "000.xmp":
        (photos / name).write_bytes(b"evicted")
    for module in walk, survey:  # Linux has no such flag
        monkeypatch.setattr(module, "is_online_only", lambda status: status.st_size == len(b"evicted"))
    report = scan(library)
    assert (report.skipped, report.updated, listed(library)) == ([], 0, [0, 1, 2, 3])
    assert report.left_out == {"online-only files": 3}
    assert seeds_of(library.search(filter="sea")) == [0]


def test_the_systems_flags_for_online_only_files():
    pinned, recall_on_data_access, compressed, dataless = 0x80020, 0x400020, 0x20, 0x40000020
    statuses = [SimpleNamespace(st_file_attributes=each) for each in (pinned, recall_on_data_access)]
    statuses += [SimpleNamespace(st_flags=each) for each in (compressed, dataless)]
    assert list(map(online.is_online_only, statuses)) == [False, True, False, True]


@pytest.mark.linux("its path limit")
def test_a_folder_past_the_path_limit_is_not_called_offline(library, photos, monkeypatch):
    monkeypatch.chdir(photos)
    for _ in range(21):
        os.mkdir("x" * 200)
        os.chdir("x" * 200)
    scenes.photo(9).save("009.jpg")
    os.chdir(photos)
    report = scan(library, photos)
    assert (report.offline, listed(library)) == ([], [0, 1, 2, 3])
    assert "too long" in report.warnings[0]
    assert report.left_out == {"folders past the system's path limit": 1}


def test_what_is_left_out_is_counted_by_kind(library, photos):
    for folder in "site/node_modules/a", "Catalog Previews.lrdata/0", "Catalog Smart Previews.lrdata":
        scenes.write_photos(photos / folder, [9])
    scenes.photo(8).resize((48, 48)).save(photos / "icon.png")
    for name in "a.doc", "2020/b.DOC", "c.svg", "000.xmp", "README", "log.20200101", "Thumbs.db", ".DS_Store":
        (photos / name).touch()
    expected = {".doc files": 2, "Lightroom preview folders": 2, "other files": 2, ".svg files": 1}
    expected |= {"node_modules folders": 1, "icon-sized pictures": 1}
    for _ in range(2):
        report = scan(library, photos)
        assert (report.left_out, report.skipped, library.info().left_out) == (expected, [], expected)
    assert listed(library) == [0, 1, 2, 3]
    shown = CliRunner().invoke(app, ["info", "--index", str(library.path)]).output
    assert all(part in shown for part in ("2 .doc files", "1 node_modules folder,", "1 icon-sized picture"))
