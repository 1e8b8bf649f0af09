"""The docs' examples run, their links lead somewhere, and the command reference is current.

`python tests/test_docs.py` rewrites the reference.
"""

import json
import os
import re
import shlex
from itertools import takewhile
from pathlib import Path

import httpx
import pytest
import scenes
import typer
from servers import running, sketchfind

from sketchfind.cli.app import app
from sketchfind.web.app import create_app

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (PROJECT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def command_reference():
    def sections(command, name, parent=None):
        context = command.make_context(name, [], parent, resilient_parsing=True, terminal_width=110)
        yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
        for child_name, child in getattr(command, "commands", {}).items():
            yield from sections(child, child_name, context)

    title = "# Command line\n\nGenerated from `--help`. Results go to stdout; progress and warnings go to stderr.\n"
    return "\n".join([title, *sections(typer.main.get_command(app), "sketchfind")])


@pytest.fixture
def workplace(tmp_path, monkeypatch):
    """The files that the examples name."""
    scenes.write_photos(tmp_path / "photos", range(12))
    scenes.sketch_image(7).save(tmp_path / "sketch.png")
    scenes.photo(7).save(tmp_path / "copy.jpg")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_command_reference_is_current():
    assert (PROJECT / "docs/cli.md").read_text("utf-8") == command_reference(), (
        "run python tests/test_docs.py"
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text("utf-8")] == []


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page.name != "adding-a-method.md"], ids=lambda page: page.name
)
def test_the_commands_take_the_arguments_shown(page):
    for line in re.findall(
        r"^sketchfind (.*)", "".join(blocks(page, "sh")).replace("\\\n", ""), re.MULTILINE
    ):
        command, words = typer.main.get_command(app), shlex.split(line, comments=True)
        while words and words[0] in getattr(command, "commands", ()):
            command = command.commands[words.pop(0)]
        parser = command.make_parser(command.context_class(command))
        _, extra, _ = parser.parse_args(list(takewhile(lambda word: word not in "|>", words)))
        assert extra == [], line


def test_the_commands_print_what_the_docs_show(workplace):
    sessions = "".join(blocks("docs/guide.md", "console") + blocks("docs/filter.md", "console"))
    examples = re.findall(r"^\$ sketchfind (.*)\n((?:[^$].*\n)*)", sessions, re.MULTILINE)
    assert len(examples) >= 7
    for command, shown in examples:
        result = sketchfind(*shlex.split(command))
        printed = (result.stdout or result.stderr).replace(f"{workplace}{os.sep}", "").replace(os.sep, "/")
        assert sorted(printed.splitlines()) == sorted(shown.splitlines()), command


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_python_examples_run(workplace, page):
    (example,) = blocks(page, "python")
    exec(example.replace('add("photos")', 'add("photos", model=False)'), names := {})
    assert names["hits"][0].path.name == "007.jpg"


def test_the_http_example_runs(gallery):
    (example,) = blocks("docs/http.md", "sh")
    with running(create_app(gallery)) as url:
        answer = httpx.post(f"{url}/api/search", json=json.loads(shlex.split(example)[-1]), timeout=120)
    assert len(answer.json()["results"]) == 5


if __name__ == "__main__":
    (PROJECT / "docs/cli.md").write_text(command_reference(), "utf-8")
