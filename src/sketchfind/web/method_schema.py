"""Methods and their options in the HTTP API, made from what the methods declare."""

import dataclasses
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Literal, Union

from pydantic import BaseModel, Field, create_model

from sketchfind.methods.registry import PAPER_PAIRS, all_methods, method_named
from sketchfind.search.method import Method
from sketchfind.search.options import Option
from sketchfind.web.schema import Strict


def _option_type(option: Option) -> Any:
    integer = Annotated[int, Field(ge=option.low, le=option.high)]
    if option.kind == "choice":
        return Literal[option.choices]
    return {
        "flag": bool,
        "integer": integer,
        "range": integer | tuple[integer, integer],
        "text": Annotated[str, Field(max_length=1000)],  # the method checks it, and answers with examples
    }[option.kind]


@cache
def _method_models() -> tuple[type[BaseModel], ...]:
    def model(method: type[Method]) -> type[BaseModel]:
        defaults = vars(method())
        options: dict[str, Any] = {
            name: (_option_type(option), Field(defaults[name], description=option.help))
            for name, option in method.options().items()
        }
        name = Literal[method.name]  # type: ignore[name-defined]
        return create_model(
            method.__name__, __base__=Strict, __doc__=method.summary, name=(name, ...), **options
        )

    return tuple(map(model, all_methods().values()))


if TYPE_CHECKING:
    MethodWithOptions = BaseModel
else:
    MethodWithOptions = Annotated[Union[_method_models()], Field(discriminator="name")]  # noqa: UP007


class OptionInfo(BaseModel):
    name: str
    label: str
    kind: Literal["flag", "integer", "choice", "range", "text"]
    help: str
    default: Any
    low: int
    high: int
    choices: tuple[str, ...]
    stored: list[int | str] | None = Field(
        description="If not null, the only values that this index can use."
    )


class MethodInfo(BaseModel):
    name: str
    summary: str
    takes: tuple[str, ...]
    optional: bool = Field(description="Its features are stored only on request.")
    stored: bool = Field(description="False for an optional method that this index was not asked to store.")
    options: list[OptionInfo]


def describe_methods(
    stored_methods: Sequence[str], stored: Mapping[Option, Sequence[int | str]]
) -> list[MethodInfo]:
    """Every method, and the example paper's pairs of measures."""

    def option_info(method: Method, name: str, option: Option) -> OptionInfo:
        values = stored.get(option)
        fields: dict[str, Any] = dataclasses.asdict(option) | {"stored": values}
        if values and option.kind == "text":
            fields["choices"] = values
        elif values:
            fields["low"], fields["high"] = min(values), max(values)
        label = "β" if name == "beta" else name.replace("_", " ").capitalize()
        return OptionInfo(name=name, label=label, default=getattr(method, name), **fields)

    def method_info(name: str) -> MethodInfo:
        method, is_pair = method_named(name), name in PAPER_PAIRS
        return MethodInfo(
            name=name,
            summary=f"The sum of the ranks by {name.replace('+', ' and ')}." if is_pair else method.summary,
            takes=method.parts_used() if is_pair else method.takes,
            optional=method.optional,
            stored=not method.optional or name in stored_methods,
            options=[] if is_pair else [option_info(method, *each) for each in method.options().items()],
        )

    return [method_info(name) for name in (*all_methods(), *PAPER_PAIRS)]
