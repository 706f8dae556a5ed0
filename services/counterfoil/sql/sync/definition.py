"""What a sync's header says."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from textwrap import dedent
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from counterfoil.sql.script import Unparsable, position
from counterfoil.sql.sync.header import find_header
from counterfoil.sql.table_ref import TableRef
from counterfoil.validation import explain

MAX_HEADER = 100_000
Name = Annotated[str, Field(min_length=1)]


class SyncWindow(BaseModel):
    """The `days` that end with the bizdate, in one column of the target."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    column: Name
    days: int = Field(1, ge=1, le=3_660)
    format: Literal["%Y-%m-%d", "%Y%m%d", "%Y/%m/%d"] = "%Y-%m-%d"
    """How a text or integer column spells a day. Each of these sorts as days do."""

    def span(self, bizdate: date) -> tuple[date, date]:
        """Returns the window's first day, and the day after its last."""
        return bizdate - timedelta(self.days - 1), bizdate + timedelta(1)


class Sync(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    into: str
    mode: Literal["replace", "upsert"]
    key: tuple[Name, ...] = ()
    window: SyncWindow | None = None
    columns: dict[Name, Name] = {}
    """The output that fills a target column. Other outputs fill the columns of their own names."""
    timezone: str | None = None
    """The zone of the query's session, and of times that have no zone. It is the job's unless it is given."""
    allow_empty: bool = False
    """Whether a query with no rows may replace some. More often its source is late, or has been purged."""

    @property
    def target(self) -> TableRef:
        return TableRef.parse(self.into)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone or "UTC")

    @field_validator("into")
    @classmethod
    def _names_a_source(cls, into: str) -> str:
        target = TableRef.parse(into)
        if not (target.source and target.name):
            raise ValueError("name the source and its table, as in warehouse::orders")
        return into

    @field_validator("key", mode="before")
    @classmethod
    def _listed(cls, key: object) -> object:
        return [name.strip() for name in key.split(",")] if isinstance(key, str) else key

    @field_validator("window", mode="before")
    @classmethod
    def _one_day(cls, window: object) -> object:
        return {"column": window} if isinstance(window, str) else window

    @field_validator("timezone")
    @classmethod
    def _known(cls, name: str) -> str:
        try:
            return ZoneInfo(name).key
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError("give a name such as UTC or Asia/Shanghai") from None

    @model_validator(mode="after")
    def _key_goes_with_upsert(self) -> Self:
        if self.mode == "upsert" and not self.key:
            raise ValueError("upsert needs `key`, the target's columns that identify a row")
        if self.mode == "replace" and self.key:
            raise ValueError("replace deletes rows whatever their key; remove `key`, or use upsert")
        return self


@dataclass(frozen=True, slots=True)
class Header:
    sync: Sync
    lines: Mapping[str, int]
    """The line at which each setting stands in the artifact."""


def read_header(sql: str) -> Header | None:
    """Returns None for SQL that is no sync, and raises `Unparsable` for a faulty header."""
    if (found := find_header(sql)) is None:
        return None
    first = position(sql, found.start("body"))[0]
    body = dedent(re.sub(r"\r\n?", "\n", found["body"]).replace("\xa0", " ").expandtabs(2))
    if len(body) > MAX_HEADER:
        raise _faulty(f"it has over {MAX_HEADER:,} characters; name the outputs as the target does instead", first)
    try:
        # Every value stays text, so that a column may be named `no` or `2024`.
        root = yaml.compose(body, yaml.BaseLoader)
        if not isinstance(root, yaml.MappingNode):
            raise _faulty("write one `name: value` a line, with a space after the colon", first)
        settings = _plain(root, first, set())
    except (yaml.YAMLError, RecursionError) as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "it cannot be read")
        advice = "write one `name: value` a line, and put quotes around a value that starts with %"
        raise _faulty(f"{problem}; {advice}", first + (mark.line if mark else 0)) from None
    lines = {str(key.value): first + key.start_mark.line for key, _ in root.value}
    try:
        return Header(Sync.model_validate(settings), lines)
    except ValidationError as error:
        place = error.errors()[0]["loc"]
        raise _faulty(explain(error.errors()), lines.get(str(place[0]), first) if place else first) from None


def _plain(node: yaml.Node, first: int, seen: set[int]) -> object:
    """A YAML loader would keep the last of two equal keys without a word, and expand aliases without a limit."""
    if id(node) in seen:
        raise _faulty("write each value out, without aliases", first + node.start_mark.line)
    seen.add(id(node))
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, first, seen) for item in node.value]
    if not isinstance(node, yaml.MappingNode):
        return node.value
    entries: dict[str, object] = {}
    for key, value in node.value:
        if (name := str(_plain(key, first, seen))) in entries:
            raise _faulty(f"{name} is given twice; keep one", first + key.start_mark.line)
        entries[name] = _plain(value, first, seen)
    return entries


def _faulty(cause: str, line: int) -> Unparsable:
    cause = cause.replace("unknown key", f"unknown key (the settings are {', '.join(Sync.model_fields)})", 1)
    return Unparsable(f"the sync header: {cause}", line, 1, "invalid_sync")
