"""A skill as a tool: its schema, and the job that one call of it is."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field

from counterfoil.connectors.sandbox.python import PythonJob
from counterfoil.harness.params import arguments_model
from counterfoil.harness.skills import tool_name
from counterfoil.harness.snapshot import Skill, ToolSchema
from counterfoil.harness.tools import tool_schema
from counterfoil.platform.results.models import ResultName
from counterfoil.platform.tools.tool import Arguments

ORIGIN = "skill"


class Storing(Arguments):
    name: ResultName = Field(description="For the output, which is stored as a result.")


def skill_schema(skill: Skill) -> ToolSchema:
    return tool_schema(tool_name(skill.name), arguments_of(skill)).model_copy(update={"origin": ORIGIN})


def arguments_of(skill: Skill) -> type[Arguments]:
    return arguments_model(skill.params, skill.description, Storing if result_params(skill) else Arguments)


def result_params(skill: Skill) -> list[str]:
    return [name for name, param in skill.params.items() if param.type == "result"]


def job_of(skill: Skill, values: Mapping[str, Any]) -> tuple[PythonJob, dict[str, str]]:
    """The job without its tables, and the name that was given for each of those."""
    names = {param: values[param] for param in result_params(skill) if values[param] is not None}
    plain = {param: value for param, value in values.items() if param not in names}
    return PythonJob(files=skill.files, arguments=plain), names
