"""Typed functions as tools."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Generic, ParamSpec, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, create_model

P = ParamSpec("P")
T = TypeVar("T")


class Refusal(Exception):
    """Raise it in a tool to tell the model why the call failed. Any other exception ends the run."""


@dataclass(frozen=True)
class FunctionTool(Generic[P, T]):
    name: str
    arguments: type[BaseModel]
    function: Callable[P, T]

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        return self.function(*args, **kwargs)


def tool(function: Callable[P, T]) -> FunctionTool[P, T]:
    """The docstring describes it to the model, and the annotations validate its arguments. It may be async."""
    name, description = function.__name__, inspect.getdoc(function)
    if not description:
        raise TypeError(f"the tool {name} needs a docstring, which tells the model when to use it")
    types, fields = get_type_hints(function, include_extras=True), dict[str, Any]()
    for each in inspect.signature(function).parameters.values():
        if each.name not in types or each.kind not in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            raise TypeError(f"the parameter {each.name} of the tool {name} needs a type, and must be given by name")
        fields[each.name] = types[each.name], ... if each.default is each.empty else each.default
    arguments = create_model(name, __doc__=description, __config__=ConfigDict(extra="forbid"), **fields)
    return FunctionTool(name, arguments, function)


async def invoke(function: Callable[..., T | Awaitable[T]], /, *args: Any, **kwargs: Any) -> T:
    """A plain function runs in a thread, so that steps which run side by side do not wait for it."""
    value = await asyncio.to_thread(function, *args, **kwargs)
    return await value if inspect.isawaitable(value) else value
