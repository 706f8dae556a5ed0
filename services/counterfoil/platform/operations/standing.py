"""What an operation that has stopped leaves behind, in words."""

from collections.abc import Sequence

from counterfoil.platform.operations.steps import Pause, RunStep, Start
from counterfoil.platform.operations.tables import OperationRecord

MOST_LISTED = 12


def what_stands(operation: OperationRecord) -> str:
    """Empty if it has done nothing but runs, which its progress tells."""
    done = [step.description for step in operation.steps_taken if not isinstance(step, RunStep)]
    lines = [f"This was done before, and stands: {_listed(done, '; ')}"] if done else []
    if paused := [step.subject.name for step in awaiting_resumption(operation)]:
        lines.append(f"These stay paused until it is resumed, or they are started: {_listed(paused, ', ')}")
    return "\n".join(lines)


def awaiting_resumption(operation: OperationRecord) -> list[Start]:
    """The steps that are left and would start again a job that the operation has paused."""
    paused = {step.subject.name for step in operation.steps_taken if isinstance(step, Pause)}
    return [step for step in operation.steps_left if isinstance(step, Start) and step.subject.name in paused]


def _listed(items: Sequence[str], separator: str) -> str:
    more = f"{separator}and {len(items) - MOST_LISTED:,} more" if len(items) > MOST_LISTED else ""
    return separator.join(items[:MOST_LISTED]) + more
