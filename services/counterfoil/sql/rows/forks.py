"""The ways that a row can take through a script's expressions, each as the condition under which it takes it."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from sqlglot import exp

from counterfoil.sql.binding.model import Bound
from counterfoil.sql.logic.loads import is_target, reads, writes_to
from counterfoil.sql.rows.reading import TermReader, compare
from counterfoil.sql.rows.terms import CallTerm, Cell, Term, all_of, is_not_true, parts
from counterfoil.sql.script import Script
from counterfoil.sql.tables import Table


def forks(values: Sequence[Term], conditions: Sequence[Term]) -> Iterator[Term]:
    """Each arm of a CASE, an OR or an IN list, a NULLIF that gives NULL, and a comparison that is used as a value."""
    for value in values:
        if isinstance(value, CallTerm) and value.name in ("compare", "and", "or", "not", "is"):
            yield from (value, is_not_true(value))
    calls = [part for part in parts(all_of(*values, *conditions)) if isinstance(part, CallTerm)]
    later_arms = {call.arguments[2] for call in calls if call.name == "if" and isinstance(call.arguments[2], CallTerm)}
    for call in calls:
        if call.name == "if" and call not in later_arms:
            yield from _arms(call)
        elif call.name == "nullif":
            yield compare(exp.EQ, *call.arguments)
        elif call.name == "or":
            for chosen in call.arguments:
                yield all_of(chosen, *(is_not_true(other) for other in call.arguments if other is not chosen))


def forks_deciding(values: Sequence[Term], conditions: Sequence[Term]) -> Iterator[Term]:
    """The forks of these values, and of the conditions on the cells that the values are computed from."""
    inputs = {part.variable for part in parts(all_of(*values)) if isinstance(part, Cell)}
    related = [test for test in conditions if any(isinstance(p, Cell) and p.variable in inputs for p in parts(test))]
    return forks(values, related)


def columns_tested(bound: Bound, table: Table) -> set[str] | None:
    """The only columns of a target that a second run looks at: its keys, and those that choose the rows to replace.

    Every other value is the same on both runs, whichever way it is computed. None when the script looks further.
    """
    if not is_target(bound, table) or any(other.query or is_target(bound, other) for _, _, other in reads(bound)):
        return None
    names = {name for key in table.keys for name in key} | {column.name for column in table.columns if column.partition}
    for write in writes_to(bound, table):
        is_joined = write.scope is not None and len(write.scope.relations) > 1
        if isinstance(write.node, exp.Update) or (write.kind == "delete" and (is_joined or write.node.find(exp.Query))):
            return None
        for column in write.scope.nodes if write.scope else ():
            reference = bound.reference(column)
            if reference and reference.relation is write.target and not _is_assigned(column):
                if column.find_ancestor(exp.When, exp.OnConflict):
                    return None
                names.add(reference.field.name)
    return names


def _is_assigned(column: exp.Expr) -> bool:
    holder = column.parent
    return column.arg_key == "this" and holder is not None and isinstance(holder.parent, (exp.Update, exp.OnConflict))


def guards(script: Script) -> list[tuple[str, exp.Expr]]:
    """Tests of one column, with its name, where a row is looked for again: those see it only on the second run."""
    found = {}
    for test in (node for statement in script.statements for node in statement.tree.find_all(exp.Predicate)):
        columns = list(test.find_all(exp.Column))
        if len(columns) == 1 and not test.find(exp.Query) and _looks_again(test):
            found[test] = columns[0].name.casefold(), test
    return list(found.values())


def guard_forks(tests: Sequence[tuple[str, exp.Expr]], row: Mapping[str, Term], now: datetime) -> Iterator[Term]:
    """Each test, true and not, of the row's value that has its column's name."""
    for name, test in tests:
        if name in row:
            term = _applied(test, row[name], now)
            yield from (term, is_not_true(term))


def _applied(test: exp.Expr, value: Term, now: datetime) -> Term:
    return TermReader(lambda node: value if isinstance(node, exp.Column) else None, now).read(test)


def _looks_again(test: exp.Expr) -> bool:
    join, negation = test.find_ancestor(exp.Join), test.find_ancestor(exp.Not)
    return bool(
        test.find_ancestor(exp.Delete, exp.OnConflict)
        or (negation and negation.find(exp.Query))
        or (join and (join.side or join.kind == "ANTI"))
    )


def _arms(case: Term) -> Iterator[Term]:
    passed: list[Term] = []
    while isinstance(case, CallTerm) and case.name == "if":
        test, _, case = case.arguments
        yield all_of(*passed, test)
        passed.append(is_not_true(test))
    yield all_of(*passed)
