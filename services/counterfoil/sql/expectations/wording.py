"""What a preview says of a job's probes."""

from collections.abc import Iterator

from counterfoil.sql.expectations.compiler import Compiled
from counterfoil.sql.expectations.model import Expectation
from counterfoil.sql.expectations.plan import ProbePlan
from counterfoil.sql.expectations.targets import Target


def probe_notes(compiled: Compiled) -> Iterator[str]:
    """Only what a person would not assume. That the default guards apply goes without saying."""
    plan, dialect = compiled.plan, compiled.plan["dialect"]
    for statement in plan["replaced"].values():
        yield f"TRUNCATE is sent as `{statement}`, so that a failed run can be undone."
    on_rows = [each for each in compiled.tested if not (each[0].where or each[0].fresh or each[0].none)]
    for target in dict.fromkeys(target for _, target in on_rows if target):
        if target.slice:
            yield f"The expectations test the rows of {target.name} where {target.slice.sql}."
        elif not target.clears:
            cause = f"it cannot be told which rows of {target.name} a run writes"
            yield f"The expectations test the whole table, because {cause}. `where` narrows one."
    for expectation, tested in compiled.tested:
        if tested and _relaxes_a_key(expectation, tested):
            effect = "so a run may commit a repeated key unless the engine enforces it"
            yield f"{expectation.title} takes the place of the default guard key and is less strict, {effect}."
    if plan["probes"] and not compiled.is_undoable:
        effect = "bad rows may be visible, and the default guards only warn"
        advice = " Write DELETE FROM in place of TRUNCATE or DROP." if dialect == "mysql" else ""
        yield f"A failed test cannot undo this SQL, so {effect}.{advice}"
    if plan["changes"] is None and any(target.inserts and target.clears for target in compiled.targets):
        yield f"The default guard shrink does not run on {dialect}, so an empty input empties the rows that it loads."


def _relaxes_a_key(expectation: Expectation, target: Target) -> bool:
    columns = {name.casefold() for name in expectation.unique or ()}
    is_a_key = any(columns == {name.casefold() for name in key} for key in target.table.keys)
    return is_a_key and not expectation.where and (expectation.severity == "warn" or bool(expectation.allow))


def missing_guard_notes(plan: ProbePlan, scheduler: str) -> Iterator[str]:
    """For a scheduler that runs only the SQL itself."""
    guards = dict.fromkeys(probe["guard"] for probe in plan["probes"] if "guard" in probe)
    effects = {
        "shrink": "an empty input empties the rows that it loads",
        "key": "a declared key is tested only if the engine enforces it",
    }
    yield from (f"{scheduler} lacks the default guard {guard}, so {effects[guard]}." for guard in guards)
