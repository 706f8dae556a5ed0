"""A load, or one of its INSERTs, that leaves no rows in an empty target, whatever its sources hold."""

from collections.abc import Iterator
from itertools import combinations

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Scope, Write
from counterfoil.sql.findings import Finding
from counterfoil.sql.logic.conventions import keeps_no_history
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.lineage import trace_columns, written_sources
from counterfoil.sql.logic.loads import (
    certain_writes,
    constant_day,
    empties_table,
    feeds_another,
    lasting_writes,
    reads,
    uses_bizdate,
    writes_to,
)
from counterfoil.sql.logic.repairs import Repair
from counterfoil.sql.logic.syntax import conjuncts, filters, sides
from counterfoil.sql.logic.wording import finding, row_sources
from counterfoil.sql.tables import Table


def stays_empty(derivation: Derivation) -> Iterator[Finding | Repair]:
    bound = derivation.bound
    for table in {table.qualified_name: table for table, _ in lasting_writes(bound)}.values():
        yield from _undone_inserts(bound, table)
        inserts = [write for write in writes_to(bound, table) if write.kind in ("insert", "create")]
        if len(inserts) != 1 or not (source := inserts[0].source):
            continue
        if _adds_only_to_itself(source, table) and uses_bizdate(bound):
            message = (
                f"every row that is inserted comes from a row that {table.name} already holds, "
                "so an empty table stays empty, and what is new in the joined table never arrives"
            )
            suggestion = "keep the unmatched rows of both sides, with a FULL JOIN or UNION ALL"
            yield finding(
                bound, "stays_empty", "risk", inserts[0].target.node, message, suggestion, *row_sources(source)
            )


def _undone_inserts(bound: Bound, table: Table) -> Iterator[Finding | Repair]:
    """A later statement of the same run removes all that an INSERT loaded, and nothing has used those rows."""
    writes = [write for target, write in certain_writes(bound) if target.qualified_name == table.qualified_name]
    for insert, later in combinations(writes, 2):
        if insert.kind != "insert":
            continue
        test = _day_just_loaded(bound, insert, later)
        if not (test or _replaces_all_of(insert, later)):
            continue
        if _is_staging(bound, table) or _is_read_between(bound, table, insert, later):
            return
        if test:
            message = f"this DELETE comes after the INSERT, and removes the day that was just loaded into {table.name}"
            found = finding(bound, "stays_empty", "risk", test, message, "put the DELETE before the INSERT")
            yield Repair(found, test, exp.false(), "without the DELETE")
        else:
            line, _ = bound.script.locate(insert.target.node)
            message = f"this removes all that line {line} has just loaded into {table.name}"
            suggestion = "clear the rows once, before the first INSERT, or load both parts in one with UNION ALL"
            yield finding(bound, "stays_empty", "risk", later.target.node, message, suggestion)
        return


def _is_read_between(bound: Bound, table: Table, first: Write, last: Write) -> bool:
    """Whether a statement after the first write, up to the last one, reads the table or a view that may show it."""
    start, end = (next(at for at, each in enumerate(bound.statements) if w in each.writes) for w in (first, last))
    scopes = {scope for statement in bound.statements[start + 1 : end + 1] for scope in statement.scopes}
    read = (other for scope, _, other in reads(bound) if scope in scopes)
    return start == end or any(other.qualified_name == table.qualified_name or other.kind == "view" for other in read)


def _replaces_all_of(insert: Write, later: Write) -> bool:
    """Whether the later write empties the table, or overwrites the one partition that the INSERT named."""
    if not later.overwrite:
        return later.kind != "create" and empties_table(later)
    named = [write.node.find(exp.Partition) for write in (insert, later)]
    if named[1] is None:
        return empties_table(later)
    return named[0] == named[1] and all(isinstance(part, exp.EQ) for part in named[1].expressions)


def _adds_only_to_itself(source: Scope, table: Table) -> bool:
    """Whether the target's own rows are carried forward, with each day's amounts from an outer join added to them."""
    is_joined = any(relation.optional for relation in source.relations)
    adds = any(output.expression and output.expression.find(exp.Add) for output in source.outputs)
    return is_joined and adds and _needs_a_row_of(source, table)


def _needs_a_row_of(scope: Scope, table: Table) -> bool:
    if scope.aggregates and not scope.group_by:
        return False
    required = [relation for relation in scope.relations if not relation.optional and relation.join != "anti"]
    if any(relation.table and relation.table.qualified_name == table.qualified_name for relation in required):
        return True
    return any(_needs_a_row_of(relation.scope, table) for relation in required if relation.scope)


def _day_just_loaded(bound: Bound, insert: Write, last: Write) -> exp.Expr | None:
    """The one condition of a later DELETE, if it names the day that every inserted row has."""
    tests = conjuncts(last.node.args.get("where")) if isinstance(last.node, exp.Delete) else []
    if len(tests) != 1 or not isinstance(tests[0], exp.EQ):
        return None
    for column, day in sides(tests[0]):
        reference = bound.reference(column)
        if reference and constant_day(bound, day) and _always_writes(bound, insert, reference.field.name, day):
            return tests[0]
    return None


def _always_writes(bound: Bound, insert: Write, column: str, day: exp.Expr) -> bool:
    value = next((each.value for each in insert.assignments if each.column.name == column), None)
    if value is None or insert.source is None:
        return False
    wanted, written = constant_day(bound, day), value.origin.expression
    if written is not None and not written.find(exp.Column):
        return constant_day(bound, written) == wanted
    lineage = trace_columns(bound)
    sources = written_sources(lineage, value, insert.source)
    equalities = (pair for test in filters(insert.source) if isinstance(test, exp.EQ) for pair in sides(test))
    return any(
        constant_day(bound, other) == wanted and lineage.of_expression(side) == sources for side, other in equalities
    )


def _is_staging(bound: Bound, table: Table) -> bool:
    return keeps_no_history(table) or feeds_another(bound, table)
