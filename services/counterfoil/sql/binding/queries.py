"""Bind a query: a SELECT, a set operation or VALUES, with its CTEs."""

from collections.abc import Mapping

from sqlglot import exp

from counterfoil.sql.binding.binder import Binder, Cte, VisibleNames
from counterfoil.sql.binding.expressions import QUERIES, bind_expression
from counterfoil.sql.binding.joins import bind_from
from counterfoil.sql.binding.keys import bind_group, bind_sort_key
from counterfoil.sql.binding.model import Field, Relation, Scope
from counterfoil.sql.binding.outputs import bind_outputs
from counterfoil.sql.binding.relations import rename_fields
from counterfoil.sql.binding.traits import Clause
from counterfoil.sql.binding.types import TEXT, UNKNOWN, Type, common_type

_FILTERS: dict[str, Clause] = {"prewhere": "where", "where": "where", "connect": "where"}
_VALUE_NAMES = {"postgres": "column{}", "sqlite": "column{}", "snowflake": "COLUMN{}", "spark": "col{}"}


def bind_query(binder: Binder, node: exp.Expr, ctes: Mapping[str, Cte], outer: VisibleNames | None) -> Scope:
    ctes = bind_ctes(binder, node, ctes, outer)
    if isinstance(node, exp.Subquery | exp.Paren):
        scope = binder.bound.scopes[id(node)] = binder.bind_query(binder, node.this, ctes, outer)
        _bind_result_order(binder, node, VisibleNames(scope, ctes, outer, scope.relations))
        return scope
    view = binder.open_scope(node, ctes, outer)
    if isinstance(node, exp.Select):
        _bind_select(binder, node, view)
    elif isinstance(node, exp.SetOperation):
        _bind_set_operation(binder, node, view)
    elif isinstance(node, exp.Values):
        _bind_values(binder, node, view)
    else:
        binder.give_up(node, f"{node.key.upper()} is not checked as a query")
        view.scope.open = True
    return binder.close_scope(view.scope)


def bind_ctes(binder: Binder, node: exp.Expr, ctes: Mapping[str, Cte], outer: VisibleNames | None) -> Mapping[str, Cte]:
    """The CTEs that the node's body can see."""
    clause = node.args.get("with_")
    if not clause:
        return ctes
    visible, own = dict(ctes), set()
    recursive = clause.args.get("recursive") or binder.traits.implicit_recursion
    if recursive and binder.dialect in ("postgres", "sqlite", "mysql"):
        visible |= {binder.traits.key_of(cte.args["alias"].this): Cte(cte, None) for cte in clause.expressions}
    for cte in clause.expressions:
        alias = cte.args["alias"]
        key = binder.traits.key_of(alias.this)
        if key in own:
            binder.refuse("duplicate_alias", alias, f'WITH defines "{alias.name}" twice; rename one')
        own.add(key)
        if cte.args.get("scalar") and not isinstance(cte.this, QUERIES):
            visible[key] = Cte(cte, None)
            continue
        if recursive and isinstance(cte.this.unnest(), exp.SetOperation):
            visible[key] = Cte(cte, None, recursive=True)
        scope = binder.bind_query(binder, cte.this, visible, outer)
        rename_fields(binder, Relation(alias.name, cte, tuple(scope.outputs), scope=scope, open=scope.open), alias)
        visible[key] = Cte(cte, scope)
    return visible


def row_values(row: exp.Expr) -> list[exp.Expr]:
    """The expressions in one row of VALUES."""
    items: list[exp.Expr] = row.expressions if isinstance(row, exp.Tuple) else [row]
    if len(items) == 1 and isinstance(items[0], exp.Anonymous) and items[0].name.upper() == "ROW":
        return items[0].expressions
    return items


def _bind_select(binder: Binder, node: exp.Select, view: VisibleNames) -> None:
    args = node.args
    if source := args.get("from_") or _shared_source(node):
        bind_from(binder, source.this if isinstance(source, exp.From) else source, view, *_joined(node))
    elif args.get("laterals"):
        bind_from(binder, args["laterals"][0], view, (), args["laterals"][1:])
    if args.get("match") or args.get("pivots"):
        binder.give_up(node, "MATCH_RECOGNIZE and PIVOT are not checked")
        view.relations = [Relation("", node, open=True)]
    bind_outputs(binder, node.expressions, view.at("select"))
    for key, clause in _FILTERS.items():
        if condition := args.get(key):
            bind_expression(binder, condition, view.at(clause))
    if group := args.get("group"):
        bind_group(binder, group, view.at("group"))
    if having := args.get("having"):
        bind_expression(binder, having, view.at("having"))
    late = view.at("order")
    for part in (*(args.get("windows") or ()), args.get("qualify")):
        if part:
            bind_expression(binder, part, late)
    distinct = args.get("distinct")
    for keys in (distinct and distinct.args.get("on"), *map(args.get, ("order", "sort", "distribute", "cluster"))):
        for key_node in keys.expressions if keys else ():
            bind_sort_key(binder, key_node, late)
    for limit in filter(None, map(args.get, ("limit", "offset"))):
        if isinstance(count := limit.expression, exp.Expr) and not count.is_int and count.name.upper() != "ALL":
            bind_expression(binder, count, view.at("other", []))
    if node.text("kind").upper() == "VALUE":
        view.scope.open = True  # BigQuery offers the value's members as columns.


def _joined(node: exp.Select) -> tuple[list[exp.Join], list[exp.Expr]]:
    return node.args.get("joins") or [], node.args.get("laterals") or []


def _shared_source(node: exp.Select) -> exp.Expr | None:
    """Hive's `FROM t INSERT ... SELECT ... INSERT ... SELECT ...` gives every SELECT the same FROM."""
    statement = node.parent and node.parent.parent
    if not isinstance(statement, exp.MultitableInserts):
        return None
    source: exp.Expr = statement.args["source"]
    if node.parent is not statement.expressions[0]:
        # A name is bound once, so each later SELECT needs names of its own.
        source = source.copy()
        source.parent = statement
    return source


def _bind_set_operation(binder: Binder, node: exp.SetOperation, view: VisibleNames) -> None:
    operands, first = [node.expression], node.this
    while _continues(node, first):
        operands.append(first.expression)
        first = first.this
    scope, ctes = view.scope, view.ctes
    branches = [binder.bind_query(binder, first, ctes, view.outer)]
    ctes = {key: _anchored(cte, node, branches[0]) for key, cte in ctes.items()} if node.parent else ctes
    branches += [binder.bind_query(binder, operand, ctes, view.outer) for operand in reversed(operands)]
    scope.branches, scope.open = tuple(branches), branches[0].open
    if node.args.get("by_name"):
        names = {binder.traits.key(output.name): output.name for branch in branches for output in branch.outputs}
        scope.outputs = [Field(name) for name in names.values()]
        scope.open = any(branch.open for branch in branches)
    else:
        aligned = all(len(branch.outputs) == len(branches[0].outputs) and not branch.open for branch in branches)
        scope.outputs = [
            Field(output.name, _merged(binder, [b.outputs[at].type for b in branches]) if aligned else UNKNOWN)
            for at, output in enumerate(branches[0].outputs)
        ]
    _bind_result_order(binder, node, view)


def _continues(node: exp.Expr, operand: exp.Expr) -> bool:
    same = type(operand) is type(node) and not any(map(operand.args.get, ("with_", "order", "limit")))
    return same and all(operand.args.get(key) == node.args.get(key) for key in ("distinct", "by_name"))


def _anchored(cte: Cte, node: exp.Expr, anchor: Scope) -> Cte:
    """Once its first branch is bound, a recursive CTE's columns are known to the other branches."""
    if cte.recursive and cte.scope is None and node.find_ancestor(exp.CTE, exp.Select) is cte.node:
        return Cte(cte.node, anchor, recursive=True)
    return cte


def _merged(binder: Binder, types: list[Type]) -> Type:
    found = common_type(types)
    return UNKNOWN if binder.dialect != "postgres" and found != TEXT and any(t.literal for t in types) else found


def _bind_result_order(binder: Binder, node: exp.Expr, view: VisibleNames) -> None:
    """ORDER BY after a set operation, VALUES or a closing parenthesis."""
    if not (order := node.args.get("order")):
        return
    scope = view.scope
    result = binder.index(Relation("", node, tuple(scope.outputs), open=scope.open))
    late = view.at("order", view.relations or [result])
    late.aliases = result.by_name
    strict = binder.dialect in ("postgres", "mysql")
    for key in order.expressions:
        is_output = isinstance(key.this, exp.Literal) or binder.traits.key_of(key.this) in result.by_name
        # Other engines also match a key against the expressions of each branch.
        if strict or (is_output and not key.this.args.get("table")):
            bind_sort_key(binder, key, late)


def _bind_values(binder: Binder, node: exp.Values, view: VisibleNames) -> None:
    rows = [[bind_expression(binder, value, view) for value in row_values(row)] for row in node.expressions]
    pattern = _VALUE_NAMES.get(binder.dialect)
    for at in range(len(rows[0]) if rows else 0):
        name = (
            pattern.format(at + 1)
            if pattern
            else {"mysql": f"column_{at}", "duckdb": f"col{at}"}.get(binder.dialect, "")
        )
        view.scope.outputs.append(Field(name, _merged(binder, [row[at] for row in rows if at < len(row)])))
    _bind_result_order(binder, node, view)
