"""An example, in the one shape that YAML files, the API and the store share. Importing this loads no SQL library."""

from collections import Counter
from collections.abc import Callable, Mapping
from datetime import date
from difflib import get_close_matches
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from counterfoil.checks.examples.csv_rows import read_rows
from counterfoil.checks.examples.yaml_text import Located, read_yaml
from counterfoil.errors import Invalid
from counterfoil.sql.findings import Value

RESULT = "result"
"""Stands for a query's rows, or for the one table that a write fills."""
MAX_ROWS = 10_000
MAX_RUNS = 100
MAX_EXAMPLES = 1_000


def _cell(value: object) -> Value:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, date):
        return str(value)
    raise ValueError("a cell holds one value; write a list or an object as JSON in quotes")


def _rows(rows: object, info: ValidationInfo) -> object:
    if rows is None:
        raise ValueError("the rows are missing; write [] for no rows")
    if not isinstance(rows, str):
        return rows
    if "\n" in rows or not rows.lower().endswith((".csv", ".tsv")):
        return read_rows(rows)
    if info.context is None:
        raise ValueError(f"{rows} cannot be opened from here; put its lines under the table's name, after a |")
    try:
        return read_rows(info.context(rows))
    except ValueError as error:
        raise ValueError(f"{rows}: {error}") from None


Cell = Annotated[Value, PlainValidator(_cell, json_schema_input_type=Value)]
Rows = Annotated[tuple[dict[str, Cell], ...], Field(max_length=MAX_ROWS), BeforeValidator(_rows)]


class ExampleRun(BaseModel):
    """Rows arrive, the SQL runs once, and the outcome is compared. A cell is read as its column's type."""

    model_config = ConfigDict(frozen=True, extra="forbid", validate_by_name=True, serialize_by_alias=True)

    bizdate: date | None = None
    parameters: dict[str, Cell] = {}
    given: dict[str, Rows] = {}
    """By table. A row with the primary key of an earlier run's row updates it."""
    expect: dict[str, Rows] = {}
    """By table, or under `result`: all the rows, with the columns that matter."""
    ordered: bool = False
    assertions: tuple[str, ...] = Field((), alias="assert")
    """Conditions on `result`, or whole queries, that must be true in every row."""
    unchanged: bool = False
    """The run must leave the tables that it writes as they were, load timestamps aside."""

    @field_validator("expect", mode="before")
    @classmethod
    def _bare_rows_are_the_result(cls, expect: object) -> object:
        return expect if isinstance(expect, Mapping) else {RESULT: expect}

    @field_validator("assertions", mode="before")
    @classmethod
    def _one_assertion_needs_no_list(cls, assertions: object) -> object:
        return (assertions,) if isinstance(assertions, str) else assertions

    @field_validator("bizdate", mode="before")
    @classmethod
    def _digits_are_not_seconds(cls, bizdate: object) -> object:
        try:
            return date.fromisoformat(str(bizdate)) if isinstance(bizdate, str | int) else bizdate
        except ValueError:
            raise ValueError(f'"{bizdate}" is not a date; write it as 2024-03-15') from None

    @property
    def proves_something(self) -> bool:
        return bool(self.expect or self.assertions or self.unchanged)


class Example(ExampleRun):
    """One run, or several in `runs`. Then its own rows come before the first and its expectations after the last."""

    name: str = Field(min_length=1, max_length=200)
    description: str = ""
    file: str = ""
    """Where it was read from, for messages."""
    runs: tuple[ExampleRun, ...] = Field((), max_length=MAX_RUNS)

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        if not (self.proves_something or any(run.proves_something for run in self.runs)):
            raise ValueError("it expects nothing; add `expect`, `assert` or `unchanged`")
        return self

    @property
    def title(self) -> str:
        return f'{self.file}, example "{self.name}"' if self.file else f'example "{self.name}"'


def read_examples(text: str, filename: str, open_file: Callable[[str], str] | None = None) -> tuple[Example, ...]:
    """Read a YAML list of examples. `open_file` gives the text of a CSV file that one names; without it none may."""
    try:
        document = read_yaml(text)
    except ValueError as error:
        raise malformed(filename, str(error)) from None
    if isinstance(document, dict) and "examples" in document:
        # Keys that start with a dot hold anchors for the examples to share.
        if stray := [key for key in document if key != "examples" and not key.startswith(".")]:
            raise malformed(filename, f'"{stray[0]}" is beside `examples`; move it into an example')
        document = document["examples"]
    cases = [document] if isinstance(document, dict) else document
    if not isinstance(cases, list) or not cases:
        raise malformed(filename, "it holds no examples; write a YAML list of them, each with a `name`")
    if len(cases) > MAX_EXAMPLES:
        raise malformed(filename, f"it holds {len(cases):,} examples, and the limit is {MAX_EXAMPLES:,}")
    examples = tuple(validated(case, filename, number, open_file) for number, case in enumerate(cases, 1))
    name, times = Counter(example.name for example in examples).most_common(1)[0]
    if times > 1:
        raise malformed(filename, f'{times} examples are named "{name}"; give each a name of its own')
    return examples


def validated(case: object, filename: str, number: int, open_file: Callable[[str], str] | None) -> Example:
    if not isinstance(case, dict):
        raise malformed(f"{filename}, example {number}", "an example is a mapping with `name`, `given` and `expect`")
    try:
        return Example.model_validate({**case, "file": filename}, context=open_file)
    except ValidationError as error:
        # A misspelt key also shows as a missing one, and is the cause.
        first = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        title = f'"{case["name"]}"' if case.get("name") else number
        place = f"{filename}, line {line}" if (line := _line(case, first["loc"])) else filename
        raise malformed(f"{place}, example {title}", _cause(first)) from None


def malformed(place: str, cause: str) -> Invalid:
    return Invalid("malformed_example", f"{place}: {cause}")


def _line(node: Any, path: tuple[int | str, ...]) -> int | None:
    line = getattr(node, "line", None)
    for step in path:
        if isinstance(node, Located) and isinstance(step, str) and step in node:
            line, node = node.lines[step], node[step]
        elif isinstance(node, list) and isinstance(step, int):
            node = node[step]
            line = getattr(node, "line", line)
    return line


def _cause(fault: Mapping[str, Any]) -> str:
    path = " > ".join(str(step + 1) if isinstance(step, int) else step for step in fault["loc"])
    match fault["type"]:
        case "extra_forbidden":
            fields = (Example if len(fault["loc"]) == 1 else ExampleRun).model_fields
            keys = [field.alias or name for name, field in fields.items() if name != "file"]
            close = get_close_matches(fault["loc"][-1], keys, 1)
            return f'unknown key "{path}"; ' + (f'did you mean "{close[0]}"?' if close else f"use {', '.join(keys)}")
        case "missing":
            return f"it needs a `{path}`"
        case "tuple_type":
            return f"{path} must be a list; start each item with a dash"
        case "dict_type" | "model_type":
            return f"{path} must be a mapping of names to values"
    cause: str = fault["msg"].removeprefix("Value error, ")
    return f"{path}: {cause}" if path else cause
