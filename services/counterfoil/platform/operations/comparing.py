"""Whether an operation that is planned again today would still do what was approved."""

from collections.abc import Iterator

from counterfoil.platform.operations.steps import UNKNOWN, Define, Publish, Step, Subject, Terms, Trust

_WORDING = {"remote_hash": "the job on its scheduler", "sha256": "the SQL", "findings": "the report's findings"}
_COMPARED_APART = {"description", "subject", "jobs", "goes_live", "report", "definitions", "texts", "needs"}


def what_changed(approved: Terms, today: Terms) -> str | None:
    """The first difference, as a reason for a person. A description may be worded anew."""
    if changed := [name for name, then in approved.expects.items() if today.expects.get(name, then) != then]:
        return f"{changed[0]} changed in the warehouse after it was requested"
    if approved.expects and approved.expects.keys() != today.expects.keys():
        return "the tables and views that it concerns changed after it was requested"
    if [step.kind for step in approved.steps] != [step.kind for step in today.steps]:
        return "its steps changed after it was requested"
    for then, now in zip(approved.steps, today.steps, strict=True):
        # The other way round, a job that was stopped meanwhile does less than was approved.
        if isinstance(then, Publish) and isinstance(now, Publish) and now.goes_live and not then.goes_live:
            return "the job was started after this was requested for a paused job"
        if isinstance(then, Define | Trust) and not approved.expects:
            continue  # In format 1 an apply had only its subject, whose checks have just been made again.
        if what := next(_differences(then, now), None):
            return f"{what} changed after it was requested"
    return None


def _differences(then: Step, now: Step) -> Iterator[str]:
    for position, (before, after) in enumerate(zip(then.subjects, now.subjects, strict=False)):
        for name in _changed_fields(before, after):
            yield "its downstream jobs" if position and before.job else _WORDING.get(name, f"its {name}")
    if len(then.subjects) != len(now.subjects):
        yield "its downstream jobs"
    yield from (f"its {name}" for name, value in now if name not in _COMPARED_APART and value != getattr(then, name))


def _changed_fields(before: Subject, after: Subject) -> list[str]:
    if before.remote_hash == UNKNOWN and after.remote_hash is None:
        # The worse case, that it replaces a job, was approved.
        before = before.model_copy(update={"remote_hash": None})
    return [name for name, value in after if value != getattr(before, name)]
