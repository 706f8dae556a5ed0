"""Show a `repeats_target_key` on a few rows."""

from collections import Counter
from dataclasses import replace

from sqlglot import exp

from counterfoil.checks.examples.matching import as_rows
from counterfoil.checks.examples.outcomes import shown
from counterfoil.connectors.scratch.database import scratch
from counterfoil.connectors.scratch.protocol import Failed
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.findings import Counterexample
from counterfoil.sql.logic.grain import FinerGrain
from counterfoil.sql.logic.repairs import with_replacement
from counterfoil.sql.rows.generate import rows_alike_in
from counterfoil.sql.translation.semantics import translation_note
from counterfoil.sql.translation.translate import translate


def show_repeated_key(bound: Bound, grain: FinerGrain) -> Counterexample | None:
    """The load runs on a target without its keys, so that the rows that clash can be seen. Raises `Invalid`."""
    rows = rows_alike_in(bound, grain.write, grain.key)
    if rows is None:
        return None
    program, name = translate(_with_plain_insert(bound, grain.write.node)), grain.table.qualified_name
    keyless = replace(grain.table, primary_key=(), unique_keys=())
    program = replace(
        program, tables=tuple(keyless if each.qualified_name == name else each for each in program.tables)
    )
    with scratch(bound.script.dialect, program) as database:
        database.load(rows)
        try:
            database.run(program)
        except Failed as error:
            if error.cause != "data":
                raise
            return Counterexample(
                rows, f"on these rows{translation_note(bound.script.dialect)} it fails: {error.message}"
            )
        written = as_rows(database.read(keyless))
    counts = Counter(tuple(row[column] for column in grain.key) for row in written)
    clashing = [row for row in written if counts[tuple(row[column] for column in grain.key)] > 1]
    how = translation_note(bound.script.dialect)
    explanation = f"on these rows{how}, it inserts {shown(clashing, len(clashing))}, which have the same key"
    return Counterexample(rows, explanation) if clashing else None


def _with_plain_insert(bound: Bound, insert: exp.Expr) -> Bound:
    """An upsert would leave only one of the rows that clash."""
    plain = insert.copy()
    for clause in ("alternative", "conflict", "ignore"):
        plain.set(clause, None)
    return bound if plain == insert else with_replacement(bound, insert, plain)
