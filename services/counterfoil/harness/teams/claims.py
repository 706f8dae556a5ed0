"""What members of a team say to one another. Each is the arguments of a tool, which its docstring describes."""

from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Self

from pydantic import Field, model_validator

from counterfoil.harness.snapshot import Frozen

DELEGATE = "delegate"
MOST_STEPS = 12
Words = Annotated[str, Field(pattern=r"^[^\x00]*$", max_length=8_000)]


class Findings(Frozen):
    """End your step. Your colleagues get this summary, and can read each of your tool results for themselves."""

    summary: Words = Field(min_length=1, description="What you found, which results show it, and what is in doubt.")


class GiveTask(Frozen):
    """Give one task to a worker, and wait for its findings. It sees the request and earlier findings, and nothing
    else of your work."""

    agent: Words
    task: Words = Field(min_length=1)


class PlannedStep(Frozen):
    name: str = Field(pattern=r"^\w{1,40}$", description="One word.")
    agent: Words
    task: Words = Field(min_length=1, description="Complete in itself.")
    after: tuple[Words, ...] = Field((), description="Steps whose findings it needs. Others run side by side.")


class StatePlan(Frozen):
    """State the plan. Every later step has it before it, and the platform runs its steps."""

    question: Words = Field(min_length=1, description="The request, made exact.")
    definitions: tuple[Words, ...] = Field((), description="One for each measure, as `name: how it is computed`.")
    data_range: Words = ""
    hypotheses: tuple[Words, ...] = ()
    steps: tuple[PlannedStep, ...] = Field(max_length=MOST_STEPS, description="None if the next agent needs none.")

    @model_validator(mode="after")
    def _is_a_graph(self) -> Self:
        if len(self.needs) < len(self.steps):
            raise ValueError("two steps have one name")
        if unknown := {name for step in self.steps for name in step.after} - set(self.needs):
            raise ValueError(f"`after` names {min(unknown)}, which is no step")
        try:
            TopologicalSorter(self.needs).prepare()
        except CycleError as cycle:
            raise ValueError(f"these steps wait for one another: {', '.join(cycle.args[1])}") from None
        return self

    @property
    def needs(self) -> dict[str, tuple[str, ...]]:
        return {step.name: step.after for step in self.steps}

    @property
    def wording(self) -> str:
        steps = [
            f"{step.name}{f' (after {names})' if (names := ', '.join(step.after)) else ''}: {step.task}"
            for step in self.steps
        ]
        lists = {"Definitions": self.definitions, "Hypotheses": self.hypotheses, "Steps": steps}
        parts = [f"Question: {self.question}", *([f"Data range: {self.data_range}"] if self.data_range else [])]
        return "\n\n".join([*parts, *("\n- ".join([f"{title}:", *items]) for title, items in lists.items() if items)])


class ReviewVerdict(Frozen):
    """End your review."""

    objections: tuple[Words, ...] = Field(
        max_length=20, description="Each a fault that would mislead the reader, and what to do. None if it can go out."
    )
