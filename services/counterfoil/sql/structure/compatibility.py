"""Values that are compared, merged or assigned have types that go together."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from counterfoil.sql.binding.inference import alternatives
from counterfoil.sql.binding.model import Bound, BoundStatement, Field, Scope, Write
from counterfoil.sql.binding.queries import row_values
from counterfoil.sql.binding.types import Type, declared_type
from counterfoil.sql.structure.coercion import Combination, combine, is_digits, is_misspelled
from counterfoil.sql.structure.faults import NodeFault
from counterfoil.sql.structure.places import shown

Typed = tuple[exp.Expr, Type]

_COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.NullSafeEQ, exp.NullSafeNEQ, exp.Nullif)
_CHOICES = (exp.Case, exp.Coalesce, exp.Greatest, exp.Least)
_COMBINING = frozenset((*_COMPARISONS, *_CHOICES, exp.In, exp.Between, exp.If))
_VERBS = {"compared": "compared with", "merged": "an alternative to", "assigned": "written to"}


def expression_types(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    for scope in statement.scopes:
        for node in scope.nodes:
            if type(node) not in _COMBINING:
                continue
            for left, right in _compared(node):
                yield from _judge(bound, "compared", _typed(bound, left), _typed(bound, right))
            if isinstance(node, _CHOICES) or (isinstance(node, exp.If) and node.arg_key != "ifs"):
                yield from _merge(bound, [_typed(bound, each) for each in alternatives(node)])
        for relation in scope.relations:
            for left_column, right_column in relation.using:
                name = exp.column(left_column.field.name)
                for fault in _judge(bound, "compared", (name, left_column.field.type), (name, right_column.field.type)):
                    yield NodeFault(fault.code, relation.node, fault.message, None, fault.severity, fault.concerns)


def set_types(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    for scope in statement.scopes:
        branches = scope.branches
        if scope.node.args.get("by_name") or any(b.open or len(b.outputs) != len(scope.outputs) for b in branches):
            continue
        for at in range(len(scope.outputs) if branches else 0):
            yield from _merge(bound, [_output(branch, branch.outputs[at]) for branch in branches])


def assignment_types(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    for write in statement.writes:
        if bound.script.dialect == "spark" and not isinstance(write.node, exp.Insert):
            continue  # UPDATE and MERGE come from the table's format, and each format has its own casts.
        for assignment in write.assignments if write.kind != "create" else ():
            column = assignment.column
            target = exp.column(column.name), declared_type(column.type, bound.script.dialect)
            for value in assigned_values(bound, write, assignment.value, assignment.node):
                # A static partition value is cast to its column's type.
                if not assignment.node.find_ancestor(exp.Partition):
                    yield from _judge(bound, "assigned", value, target)


def assigned_values(bound: Bound, write: Write, value: Field, place: exp.Expr) -> list[Typed]:
    """What feeds a column: one expression, or one for each row of VALUES."""
    source = write.source
    if source is None or not isinstance(source.node, exp.Values) or value not in source.outputs:
        return [(value.expression or place, value.type)]
    at, rows = source.outputs.index(value), map(row_values, source.node.expressions)
    return [_typed(bound, row[at]) for row in rows if at < len(row)]


def _typed(bound: Bound, node: exp.Expr) -> Typed:
    return node, bound.type_of(node)


def _output(scope: Scope, output: Field) -> Typed:
    return output.expression or scope.node, output.type


def _compared(node: exp.Expr) -> list[tuple[exp.Expr, exp.Expr]]:
    if isinstance(node, exp.Case):
        return [(node.this, branch.this) for branch in node.args["ifs"]] if node.this else []
    if isinstance(node, _COMPARISONS):
        return [(node.this, node.expression)]
    if isinstance(node, exp.Between):
        return [(node.this, node.args["low"]), (node.this, node.args["high"])]
    if isinstance(node, exp.In):
        return [(node.this, item) for item in (*node.expressions, node.args.get("query")) if item]
    return []


def _merge(bound: Bound, values: Sequence[Typed]) -> Iterator[NodeFault]:
    firm = next((value for value in values if value[1].is_known and not value[1].literal), None)
    for value in values if firm else ():
        if firm and value is not firm:
            yield from _judge(bound, "merged", value, firm)


def _judge(bound: Bound, combination: Combination, one: Typed, other: Typed) -> Iterator[NodeFault]:
    if one[1].kind == other[1].kind:
        return
    dialect = bound.script.dialect
    outcome = combine(dialect, combination, one[1], other[1])
    if outcome == "converted" and (is_digits(one[0]) or is_digits(other[0])):
        return
    if outcome != "fine":
        first, second = (f"{shown(bound, node)} ({found.kind})" for node, found in (one, other))
        if outcome == "refused":
            yield NodeFault("type_mismatch", one[0], f"{first} cannot be {_VERBS[combination]} {second}; add a cast")
        else:
            message = (
                f"{first} is {_VERBS[combination]} {second}, which fails or misleads on text that is no number; cast it"
            )
            concerns = " ".join(node.sql(normalize=True, comments=False) for node, _ in (one, other))
            yield NodeFault("implicit_cast", one[0], message, severity="risk", concerns=concerns)
    elif dialect == "postgres" or (combination != "merged" and dialect != "sqlite"):
        for (constant, _), (beside, wanted) in ((one, other), (other, one)):
            if is_misspelled(constant, wanted, dialect):
                message = f"{shown(bound, constant)} is not a valid {wanted.kind}, which {shown(bound, beside)} is"
                yield NodeFault("bad_literal", constant, message, severity="error" if dialect == "postgres" else "risk")
