"""Queries that look inside a script, to see whether a repeat happens on given rows."""

from dataclasses import dataclass

from sqlglot import exp

from counterfoil.sql.binding.aggregates import whole_call, window_of
from counterfoil.sql.binding.model import Reference, Relation, Scope
from counterfoil.sql.logic.keys.select import plain_group_keys
from counterfoil.sql.logic.keys.shape import StoredColumn
from counterfoil.sql.logic.repeats import Repeat
from counterfoil.sql.logic.syntax import window_clauses

_AFTER_THE_JOINS = (
    "distinct",
    "having",
    "qualify",
    "order",
    "limit",
    "offset",
    "into",
    "sort",
    "distribute",
    "cluster",
)


@dataclass(frozen=True, slots=True)
class Probe:
    """Two scripts, each of which runs the statements before the faulty one, and then a part of it."""

    arrivals: str
    """A row for each that reaches the measure or the write: the group's keys, and then `shown`."""
    shown: tuple[str, ...]
    """The names of the columns that tell which source row it is."""
    amount: StoredColumn | None
    """The stored column behind `shown`, when that is an amount alone, which two source rows might share."""
    results: str | None
    """A row for each group: its keys, and then the measure."""


def probe_for(repeat: Repeat) -> Probe | None:
    """Returns None when no column tells which source row has arrived."""
    block, scope = repeat.block, repeat.block.scope
    amount, identity = _amount(repeat), _identity(repeat)
    shown = [*identity, *([amount] if amount and amount.name not in (column.name for column in identity) else [])]
    if not shown:
        return None
    window = None if repeat.write else window_of(repeat.node)
    always = plain_group_keys(block) if scope.group_by else 0
    grouping = [_key(key) for key in scope.group_by if block.value(key).attribute & always]
    keys = window_clauses(window, scope.node)[0] if window else grouping

    counted = [exp.case().when(test, shown[0]) if (test := _guard(repeat, amount)) else shown[0], *shown[1:]]
    arrivals = _select(scope, [*keys, *counted], keep_group=window is not None)
    results = None
    if not repeat.write:
        measures = _select(scope, [*keys, window or whole_call(repeat.node)], keep_group=window is not None)
        results = _script(repeat, measures.group_by(*keys) if keys and not window else measures)
    cell = block.value(amount).cell if amount and not identity else None
    return Probe(_script(repeat, arrivals), tuple(column.name for column in shown), cell, results)


def origin_relation(repeat: Repeat) -> Relation | None:
    """The table or subquery whose row repeats."""
    return next((part.relation for part in repeat.block.parts if part.row & repeat.origin.identity), None)


def _amount(repeat: Repeat) -> exp.Expr | None:
    """The column of the measure that comes from the repeated row, preferring one outside any condition."""
    block, identity = repeat.block, repeat.origin.identity
    columns = [] if repeat.write else list(whole_call(repeat.node).find_all(exp.Column))
    for column in sorted(columns, key=lambda column: isinstance(column.parent, exp.Predicate)):
        origins = [origin for term in block.value(column).terms for origin in term.origins]
        if any(origin.identity & identity == origin.identity for origin in origins):
            return column
    return None


def _identity(repeat: Repeat) -> list[exp.Expr]:
    """The key of the repeated row, where its relation is one of the query's own."""
    relation = origin_relation(repeat)
    if relation not in repeat.block.placed:
        return []
    if relation.table and relation.table.keys:
        names = list(relation.table.keys[0])
    else:
        key = repeat.block.placed[relation].shape.key()
        names = [relation.fields[position].name for position in (range(len(relation.fields)) if key is None else key)]
        if key is None and _amount(repeat):
            return []
    return [_column(relation, name) for name in names if name]


def _guard(repeat: Repeat, amount: exp.Expr | None) -> exp.Expr | None:
    """The conditions under which the amount is counted."""
    whole, tests, node = whole_call(repeat.node), [], amount
    while node is not None and node is not whole:
        branch = node.parent
        if isinstance(branch, exp.If) and node.arg_key == "true":
            subject = branch.parent.this if isinstance(branch.parent, exp.Case) and branch.arg_key == "ifs" else None
            tests.append(subject.eq(branch.this) if subject else branch.this)
        node = branch
    if isinstance(whole, exp.Filter):
        tests.append(whole.expression.this)
    return exp.and_(*tests) if tests else None


def _key(key: exp.Expr | Reference) -> exp.Expr:
    if isinstance(key, exp.Expr):
        return key
    return (
        key.field.expression if key.relation is None and key.field.expression else _column(key.relation, key.field.name)
    )


def _column(relation: Relation | None, name: str) -> exp.Expr:
    return exp.column(name, relation.name or None if relation else None, quoted=True)


def _select(scope: Scope, outputs: list[exp.Expr], keep_group: bool) -> exp.Select:
    query = scope.node.copy() if isinstance(scope.node, exp.Select) else _matches(scope)
    for clause in _AFTER_THE_JOINS:
        query.set(clause, None)
    query.set("group", None)
    if keep_group and scope.group_by:
        query.group_by(*(_key(key).copy() for key in scope.group_by), copy=False)
    query.set("expressions", [exp.alias_(output, f"probe_{at}") for at, output in enumerate(outputs)])
    return query


def _matches(scope: Scope) -> exp.Select:
    """The rows that an UPDATE or a MERGE joins."""
    query = exp.Select(where=(where := scope.node.args.get("where")) and where.copy())
    for position, relation in enumerate(scope.relations):
        source = relation.node.copy()
        source.set("joins", None)
        if not position:
            query.from_(source, copy=False)
            continue
        using = tuple(own.field.name for _, own in relation.using)
        kind = relation.join if relation.condition or using else "cross"
        query.join(source, on=relation.condition and relation.condition.copy(), using=using, join_type=kind, copy=False)
    return query


def _script(repeat: Repeat, query: exp.Select) -> str:
    script, node = repeat.block.bound.script, repeat.block.scope.node
    for column, _ in repeat.block.parameters:
        # A correlated subquery is run for one row of the query around it.
        if outer := repeat.block.bound.reference(column):
            value = _select(outer.scope, [exp.Min(this=column.copy())], keep_group=False).subquery()
            for mention in [found for found in query.find_all(exp.Column) if found == column]:
                mention.replace(value.copy())
    ctes, is_recursive = _visible_ctes(node)
    query.set("with_", exp.With(expressions=[cte.copy() for cte in ctes], recursive=is_recursive) if ctes else None)
    trees = [statement.tree for statement in script.statements]
    position = next(at for at, tree in enumerate(trees) if tree is node.root())
    return "\n;\n".join([*(statement.text for statement in script.statements[:position]), query.sql(script.dialect)])


def _visible_ctes(query: exp.Expr) -> tuple[list[exp.Expr], bool]:
    found: list[exp.Expr] = []
    is_recursive = False
    node: exp.Expr | None = query
    inside: exp.Expr | None = None
    while node is not None:
        if isinstance(node, exp.CTE):
            inside = node
        if clause := node.args.get("with_"):
            is_within = inside is not None and inside.parent is clause
            found[:0] = clause.expressions[: inside.index if inside and is_within else None]
            is_recursive = is_recursive or bool(clause.args.get("recursive"))
        node = node.parent
    return found, is_recursive
