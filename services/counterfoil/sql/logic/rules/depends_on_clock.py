"""A load whose rows depend on when it runs, so that a late run or a backfill loads the wrong day."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.model import Bound
from counterfoil.sql.logic.conventions import is_stamp
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.loads import empties_table, is_purge, lasting_writes, uses_bizdate
from counterfoil.sql.logic.repairs import Repair
from counterfoil.sql.logic.syntax import ordering
from counterfoil.sql.logic.wording import finding, quoted
from counterfoil.sql.translation.clock import reads_clock, stopped
from counterfoil.sql.translation.program import run_time

DAYS_LATE = 45


def depends_on_clock(derivation: Derivation) -> Iterator[Repair]:
    bound = derivation.bound
    writes = lasting_writes(bound)
    filled = {table.qualified_name for table, write in writes if write.kind == "insert"}
    rebuilt = {table.qualified_name for table, write in writes if empties_table(write)}
    is_dated = bool(writes) and uses_bizdate(bound)
    # A table that is rebuilt whole, and for no particular day, is meant to show the present.
    if not (is_dated or filled - rebuilt):
        return
    for statement in bound.statements:
        tree = statement.statement.tree
        clocks = (node for node in tree.dfs() if reads_clock(node) and _decides_rows(bound, node, is_dated))
        if (clock := next(clocks, None)) and not is_purge(bound, tree):
            message = (
                f"{quoted(bound, clock)} follows the clock and not the business date, "
                "so a late run or a backfill loads another day than the one that it is for"
            )
            suggestion = "use ${bizdate} for the day that is loaded, and ${bizdate+1} for its end"
            found = finding(bound, "depends_on_clock", "risk", clock, message, suggestion, _whole_use(clock))
            on_time = stopped(clock, run_time(bound.script.bizdate))
            yield Repair(found, clock, on_time, "on time", DAYS_LATE)
            return


def _decides_rows(bound: Bound, clock: exp.Expr, is_dated: bool) -> bool:
    use = _whole_use(clock)
    is_day = isinstance(clock, (exp.CurrentDate, exp.UtcDate)) or bound.type_of(_constant(clock)).kind == "date"
    if isinstance(clock.parent, exp.Coalesce) or clock.find_ancestor(exp.ColumnDef):
        return False  # It stands for the open end of a period, or is a column's default.
    if isinstance(use, exp.Predicate):
        compared = ordering(use)
        only_excludes_the_future = compared is not None and compared[1] is clock and not (is_day and is_dated)
        is_window = is_dated or _constant(clock) is not clock or isinstance(use, exp.EQ)
        return not only_excludes_the_future and is_window and (is_dated or not use.find_ancestor(exp.If))
    if use.find(exp.Column) and not isinstance(use, exp.EQ):
        return is_dated
    columns = [
        assignment.column
        for _, write in lasting_writes(bound)
        for assignment in write.assignments
        if (value := assignment.value.origin.expression) and any(node is clock for node in value.walk())
    ]
    return any(column.partition or (is_day and is_dated and not is_stamp(column)) for column in columns)


def _constant(clock: exp.Expr) -> exp.Expr:
    """The largest expression around the clock that reads no column, such as `CURRENT_DATE - 1`."""
    node = clock
    while _is_expression(node.parent) and node.parent and not node.parent.find(exp.Column):
        node = node.parent
    return node


def _whole_use(clock: exp.Expr) -> exp.Expr:
    """The condition that the clock is in or, if there is none, the whole value."""
    node = clock
    while _is_expression(node.parent) and node.parent and not isinstance(node, exp.Predicate):
        node = node.parent
    return node


def _is_expression(node: exp.Expr | None) -> bool:
    is_assignment = isinstance(node, exp.EQ) and isinstance(node.parent, (exp.Update, exp.OnConflict, exp.Partition))
    return isinstance(node, (exp.Func, exp.Binary, exp.Paren, exp.Predicate)) and not is_assignment
