"""Run the cases in a skill's `tests.yaml`, in the same sandbox as an agent's calls."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from pydantic import Field, RootModel, TypeAdapter, ValidationError, model_validator
from pydantic_core import to_json, to_jsonable_python

from counterfoil.connectors.results.rows import Rows
from counterfoil.connectors.sandbox.python import PythonJob, run
from counterfoil.errors import Invalid
from counterfoil.harness.params import arguments_model, given
from counterfoil.harness.skills import CASES
from counterfoil.harness.snapshot import Frozen, Skill
from counterfoil.platform.delivery.skill_calls import job_of, result_params
from counterfoil.validation import read_yaml, validated

_RECORDS = TypeAdapter(list[dict[str, Any]])


class Case(Frozen):
    name: str
    params: dict[str, Any] = {}
    """A result is given as its rows."""
    expect: Any = None
    error: str | None = Field(None, min_length=1)
    """Words that its failure must hold."""

    @model_validator(mode="after")
    def _checks_something(self) -> Self:
        if len({"expect", "error"} & self.model_fields_set) != 1:
            raise ValueError("give either `expect` or `error`")
        return self


@dataclass(frozen=True)
class CaseResult:
    case: str
    failure: str | None


def run_cases(skill: Skill, folder: Path) -> Iterator[CaseResult]:
    path = folder / CASES
    if not path.is_file() or not (cases := read_yaml(path, RootModel[list[Case]]).root):
        raise Invalid("invalid_file", f"{path}: a skill that runs needs cases here; `skill new` writes an example")
    return (CaseResult(case.name, _failure(skill, case)) for case in cases)


def _failure(skill: Skill, case: Case) -> str | None:
    try:
        job = _job(skill, case)
    except Invalid as error:
        return None if case.error and case.error in error.message else f"params: {error.message}"
    outcome = run(job)
    if fault := outcome.fault:
        said = "\n".join(filter(None, [fault.cause, fault.traceback, outcome.printed]))
        return None if case.error and case.error in said else said
    if case.error:
        return f'it did not fail with "{case.error}"'
    rows = outcome.rows
    found = [dict(zip(rows.columns, row, strict=True)) for row in rows.rows] if rows else outcome.value
    return next(_differences(to_jsonable_python(case.expect), found, "result"), None)


def _job(skill: Skill, case: Case) -> PythonJob:
    tables = {name: _rows(name, case.params[name]) for name in result_params(skill) if name in case.params}
    arguments = validated(arguments_model(skill.params, "", Frozen), case.params | {name: name for name in tables})
    job, _ = job_of(skill, given(skill.params, arguments))
    return replace(job, tables=tables)


def _rows(name: str, written: object) -> Rows:
    try:
        records = _RECORDS.validate_python(written)
    except ValidationError:
        raise Invalid("invalid_file", f"{name}: give a result as a list of rows, such as [{{id: 1}}]") from None
    columns = list(dict.fromkeys(column for record in records for column in record))
    return Rows.of(columns, [[record.get(column) for column in columns] for record in records])


def _differences(expected: Any, found: Any, place: str) -> Iterator[str]:
    if isinstance(expected, dict) and isinstance(found, dict) and expected.keys() == found.keys():
        for key, value in expected.items():
            yield from _differences(value, found[key], f"{place}.{key}")
    elif isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        for index, value in enumerate(expected):
            yield from _differences(value, found[index], f"{place}[{index}]")
    elif not _is_same(expected, found):
        yield f"{place}: expected {to_json(expected).decode()[:1_000]}, got {to_json(found).decode()[:1_000]}"


def _is_same(expected: Any, found: Any) -> bool:
    kinds = {type(expected), type(found)}
    if float in kinds and kinds <= {int, float}:
        return math.isclose(expected, found, rel_tol=1e-9, abs_tol=1e-12)
    return len(kinds) == 1 and bool(expected == found)
