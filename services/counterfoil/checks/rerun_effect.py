"""What one more run does to the tables that a script writes."""

from dataclasses import dataclass
from datetime import timedelta

from sqlglot import exp

from counterfoil.checks.examples.matching import between
from counterfoil.checks.examples.outcomes import Difference
from counterfoil.connectors.scratch.database import Scratch
from counterfoil.connectors.scratch.protocol import ScratchResult
from counterfoil.sql.binding.model import Bound, Field
from counterfoil.sql.logic.loads import run_logs
from counterfoil.sql.tables import Table
from counterfoil.sql.translation.program import ScratchProgram
from counterfoil.sql.translation.translate import translate
from counterfoil.wording import counted

LATER = timedelta(minutes=1)
RANDOM_DEFAULTS = ("uuid", "rand", "newid", "newsequentialid", "sys_guid")


@dataclass(frozen=True, slots=True)
class Effect:
    table: Table
    before: int
    after: int
    difference: Difference

    def __str__(self) -> str:
        rows = self.difference.described("it loses", "it gains")
        if self.before == self.after:
            return f"changes {self.table.name}: {self.difference.described('from', 'to').replace('; to', ' to')}"
        return f"takes {self.table.name} from {counted(self.before, 'row')} to {self.after:,}: {rows}"


def effect_of_running(
    database: Scratch, bound: Bound, program: ScratchProgram, clearing: ScratchProgram | None = None
) -> Effect | None:
    """Runs the script. Load timestamps are no difference, because the clock reads the same as for the last run.

    Given the script's `clearing_part`, it may run only that, and leave the targets empty.
    """
    logs = run_logs(bound)
    targets = [table for table in program.targets if table.qualified_name not in logs]
    before = {table: database.read(table) if database.holds(table) else None for table in targets}
    if clearing and not logs:
        held = sum(len(result.rows) for result in before.values() if result)
        if sum(database.run(clearing).written) == held:
            return None
    database.run(program)
    effects = (_effect(table, rows, database.read(table), bound) for table, rows in before.items())
    if (effect := next(filter(None, effects), None)) or not program.reads_clock:
        return effect
    # A key that holds the load time would match only while the clock stands still.
    stored = [table.qualified_name for table in program.tables]
    database.run(translate(bound, now=program.now + LATER, stored=stored))
    effects = (_effect(table, rows, database.read(table), bound) for table, rows in before.items())
    return next((effect for effect in effects if effect and effect.after > effect.before), None)


def arbitrary_columns(table: Table, bound: Bound) -> set[str]:
    """Those that the engine numbers or that take a random id. Deleting and inserting a row renews them."""
    names = {
        column.name
        for column in table.columns
        if column.identity or any(word in (column.default or "").lower() for word in RANDOM_DEFAULTS)
    }
    for write in (write for statement in bound.statements for write in statement.writes):
        if write.target.table and write.target.table.qualified_name == table.qualified_name:
            for assignment in write.assignments:
                (names.add if _is_random(assignment.value) else names.discard)(assignment.column.name)
    return names


def _effect(table: Table, before: ScratchResult | None, after: ScratchResult, bound: Bound) -> Effect | None:
    before = before or ScratchResult(after.columns, [])
    if before == after:
        return None
    difference = between(table.qualified_name, before, after, arbitrary_columns(table, bound))
    return Effect(table, len(before.rows), len(after.rows), difference) if difference else None


def _is_random(field: Field) -> bool:
    expression = field.origin.expression
    return bool(expression and expression.find(exp.Uuid, exp.Rand) and not expression.find(exp.Column))
