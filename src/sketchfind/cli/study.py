"""`sketchfind study`"""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sketchfind.cli import shared
from sketchfind.cli.output import counted, plain, print_json, print_table, progress_bar, tell
from sketchfind.errors import InputError
from sketchfind.study.design import MIN_ANSWERS, PAPER_MEASURES, USUAL_TRIALS, Design, Kind

if TYPE_CHECKING:
    from sketchfind.study.store import Study

USUAL_PORT = 8421
MAX_TEXT = 20_000

app = typer.Typer(
    help="Run the papers' studies with your own pictures and people.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Folder = Annotated[Path, typer.Argument(metavar="STUDY", help="The study's folder.")]


def _number(help: str, most: int, least: int = 1) -> Any:
    return typer.Option(min=least, max=most, metavar="N", help=help)


def _text(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


@app.command()
def create(
    folder: Folder,
    kind: Annotated[Kind, typer.Option(help="Choose similar pictures, or draw.")] = Kind.PREFERENCE,
    filter: Annotated[str, _text("QUERY", "Show participants only pictures that match.")] = "",
    trials: Annotated[int | None, _number("Trials for each participant: 300, or 10 drawings.", 1000)] = None,
    queries: Annotated[int | None, _number("How many queries or targets. Else one a trial.", 5000)] = None,
    target: Annotated[
        list[Path] | None, _text("FILE", "A query or target, instead of random ones. Repeat it.")
    ] = None,
    seed: Annotated[int | None, _number("Fixes every draw. Else a random one.", 2**53, least=0)] = None,
    participants: Annotated[int, _number("The most who may join.", 100_000)] = Design.max_participants,
    title: Annotated[str, _text("TEXT", "The heading of the page and the report.")] = "",
    instructions: Annotated[Path | None, _text("FILE", "Your own instructions, as plain text.")] = None,
    consent: Annotated[Path | None, _text("FILE", "Your own consent text, as plain text.")] = None,
    measures: Annotated[
        str | None, _text("A,B", "Preference: these instead of the paper's 13. Tags and random stay.")
    ] = None,
    add: Annotated[list[str] | None, _text("NAME", "Preference: one more measure. Repeat it.")] = None,
    hide_after: Annotated[int | None, _number("Known-item: hide the target after N seconds.", 600)] = None,
    live: Annotated[str | None, _text("METHOD", "Known-item: show its results while drawing.")] = None,
    gallery: Annotated[
        int | None, _number(f"Known-item: live results come from N pictures ({Design.gallery}).", 100_000)
    ] = None,
    keywords: Annotated[
        bool,
        typer.Option(
            "--keywords", help="Known-item: after each drawing, ask for tags and words to search with."
        ),
    ] = False,
    model: shared.ModelFolder = None,
    index: shared.Index = None,
    json: shared.Json = False,
) -> None:
    """Make a study, with its own copies of the pictures that participants will see."""
    from sketchfind.study.creation import create_study
    from sketchfind.study.store import Study

    if kind == Kind.PREFERENCE and (hide_after or live or keywords):
        raise InputError("--hide-after, --live and --keywords need --kind known-item")
    if kind == Kind.KNOWN_ITEM and (measures or add):
        raise InputError("--measures and --add are for a preference study")
    if gallery and not live:
        raise InputError("--gallery needs --live")
    design = Design(
        kind=kind,
        trials=trials or (len(target) if target and kind == Kind.KNOWN_ITEM else USUAL_TRIALS[kind]),
        seed=Design().seed if seed is None else seed,
        filter=filter,
        max_participants=participants,
        title=title.encode(errors="replace").decode(),
        instructions=_read_text(instructions),
        consent=_read_text(consent),
        measures=(*(measures.split(",") if measures else PAPER_MEASURES), *(add or ())),
        queries=queries,
        hide_after=hide_after,
        live_method=live,
        gallery=gallery or Design.gallery,
        keywords=keywords,
    )
    with shared.open_library(index, model) as library, progress_bar() as bar:
        create_study(folder, library, design, targets=target or (), progress=bar)
    with Study(folder) as study:
        tell(*(f"warning: {warning}" for warning in study.warnings))
        _describe(study, json=json)


@app.command()
def serve(
    folder: Folder,
    lan: shared.Lan = False,
    port: shared.Port = None,
    public_url: shared.PublicUrl = None,
    model: shared.ModelFolder = None,
    index: Annotated[
        Path | None, _text("PATH", "For live results. Else the index that the study was made from.")
    ] = None,
) -> None:
    """Serve the study, and print the link for participants."""
    from sketchfind.cli.addresses import announce
    from sketchfind.serving.access import Access
    from sketchfind.serving.running import listen, server_for
    from sketchfind.study.app import create_app
    from sketchfind.study.store import PICTURES, Study

    with Study(folder) as study, ExitStack() as stack:
        # A public URL is an open invitation. Anywhere else, the pictures are as private as the index.
        access = Access(lan, public_url, None if public_url and not lan else study.secret)
        for picture in study.missing_pictures():
            tell(f"warning: {folder / PICTURES / picture.name} is missing; it was a copy of {picture.path}")
        library = None
        listener = stack.enter_context(listen(access, port, USUAL_PORT))
        if study.design.live_method:
            library = stack.enter_context(shared.open_library(index or study.index, model))
            library.warm_up()
        application = create_app(study, access=access, library=library)
        if lan or public_url:
            tell("Give participants the link for another device.")
        else:
            tell("The link for participants at this machine (--lan or --public-url lets others in):")
        announce(access, listener.getsockname()[1])
        server_for(application).run([listener])


@app.command()
def report(
    folder: Folder,
    min_answers: Annotated[int, _number("Preference: drop those with fewer answers.", 1000)] = MIN_ANSWERS,
    exclude_failed: Annotated[
        bool, typer.Option("--exclude-failed", help="Preference: drop those who failed the colour screening.")
    ] = False,
    output: Annotated[
        Path | None, _text("FILE", "The HTML file; the JSON goes beside it. Else STUDY/report.html.")
    ] = None,
    json: shared.Json = False,
) -> None:
    """Write the results so far as one HTML file and as JSON."""
    from sketchfind.study import known_item_report, preference_report
    from sketchfind.study.export import write_json
    from sketchfind.study.store import Study

    page = output or folder / "report.html"
    if page.suffix.lower() not in (".html", ".htm"):
        raise InputError("the name of the report must end in .html")
    with Study(folder) as study:
        result: preference_report.PreferenceReport | known_item_report.KnownItemReport
        if study.design.kind == Kind.PREFERENCE:
            result = preference_report.analyse(study, min_answers=min_answers, exclude_failed=exclude_failed)
            preference_report.write_html(result, page)
            rows = [(f"{each.share.mean:.1%}", each.name) for each in result.measures]
            rows += [(f"{result.no_similar.mean:.1%}", "no similar image")] if result.no_similar else []
            tell(*(f"warning: {warning}" for warning in result.warnings))
            tell(f"Included: {result.included:,} of {counted(len(result.participants), 'participant')}.")
        else:
            result = known_item_report.analyse(study)
            known_item_report.write_html(result, study, page)
            rows = [(f"{len(each.sketches):,} drawn", str(each.photo)) for each in result.targets]
    if result.simulated:
        tell(f"warning: the study has {counted(result.simulated, 'simulated participant')}")
    written = write_json(result, page.with_suffix(".json"))
    print(written) if json else print_table(rows, numbers=1)
    tell(f"Wrote {page} and {page.with_suffix('.json')}.")


@app.command("export")
def export_tables(
    folder: Folder,
    output: Annotated[Path | None, _text("DIR", "Where the files go. Else STUDY/export.")] = None,
    json: shared.Json = False,
) -> None:
    """Write every answer as CSV. Of a known-item study, write a query file for `evaluate`."""
    from sketchfind.study.export import export
    from sketchfind.study.store import Study

    with Study(folder) as study:
        tables = export(study, output or folder / "export")
    print_json({"tables": tables}) if json else print_table([(table,) for table in tables])


def _describe(study: "Study", *, json: bool) -> None:
    from sketchfind.study.store import PICTURE_LIST, PICTURES

    design = study.design
    count = len(study.pictures)
    if design.kind == Kind.PREFERENCE and design.trials < MIN_ANSWERS:
        tell(f"warning: with under {MIN_ANSWERS} trials, the report will need --min-answers")
    if design.trials > len(study.queries):
        tell(f"warning: there are fewer queries ({len(study.queries):,}) than trials, so they will repeat")
    copies, listing = study.folder / PICTURES, study.folder / PICTURE_LIST
    if json:
        counts = {"pictures": count, "queries": len(study.queries)}
        print_json(vars(design) | counts | {"copies": copies, "list": listing, "warnings": study.warnings})
        return
    source = (
        f"that match {design.filter}" if design.filter else "from the whole index (--filter narrows this)"
    )
    print(f"Made a {design.kind} study of {counted(design.trials, 'trial')}, with seed {design.seed}.")
    if design.measures:
        print(plain(f"Measures: {', '.join(design.measures)}."))
    print(plain(f"Participants may see {counted(count, 'picture')} {source}."))
    if tags := sorted({tag for each in study.tags.values() for tag in each}):
        print(plain(f"They will also see these tags: {', '.join(tags)}."))
    print(plain(f"Look through them in {copies}; {listing} names their originals."))


def _read_text(path: Path | None) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig").strip() if path else ""
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text") from None
    if len(text) > MAX_TEXT:
        raise InputError(f"{path} is longer than {MAX_TEXT:,} characters")
    return text
