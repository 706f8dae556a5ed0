"""What every feature's `models.py` is built from. These modules are light, because the client shares them."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, Generic, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

T = TypeVar("T")
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


def _storable(text: str) -> str:
    if _UNSTORABLE.search(text):
        raise ValueError("holds a NUL or half of a surrogate pair; remove it")
    return text


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("is empty")
    return text


def _plain_name(name: str) -> str:
    if not (name[0].isalnum() or name[0] == "_") or not all(char.isalnum() or char in "_-.@" for char in name):
        raise ValueError("may hold only letters, digits and _ - . @, and starts with a letter, digit or _")
    return name


def _one_line(name: str) -> str:
    if not name.isprintable():
        raise ValueError("must be one line of printable text")
    return name.strip()


Storable = Annotated[str, AfterValidator(_storable)]
Text = Annotated[Storable, AfterValidator(_filled)]
Name = Annotated[str, Field(min_length=1, max_length=128), AfterValidator(_plain_name)]
"""Of a user, group, source, document or job. Safe in a URL and as a file name."""
Title = Annotated[str, Field(max_length=200), AfterValidator(_filled), AfterValidator(_one_line)]
Ordinal = Annotated[int, Field(ge=1, lt=2**31)]


class Request(BaseModel):
    """A misspelt field is refused, never ignored."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class View(BaseModel):
    model_config = ConfigDict(frozen=True, from_attributes=True, defer_build=True)


def optional_fields(models: Iterable[type[BaseModel]]) -> dict[str, Any]:
    """The fields of these models, for `create_model`, with their limits and with None as each one's default."""
    fields = {}
    for model in models:
        for name, field in model.model_fields.items():
            limited: Any = field.rebuild_annotation()
            fields[name] = limited | None, Field(None, alias=field.alias, description=field.description)
    return fields


class Paging(Request):
    after: str | None = None
    """The previous page's `next`."""
    limit: int = Field(50, ge=1, le=500)


class Page(View, Generic[T]):
    items: list[T]
    next: str | None = None
