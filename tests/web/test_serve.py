"""`sketchfind` as a whole process: the first start, the second, the secret, and the launcher."""

import configparser
import plistlib
import re
import shlex
import shutil
import sys
from types import SimpleNamespace

import httpx
import pytest
import scenes
from servers import serving, sketchfind, wait_until

from benchmarks import overload
from sketchfind.cli import shortcut
from sketchfind.web import instance


@pytest.mark.linux("a stand-in browser")
def test_the_first_start_the_second_and_a_restart(tmp_path):
    (browser := tmp_path / "browser").write_text('#!/bin/sh\necho "$1" >> "$0.opened"\n')
    browser.chmod(0o755)
    env = {"BROWSER": str(browser)}
    (log := tmp_path / "browser.opened").touch()
    folder = scenes.write_photos(tmp_path / "photos", range(3))
    scenes.write_photos(folder / "private", [4])

    def opens_the_page(count):
        opened = wait_until(lambda: log.read_text().split()[count - 1 :])[0]
        return secret not in opened and httpx.get(opened, follow_redirects=True).is_success

    with serving("--no-model", "--port", "0", env=env) as server:
        page, secret = server.address.split("?secret=")
        assert (httpx.get(f"{page}api/status").status_code, opens_the_page(1)) == (401, True)
        status = server.client.get("/api/status").json()
        assert (status["roots"], status["may"]["manage"]) == (0, True)

        second = sketchfind(
            "serve", "photos", "--exclude", "photos/private", "--detail", env=env, cwd=tmp_path
        )
        assert (second.returncode, second.stdout.strip(), opens_the_page(2)) == (0, server.address, True)
        wait_until(lambda: server.client.get("/api/status").json()["pictures"] == 3)
        assert server.client.get("/api/library").json()["folders"][0]["detail"]
        scenes.write_photos(folder, [7])
        wait_until(lambda: server.client.get("/api/status").json()["pictures"] == 4)
        found = server.client.post("/api/search", json={"sketch": scenes.drawing(7).model_dump()}).json()
        assert found["results"][0]["path"] == str(folder / "007.jpg")
        assert "quit it first" in sketchfind("--new-secret").stderr
        server.client.post("/api/quit").raise_for_status()
        assert server.wait(60) == 0

    with serving(
        "serve", "--lan", "--no-model", "--no-browser", "--port", "0", "--exclude", "007.jpg"
    ) as again:
        assert (
            httpx.get(again.client.base_url.join("api/status"), cookies=server.client.cookies).json()[
                "pictures"
            ]
            == 3
        )
    assert secret not in again.printed  # other devices get a secret of their own


def test_the_secret_is_kept_for_the_owner_alone_until_renewed(tmp_path):
    first = instance.kept_secret(tmp_path)
    assert instance.kept_secret(tmp_path) == first != instance.kept_secret(tmp_path, renew=True)
    (file,) = (tmp_path / instance.FOLDER).iterdir()
    assert sys.platform == "win32" or file.stat().st_mode & 0o077 == 0


def test_only_a_living_server_with_the_wanted_settings_is_found(tmp_path):
    secret = instance.kept_secret(tmp_path)
    (tmp_path / instance.FOLDER / "1-0.lock").touch()  # left by a killed one
    with instance.registered(tmp_path, 2, ("inbox", None)):
        found = [
            instance.find_running(tmp_path, each) for each in [(None, None), ("inbox", None), (None, "title")]
        ]
        assert found == [instance.Running(2, secret)] * 2 + [None]
    assert instance.find_running(tmp_path) is None


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--lan", "--no-secret"], "--lan needs a secret"),
        (["--show-places"], "go with --read-only"),
        (["--embed-in", "https://museum.example"], "without a secret"),
        (["--exclude", "private"], "no folder to exclude"),
    ],
)
def test_flags_that_cannot_be_obeyed_are_refused(flags, cause):
    result = sketchfind("serve", "--port", "0", *flags)
    assert (result.returncode, cause in result.stderr) == (1, True), result.stderr


ODD = 'my "100%" $HOME\\`pictures`'


@pytest.mark.linux("its menu")
def test_the_desktop_entry_starts_this_index(tmp_path):
    env = {"XDG_DATA_HOME": str(tmp_path), "SKETCHFIND_INDEX": str(tmp_path / ODD), "SKETCHFIND_MODEL": ""}
    sketchfind("shortcut", env=env)
    (entries := configparser.RawConfigParser()).read(
        launcher := tmp_path / "applications" / "sketchfind.desktop"
    )
    line = entries["Desktop Entry"]["Exec"].replace("\\\\", "\\")
    words = [
        re.sub(r"\\(.)", r"\1", word).replace("%%", "%") for word in re.findall(r'"((?:\\.|[^"\\])*)"', line)
    ]
    assert words == [sys.executable, "-P", "-m", "sketchfind", "serve", "--index", str(tmp_path / ODD)]
    sketchfind("shortcut", "--remove", env=env)
    assert not launcher.exists()


@pytest.mark.linux("odd names")
def test_the_launchers_for_macos_and_windows(tmp_path, monkeypatch):
    for name in ("HOME", "APPDATA", "PATH"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "powershell").write_text('#!/bin/sh\nprintf "%s\\n" "$TARGET" "$ARGUMENTS" > "$LINK"\n')
    (tmp_path / "powershell").chmod(0o755)
    for platform, index in ("darwin", ODD), ("win32", "my pictures"):
        monkeypatch.setattr(shortcut, "sys", SimpleNamespace(platform=platform, executable="/env/python"))
        shortcut.shortcut(index=tmp_path / index)
    contents = tmp_path / "Applications" / "sketchfind.app" / "Contents"
    script = contents / "MacOS" / plistlib.loads((contents / "Info.plist").read_bytes())["CFBundleExecutable"]
    assert str(tmp_path / ODD) in shlex.split(script.read_text())
    (link,) = tmp_path.rglob("Programs/sketchfind.lnk")
    assert link.read_text().startswith(
        f'/env/pythonw.exe\n-P -m sketchfind serve --index "{tmp_path}/my pictures"'
    )


@pytest.mark.linux("a cap on another process's memory")
def test_one_visitor_cannot_take_the_server_down(gallery, tmp_path):
    index = shutil.copytree(gallery.path, tmp_path / "index")
    with serving("--read-only", "--no-browser", "--port", "0", "--index", index) as server:
        overload.cap_memory(server.pid)
        with overload.searching_meanwhile(server.address) as others:
            statuses = {name: set(case()) for name, case in overload.cases(server.address).items()}
    assert set().union(*statuses.values()) <= {200, 400, 413, 422, 429}, statuses
    assert statuses["140 abandoned searches, then one"] == {200}
    assert {status for status, _ in others} == {200}
