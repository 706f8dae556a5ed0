"""A trial that goes wrong only on rows that a declared key would rule out is no evidence against the SQL."""

from sqlglot import exp

from counterfoil.sql.binding.model import Bound
from counterfoil.sql.logic.conventions import declares_nulls
from counterfoil.sql.logic.lineage import trace_columns, written_sources
from counterfoil.sql.logic.loads import is_target, reads
from counterfoil.sql.logic.wording import listed
from counterfoil.sql.rows.trials import Trial


def undeclared_key(bound: Bound, trial: Trial) -> str | None:
    """Which key to declare, if the trial's rows are NULL or repeat where the script matches rows with its target."""
    matched = _matched_columns(bound)
    for table in dict.fromkeys(table for _, _, table in reads(bound) if not declares_nulls(table)):
        rows = trial.rows.get(table.qualified_name, [])
        names = [column.name for column in table.columns if (table.qualified_name, column.name) in matched]
        if blank := [name for name in names if any(row.get(name, "") is None for row in rows)]:
            return (
                f"a rerun is safe only if {listed(blank)} of {table.qualified_name} is never NULL: "
                "if that is so, declare it NOT NULL or as a key"
            )
        if trial.theme == "duplicates" and names and len(rows) > 1:
            return (
                f"a rerun is safe only if {table.qualified_name} has one row for each {listed(names)}: "
                "if it has, declare that key"
            )
    return None


def _matched_columns(bound: Bound) -> set[tuple[str, str]]:
    """The stored columns that a condition compares with a target's, or that are written to one that it tests."""
    lineage = trace_columns(bound)
    tests = (test for each in bound.statements for test in each.statement.tree.find_all(exp.Predicate))
    groups = [
        lineage.of_expression(test) for test in tests if not isinstance(test.parent, (exp.Update, exp.OnConflict))
    ]
    joins = (pair for _, relation, _ in reads(bound) for pair in relation.using)
    groups += [lineage.of(left) | lineage.of(right) for left, right in joins]
    sources = {s for group in groups if any(is_target(bound, s.relation.table) for s in group) for s in group}
    for write in (write for statement in bound.statements for write in statement.writes):
        table = write.target.table
        tested = (
            {s.column for s in sources if s.relation.table == table} | {n for k in table.keys for n in k}
            if table
            else set()
        )
        for assignment in (each for each in write.assignments if each.column.name in tested):
            sources |= written_sources(lineage, assignment.value, write.source)
    return {(source.relation.table.qualified_name, source.column) for source in sources if source.relation.table}
