"""Options that several commands have."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from sketchfind.methods.registry import PAPER_PAIRS, all_methods, method_named
from sketchfind.search.method import Method

if TYPE_CHECKING:
    from sketchfind.library import Library

Command = TypeVar("Command", bound=Callable[..., None])

METHOD_NAMES = [*all_methods(), *PAPER_PAIRS]

Index = Annotated[
    Path | None,
    typer.Option(
        "--index", metavar="PATH", help="The index's folder. Else SKETCHFIND_INDEX, else your data folder."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ModelFolder = Annotated[
    Path | None,
    typer.Option(
        "--model",
        metavar="DIR",
        help="Read the model from here instead of downloading it. Else SKETCHFIND_MODEL.",
    ),
]
NoModel = Annotated[
    bool, typer.Option("--no-model", help="Leave out the learned features, and download nothing.")
]
Exclude = Annotated[
    list[str] | None,
    typer.Option(
        metavar="GLOB",
        help="Leave out matching names or paths. These add up; `roots include` takes one back.",
    ),
]
MethodName = Annotated[
    str,
    typer.Option(
        metavar="NAME", help=f"One of {', '.join(METHOD_NAMES)}.", autocompletion=lambda: METHOD_NAMES
    ),
]
Lan = Annotated[
    bool, typer.Option("--lan", help="Serve other devices too, but only with the printed secret.")
]
Port = Annotated[int | None, typer.Option(min=0, max=65535, help="The port. 0 takes any free one.")]
PublicUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="The address at which your proxy offers this server.")
]
ClusterAddress = Annotated[
    str | None,
    typer.Option("--cluster", metavar="ADDRESS", help="Let the workers of this Dask scheduler do the work."),
]


@contextmanager
def open_library(
    index: Path | None, model: Path | None = None, cluster: str | None = None
) -> Iterator["Library"]:
    from sketchfind.library import Library

    with ExitStack() as stack:
        workers = None
        if cluster:
            from sketchfind.cluster import Cluster

            workers = stack.enter_context(Cluster(cluster))
        yield stack.enter_context(Library(index, model_folder=model, cluster=workers))


def with_method_options(command: Command) -> Command:
    """Give a command that takes `**options` one flag for each option of each method."""
    signature = inspect.signature(command)
    parameters = {name: each for name, each in signature.parameters.items() if each.kind != each.VAR_KEYWORD}
    for method in all_methods().values():
        for name, option in method.options().items():
            if name in parameters:
                continue
            users = [each for each in all_methods().values() if name in each.options()]
            kind = {"flag": bool, "integer": int}.get(option.kind, str)
            value = {"integer": "N", "range": "N[..M]", "choice": "|".join(option.choices)}.get(
                option.kind, "TEXT"
            )
            flag = "--" + name.replace("_", "-")
            help_text = f"{option.help} ({', '.join(_with_default(each, name) for each in users)})"
            declared = typer.Option(flag, metavar=None if kind is bool else value, help=help_text)
            annotation = command.__annotations__[name] = Annotated[kind | None, declared]
            parameters[name] = inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
            )
    command.__signature__ = signature.replace(parameters=list(parameters.values()))  # type: ignore[attr-defined]
    return command


def chosen_method(name: str, options: dict[str, Any]) -> Method:
    return method_named(name, **{option: value for option, value in options.items() if value is not None})


def _with_default(method: type[Method], option: str) -> str:
    default = getattr(method(), option)
    shown = "..".join(map(str, default)) if isinstance(default, tuple) else default
    return method.name if default is False else f"{method.name}: {shown}"
