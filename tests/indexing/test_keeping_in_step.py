import gc
import hashlib
import os
import shutil
import sqlite3
import threading

import pytest
import scenes
from PIL import Image
from scenes import seeds_of
from servers import wait_until

from sketchfind import Idm, InputError, Library
from sketchfind.features import colour
from sketchfind.indexing import needs, watching
from sketchfind.indexing.decoder import Decoder

XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:subject><rdf:Bag><rdf:li>{}</rdf:li></rdf:Bag>
</dc:subject></rdf:Description></rdf:RDF></x:xmpmeta>"""


@pytest.fixture
def photos(tmp_path, library):
    """Scenes 0 to 3, and 4 and 5 in `trip`, indexed."""
    folder = scenes.write_photos(tmp_path / "photos", range(4))
    scenes.write_photos(folder / "trip", [4, 5])
    assert library.add(folder, model=False).added == 6
    return folder


@pytest.fixture
def work(monkeypatch):
    """The names of the files that are read from now on, and how many are decoded."""
    log = {"read": [], "decoded": 0}
    read, decode = Decoder.read, Decoder.decode
    monkeypatch.setattr(
        Decoder,
        "read",
        lambda self, path, size: log["read"].append(os.path.basename(path)) or read(self, path, size),
    )
    monkeypatch.setattr(
        Decoder, "decode", lambda self: log.update(decoded=log["decoded"] + 1) or decode(self)
    )
    return log


def rescan(library, **options):
    return library.add(model=False, **options)


def listed(library, filter="kind:photo"):
    return sorted(seeds_of(library.search(filter=filter, limit=None)))


def offline(library):
    return sorted(seeds_of(hit for hit in library.search(filter="kind:photo", limit=None) if hit.offline))


def best(library, seed):
    return library.search(scenes.drawing(seed))[0]


def test_unchanged_files_are_not_read_and_nothing_is_written(library, photos, work):
    revision, report = library.info().revision, rescan(library)
    assert (report.added, report.unchanged, work["read"], library.info().revision) == (0, 6, [], revision)


def test_each_original_is_read_once_newest_first_and_copies_are_decoded_once(
    library, tmp_path, work, monkeypatch
):
    monkeypatch.setattr("sketchfind.indexing.executor.CORES", 1)
    folder = scenes.write_photos(tmp_path / "photos", range(3))
    shutil.copy(folder / "000.jpg", folder / "100.jpg")
    for age, name in enumerate(["001.jpg", "100.jpg", "000.jpg", "002.jpg"]):
        os.utime(folder / name, (1e9 - age, 1e9 - age))
    report = library.add(folder, model=False)
    assert work == {"read": ["001.jpg", "100.jpg", "000.jpg", "002.jpg"], "decoded": 3}
    assert (report.added, len(library), library.info().pictures) == (3, 4, 3)


def test_moved_files_keep_their_id_and_are_not_recomputed(library, photos, work):
    before = best(library, 4).id
    (photos / "trip").rename(photos / "Journey")
    (photos / "001.jpg").rename(photos / "Journey/101.JPG")
    assert (rescan(library).added, work["decoded"]) == (0, 0)
    assert (best(library, 4).id, best(library, 4).path) == (before, photos / "Journey/004.jpg")
    assert (listed(library, "journey"), listed(library, "trip")) == ([4, 5, 101], [])


@pytest.mark.linux("change times")
def test_a_changed_file_is_picked_up_even_with_its_size_and_time_restored(library, tmp_path):
    (path := tmp_path / "photos/000.bmp").parent.mkdir()
    for seed in (7, 8):
        scenes.photo(seed).save(path)
        os.utime(path, (1e9, 1e9))
        assert library.add(path.parent, model=False).added == 1
    assert (len(library), library.info().pictures) == (1, 1)


def test_deleted_files_and_folders_leave_the_results(library, photos):
    gone = best(library, 0).id
    (photos / "000.jpg").unlink()
    shutil.rmtree(photos / "trip")
    assert rescan(library).removed == 3
    assert sorted(seeds_of(library.search(scenes.drawing(0)))) == [1, 2, 3]
    with pytest.raises(InputError):
        library.thumbnail(gone)


def test_deleting_the_last_files_of_a_subfolder_is_not_unplugging_it(library, photos):
    for path in (photos / "trip").iterdir():
        path.unlink()
    rescan(library)
    assert listed(library) == [0, 1, 2, 3]


def test_sidecars_are_followed_without_reading_the_photo(library, photos, work):
    for tag in ("harbour", "lighthouse"):
        (photos / "001.xmp").write_text(XMP.format(tag))
        rescan(library)
        assert best(library, 1).tags == (tag,)
    (photos / "001.xmp").unlink()
    rescan(library)
    assert (listed(library, "lighthouse OR harbour"), work["read"]) == ([], [])


def test_a_bad_table_stops_the_run_before_it_starts(library, tmp_path):
    (tmp_path / "tags.csv").write_text("name,keywords\n")
    with pytest.raises(InputError, match=r"tags\.csv"):
        library.add(scenes.write_photos(tmp_path / "photos", [1]), tags=tmp_path / "tags.csv")
    assert not library.path.exists()


@pytest.mark.parametrize("how", ["missing", "empty", "unreadable"])
@pytest.mark.parametrize("where", ["root", pytest.param("link", marks=pytest.mark.linux("links"))])
def test_an_unplugged_folder_is_offline_and_comes_back(library, tmp_path, work, monkeypatch, how, where):
    disk = scenes.write_photos(tmp_path / "disk/deep", [1, 2]).parent
    root = disk if where == "root" else scenes.write_photos(tmp_path / "photos", [3])
    if where == "link":
        (root / "nas").symlink_to(disk)
    library.add(root, model=False)
    with monkeypatch.context() as unplugged:
        if how == "unreadable":  # by a stand-in, since permissions do not stop root
            scandir = os.scandir
            unplugged.setattr(
                os,
                "scandir",
                lambda path: scandir(tmp_path / "denied" if os.path.samefile(path, disk) else path),
            )
        else:
            disk.rename(tmp_path / "away")
            if how == "empty":
                disk.mkdir()
        assert library.add(root, model=False).offline == [root if where == "root" else root / "nas"]
    assert offline(library) == [1, 2]
    assert best(library, 2).thumbnail().startswith(b"\xff\xd8")
    if how == "empty":
        disk.rmdir()
    if how != "unreadable":
        (tmp_path / "away").rename(disk)
    work["read"].clear()
    rescan(library)
    assert (offline(library), work["read"], listed(library, "deep")) == ([], [], [1, 2])


def test_a_bare_mount_point_is_offline_until_it_is_removed(library, photos, tmp_path):
    (photos / "trip").rename(tmp_path / "disk")
    (photos / "trip").mkdir()
    for _ in range(2):
        rescan(library)
        assert offline(library) == [4, 5]
    library.remove_root(photos / "trip")
    assert listed(library) == [0, 1, 2, 3]


def test_a_mount_point_that_vanishes_with_its_disk_is_offline(library, photos):
    with sqlite3.connect(
        library.path / "catalogue.sqlite"
    ) as catalogue:  # as if it had been on another device
        catalogue.execute("UPDATE folder SET mounted = 1 WHERE label LIKE '%trip/'")
    shutil.rmtree(photos / "trip")
    rescan(library)
    assert offline(library) == [4, 5]


def test_roots_are_listed_moved_and_removed(library, photos, tmp_path, work):
    other = scenes.write_photos(tmp_path / "photos2", [9])
    library.add(other, model=False)
    assert [(root.path, root.files) for root in library.info().roots] == [(photos, 6), (other, 1)]
    photos.rename(tmp_path / "archive")
    with pytest.raises(InputError, match="indexed already"):
        library.move_root(photos, other)
    library.move_root(photos, tmp_path / "archive")
    assert (best(library, 4).path, listed(library, "archive trip")) == (
        tmp_path / "archive/trip/004.jpg",
        [4, 5],
    )
    rescan(library)
    assert work["read"] == ["009.jpg"]
    library.remove_root(tmp_path / "archive")
    assert listed(library) == [9]
    with pytest.raises(InputError, match="not in the index"):
        library.remove_root(photos)


def test_roots_within_roots_list_each_file_once(library, photos, work):
    hidden = scenes.write_photos(photos / ".private", [9])
    library.add(photos / "trip", hidden, model=False)
    library.add(photos.parent, model=False)
    rescan(library)
    assert (listed(library), work["read"]) == ([0, 1, 2, 3, 4, 5, 9], ["009.jpg"])


@pytest.mark.linux("links")
def test_a_root_under_another_name_is_the_same_root(library, photos, tmp_path):
    (tmp_path / "link").symlink_to(photos, target_is_directory=True)
    assert library.add(tmp_path / "link", model=False).unchanged == 6
    assert ([root.path for root in library.info().roots], len(library)) == ([photos], 6)


def test_a_drive_that_numbers_no_folder_is_walked_whole(library, tmp_path, monkeypatch):
    def unnumbered(path, **options):
        status = stat(path, **options)
        return os.stat_result((status[0], 0, *status[2:])) if "photos" in str(path) else status

    for seed, name in enumerate(["photos", "photos/a", "photos/b/c", "more photos"]):
        scenes.write_photos(tmp_path / name, [seed])
    stat = os.stat
    monkeypatch.setattr(os, "stat", unnumbered)
    library.add(tmp_path / "photos", tmp_path / "more photos", model=False)
    assert listed(library) == [0, 1, 2, 3]


@pytest.mark.linux("links and odd names")
def test_links_junk_and_odd_names(tmp_path):
    folder = scenes.write_photos(tmp_path / "photos/b", [1]).parent
    scenes.write_photos(tmp_path / "beside", [90])
    for junk in ("@eaDir", "#recycle", ".hidden", "Drafts", "b/raw/old"):
        scenes.write_photos(folder / junk, [91])
    for name in ("._001.jpg", "001_thumb.jpg"):
        shutil.copy(folder / "b/001.jpg", folder / name)
    scenes.photo(2).save(folder / os.fsdecode(b"caf\xe9.jpg"))
    links = {
        "a": folder / "b",
        "b/loop": folder,
        "up": tmp_path,
        "self": "self",
        "dangling.jpg": "none",
        "out": scenes.write_photos(tmp_path / "far", [3]),
    }
    for name, target in (links | {"out/again": tmp_path / "far"}).items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.jpg")
    with Library(folder / "index") as library:
        library.add(folder, exclude=["drafts", "*_thumb.*", "b/*/old"], model=False)
        (folder / "index/stray.jpg").write_bytes(b"")
        assert rescan(library).skipped == []
        paths = {os.fsencode(hit.path.relative_to(folder)) for hit in library.search(filter="kind:photo")}
        assert paths == {b"b/001.jpg", b"caf\xe9.jpg", b"out/003.jpg"}
        assert rescan(library, exclude=[]).added == 0
        library.remove_excludes("drafts", "*_thumb.*", "b/*/old")
        assert rescan(library).added == 1


def test_every_page_of_a_tiff_is_a_picture(library, tmp_path):
    (tmp_path / "scans").mkdir()
    scenes.photo(1).save(
        tmp_path / "scans/book.tif",
        save_all=True,
        append_images=[scenes.photo(2), scenes.photo(3, size=(300, 500))],
    )
    library.add(tmp_path / "scans", model=False)
    assert [(hit.page, hit.height) for hit in (best(library, seed) for seed in (1, 2, 3))] == [
        (1, 360),
        (2, 360),
        (3, 500),
    ]


def test_the_sample_formats_are_indexed_with_their_tags_and_left_untouched(library, tmp_path, data):
    def state():
        return {
            path: (path.stat().st_mtime_ns, path.is_file() and hashlib.sha256(path.read_bytes()).digest())
            for path in folder.rglob("*")
        }

    folder = shutil.copytree(data / "formats", tmp_path / "formats")
    before = state()
    assert library.add(folder, model=False).skipped == []
    assert state() == before
    for filter, name in {
        "東京 自然": "cjk_cyrillic.jpg",
        'people "marie curie"': "curies_hierarchical.jpg",
        "travel vylet": "digikam.jpg",
        "date:1980": "lightroom.jpg",
    }.items():
        assert [hit.path.name for hit in library.search(filter=filter)] == [name]


def test_space_is_reclaimed_while_a_search_holds_its_snapshot(library, tmp_path):
    folder = scenes.write_photos(tmp_path / "photos", range(40))
    library.add(folder, model=False)
    full = library.info().bytes
    with library.engine() as engine:
        for seed in range(30):
            (folder / f"{seed:03d}.jpg").unlink()
        rescan(library)
        assert len(engine.rank(engine.query(scenes.drawing(1)), Idm()).best_rows()) == 40
    del engine
    library.close()
    rescan(library)  # Windows keeps a file for as long as it is mapped
    assert sum(path.stat().st_size for path in library.path.rglob("*")) < 0.6 * full
    with Library(tmp_path / "fresh") as fresh:
        fresh.add(folder, model=False)
        for method in ("auto", "arp", "idm"):
            assert library.search(scenes.drawing(35), method=method) == fresh.search(
                scenes.drawing(35), method=method
            )


def test_a_changed_feature_recomputes_its_column_alone(library, photos, work, monkeypatch):
    before = set((library.path / "columns").iterdir())
    monkeypatch.setattr(
        needs.colour, "FEATURE", type(colour.FEATURE)(**vars(colour.FEATURE) | {"version": "next"})
    )
    with pytest.raises(InputError, match="sketchfind index"):
        best(library, 1)
    library.close()
    gc.collect()  # Windows keeps a file for as long as it is mapped
    rescan(library)
    assert (
        len(before ^ set((library.path / "columns").iterdir())),
        work["read"],
        best(library, 1).path.stem,
    ) == (2, [], "001")


@pytest.mark.parametrize("events", [True, False], ids=["by events", "by polling, as on a share"])
def test_watching_picks_up_new_and_deleted_files(library, photos, monkeypatch, events):
    monkeypatch.setattr(watching, "POLL_SECONDS", 600 if events else 0.1)
    if not events:
        monkeypatch.setattr(watching.Watcher, "_that_matter", lambda *_: ())
    stop, passes = threading.Event(), []
    watcher = threading.Thread(
        target=library.watch, args=[stop], kwargs={"model": False, "finished": passes.append}
    )
    watcher.start()
    try:
        wait_until(lambda: passes)
        (photos / "000.jpg").unlink()
        wait_until(
            lambda: (
                scenes.write_photos(photos / "new", [9])
                and not stop.wait(1)
                and listed(library) == [1, 2, 3, 4, 5, 9]
            )
        )
    finally:
        stop.set()
        watcher.join()


def test_a_huge_photo_is_refused_by_name(library, photos):
    Image.new("1", (17000, 17000)).save(photos / "huge.png")
    (skipped,) = rescan(library).skipped
    assert (skipped.path.name, "limit" in skipped.reason) == ("huge.png", True)


def test_extreme_shapes_are_indexed(library, tmp_path):
    (folder := tmp_path / "odd").mkdir()
    for size in (1, 65), (60_000, 2), (1, 9000):
        scenes.photo(1).resize(size).save(folder / f"{size[0]}x{size[1]}.png")
    assert library.add(folder, model=False).added == 3
    for method in ("auto", "arp", Idm(proportional=True)):
        assert len(library.search(scenes.drawing(1), method=method)) == 3
    assert len(library.search(like=folder / "60000x2.png", method="mpeg7")) == 2
