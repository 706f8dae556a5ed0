"""A test for "differs" that is not true of NULL: a filter then drops the row, and a load misses the change."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Scope
from counterfoil.sql.logic.conventions import declares_nulls, expects_null
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.keys.history import is_history
from counterfoil.sql.logic.loads import is_target, lasting_writes
from counterfoil.sql.logic.nulls import is_tested_for_null, null_sources
from counterfoil.sql.logic.repairs import Repair
from counterfoil.sql.logic.syntax import bare, conditions, nodes_of, sides, strict_columns
from counterfoil.sql.logic.wording import finding, quoted, written
from counterfoil.sql.tables import Column, Table


def not_equal_drops_null(derivation: Derivation) -> Iterator[Repair]:
    bound = derivation.bound
    if not lasting_writes(bound):
        return
    for scope in derivation.blocks:
        for test in nodes_of(scope, (exp.NEQ, exp.Not, exp.Like, exp.ILike)):
            if isinstance(test, exp.NEQ) and all(side.find(exp.Column) for side in sides(test)[0]):
                yield from _missed_change(derivation, test)
            elif (value := _excluded_value(test)) and _is_filter(test) and not _is_required(bound, scope, value, test):
                yield from _dropped_row(derivation, test, value)


def _missed_change(derivation: Derivation, test: exp.NEQ) -> Iterator[Repair]:
    bound = derivation.bound
    if not (cause := _why_a_change_is_missed(derivation, test)) or is_tested_for_null(bound, test):
        return
    repaired = exp.NullSafeNEQ(this=test.this.copy(), expression=test.expression.copy())
    message = f"{quoted(bound, test)} is not true when either side is NULL, so {cause}"
    yield Repair(finding(bound, "null_change_missed", "risk", test, message, written(bound, repaired)), test, repaired)


def _why_a_change_is_missed(derivation: Derivation, test: exp.NEQ) -> str | None:
    bound = derivation.bound
    for stored, incoming in sides(test):
        target = _target_read(bound, stored)
        if target and declares_nulls(target) and not _target_read(bound, incoming):
            sources = null_sources(derivation, incoming, _may_become_null)
            if source := next((each for each in sources if each.column and not each.is_unmatched), None):
                return f"a change of {source.name} to or from NULL is never loaded"
    # A list of transitions rightly has no row for a first version, but a history table needs one.
    if _is_filter(test) and not test.find_ancestor(exp.If) and _is_only_among_its_like(test):
        sources = (source for side in sides(test)[0] for source in null_sources(derivation, side, _may_become_null))
        if any(source.name == "LAG" for source in sources) and any(is_history(t) for t, _ in lasting_writes(bound)):
            return "each first version, whose LAG is NULL, is never loaded"
    return None


def _may_become_null(table: Table, column: Column) -> bool:
    return column.nullable and (declares_nulls(table) or expects_null(table, column))


def _target_read(bound: Bound, node: exp.Expr) -> Table | None:
    """The load's target, if the expression reads what that already holds."""
    for column in node.find_all(exp.Column):
        reference = bound.reference(column)
        while reference and reference.field.source:
            reference = reference.field.source
        relation = reference.relation if reference else None
        if relation and relation.name.lower() != "excluded" and is_target(bound, relation.table):
            return relation.table
    return None


def _is_only_among_its_like(test: exp.Expr) -> bool:
    """Another kind of test beside it in an OR, such as `row_number = 1`, may be what keeps the first row."""
    options = test.find_ancestor(exp.Or)
    return options is None or all(isinstance(each, exp.NEQ) for each in options.find_all(exp.Predicate))


def _dropped_row(derivation: Derivation, test: exp.Expr, value: exp.Expr) -> Iterator[Repair]:
    bound = derivation.bound
    source = next((s for s in null_sources(derivation, value, expects_null) if s.column and not s.is_unmatched), None)
    if source and not is_target(bound, source.table) and not is_tested_for_null(bound, value):
        repaired = exp.paren(exp.or_(value.is_(exp.null()), test))
        message = f"{quoted(bound, test)} also drops the rows in which {source.name} is NULL"
        suggestion = (
            f"{written(bound, repaired)} keeps them; if they should go, add {written(bound, value)} IS NOT NULL"
        )
        yield Repair(finding(bound, "not_equal_drops_null", "risk", test, message, suggestion), test, repaired)


def _excluded_value(test: exp.Expr) -> exp.Expr | None:
    """The x of `x <> 'a'`, NOT IN, NOT LIKE or `NOT x`. `x <> ''` asks for a value, and has none."""
    inner = bare(test.this) if isinstance(test, exp.Not) else test
    if isinstance(inner, exp.Column):
        return inner
    if isinstance(inner, (exp.Like, exp.ILike)):
        return inner.this if (inner is test) == bool(inner.args.get("negate")) else None
    if isinstance(inner, exp.In):
        return inner.this if inner.expressions else None
    if isinstance(inner, exp.NEQ if inner is test else exp.EQ):
        is_excluded = (exp.Literal, exp.Boolean)
        return next((x for x, y in sides(inner) if isinstance(y, is_excluded) and y.name not in ("", "0")), None)
    return None


def _is_filter(test: exp.Expr) -> bool:
    """Whether the test chooses rows, for the query or for one of its aggregates."""
    holder = test.parent
    while isinstance(holder, (exp.Paren, exp.Connector)):
        holder = holder.parent
    is_conditional_sum = isinstance(holder, exp.If) and holder.find_ancestor(exp.AggFunc) is not None
    return isinstance(holder, (exp.Where, exp.Join, exp.Qualify)) or is_conditional_sum


def _is_required(bound: Bound, scope: Scope, value: exp.Expr, test: exp.Expr) -> bool:
    """Whether another condition, such as a join on the column, has dropped its NULLs already."""
    wanted = {bound.reference(column) for column in value.find_all(exp.Column)}
    others = (each for each in conditions(scope) if each is not test and not _excluded_value(each))
    return any(bound.reference(column) in wanted for each in others for column in strict_columns(each))
