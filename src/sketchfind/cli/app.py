"""The list of commands."""

from typing import Annotated

import typer

from sketchfind.cli import (
    check,
    describe,
    evaluate,
    export,
    index,
    info,
    paper,
    roots,
    search,
    serve,
    shortcut,
    shortlist,
    study,
    tags,
)

app = typer.Typer(
    help="Draw what you remember of a picture, and find it among yours.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 110},
)
for command in (
    serve.serve,
    index.index,
    search.search,
    evaluate.evaluate,
    export.export,
    describe.describe,
    info.info,
    check.check,
    paper.paper,
    shortcut.shortcut,
):
    app.command()(command)
app.add_typer(roots.app, name="roots")
app.add_typer(tags.app, name="tags")
app.add_typer(shortlist.app, name="shortlist")
app.add_typer(study.app, name="study")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("sketchfind"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass
