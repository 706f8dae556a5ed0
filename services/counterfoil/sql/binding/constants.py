"""A script whose variables all hold constants, with each constant written where its variable is used.

Rules and trials then see `DECLARE @day DATE = ${bizdate}` as they see the parameter itself.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from sqlglot import exp
from sqlglot.expressions import POSITION_META_KEYS

from counterfoil.sql.binding.bind import bind
from counterfoil.sql.binding.declarations import BARE_VARIABLES
from counterfoil.sql.binding.model import Bound, BoundStatement
from counterfoil.sql.kinds import kind_of
from counterfoil.sql.parameters import Parameter
from counterfoil.sql.script import Statement, parse_script

MAX_NODES = 200
"""A value that is built from earlier ones could otherwise double in size with each statement."""
_NOT_CONSTANT = (exp.Column, exp.Query, exp.Parameter, exp.Anonymous, exp.Rand, exp.Uuid, exp.NextValueFor)


class _Varies(Exception):
    """The text alone does not tell what some variable holds."""


def bound_again(bound: Bound, sql: str, values: Mapping[str, Parameter]) -> Bound:
    """SQL that has passed the checks, or a variant of it, ready to run with these values. Raises `Invalid`."""
    return with_constants(bind(parse_script(sql, bound.script.dialect, values, vetted=True), bound.catalog))


def with_constants(bound: Bound) -> Bound:
    """The declarations stay, but declare nothing. If any variable is not constant, `bound` itself is returned."""
    trees = [statement.tree for statement in bound.script.statements]
    declares = any(isinstance(tree, exp.Declare) and tree.expressions for tree in trees)
    if not declares or any(kind_of(tree) in (None, "control") for tree in trees):
        return bound
    try:
        statements = tuple(_substituted(bound))
    except _Varies:
        return bound
    result = bind(replace(bound.script, statements=statements), bound.catalog)
    return bound if result.unresolved else result


def _substituted(bound: Bound) -> Iterator[Statement]:
    values: dict[str, exp.Expr] = {}
    types: dict[str, exp.DataType] = {}
    for statement in bound.statements:
        tree = _with_values(bound, statement, values)
        if isinstance(tree, exp.Declare):
            for item in tree.expressions:
                _assign(item, values, types)
            tree.set("expressions", [])
        yield replace(statement.statement, tree=tree)


def _with_values(bound: Bound, statement: BoundStatement, values: Mapping[str, exp.Expr]) -> exp.Expr:
    tree = statement.statement.tree
    copy = tree.copy()
    evaluated = {id(node) for scope in statement.scopes for node in scope.nodes}
    for original, node in list(zip(tree.walk(), copy.walk(), strict=True)):
        name = _variable_name(bound, original)
        if name is None or isinstance(original.parent, exp.DeclareItem):
            continue
        if _is_assigned(original):
            raise _Varies
        if name in values and id(original) in evaluated:
            node.replace(_placed_at(values[name], original))
        elif not isinstance(original, exp.Column):
            raise _Varies
    return copy


def _variable_name(bound: Bound, node: exp.Expr) -> str | None:
    """The name of the variable that a node may stand for. A column hides a variable of the same name."""
    dialect = bound.script.dialect
    if isinstance(node, exp.Parameter):
        return node.name.lower()
    if isinstance(node, exp.Column) and dialect in BARE_VARIABLES and not node.table and not bound.reference(node):
        return node.name.lower()
    if isinstance(node, exp.Anonymous) and dialect == "duckdb" and node.name.lower() == "getvariable":
        return "".join(argument.name for argument in node.expressions).lower()
    return None


def _is_assigned(node: exp.Expr) -> bool:
    """As in MySQL's `@n := @n + 1`, and T-SQL's `SELECT @n = ...` and `UPDATE ... SET @n = ...`."""
    parent = node.parent
    if parent is None or node.arg_key != "this" or not isinstance(node, exp.Parameter):
        return False
    return isinstance(parent, exp.PropertyEQ) or (isinstance(parent, exp.EQ) and parent.arg_key == "expressions")


def _assign(item: exp.DeclareItem, values: dict[str, exp.Expr], types: dict[str, exp.DataType]) -> None:
    value = _constant(item.args.get("default"))
    if not item.this or (len(item.this) > 1 and not item.args.get("kind")):
        raise _Varies  # It takes its values from a query's row, or from a tuple.
    for name in (variable.name.lower() for variable in item.this):
        if kind := item.args.get("kind"):
            types[name] = kind
        if name in types:
            values[name] = exp.Cast(this=value.copy(), to=types[name].copy())
        else:
            values[name] = exp.paren(value) if isinstance(value, exp.Binary | exp.Unary) else value


def _constant(query: exp.Expr | None) -> exp.Expr:
    """The one value of a query that has no other clause. A variable that is given none is NULL."""
    if not query:
        return exp.null()
    query = query.unnest()
    parts = list(query.iter_expressions())
    if not isinstance(query, exp.Select) or len(parts) != 1:
        raise _Varies
    value = parts[0].unalias()
    if value.find(*_NOT_CONSTANT) or len(list(value.walk())) > MAX_NODES:
        raise _Varies
    return value


def _placed_at(value: exp.Expr, use: exp.Expr) -> exp.Expr:
    """A copy whose findings are shown where the variable is used."""
    copy = value.copy()
    for node in copy.walk():
        for key in POSITION_META_KEYS:
            node.meta.pop(key, None)
    return copy.update_positions(use.this if isinstance(use.this, exp.Expr) else use)
