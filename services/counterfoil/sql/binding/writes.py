"""Bind INSERT, UPDATE, DELETE and MERGE."""

from collections.abc import Mapping, Sequence

from sqlglot import exp

from counterfoil.sql.binding.binder import Binder, Cte, VisibleNames
from counterfoil.sql.binding.columns import named_relations
from counterfoil.sql.binding.expressions import bind_expression
from counterfoil.sql.binding.inserts import bind_insert, bind_merge_insert, namesakes
from counterfoil.sql.binding.joins import bind_from
from counterfoil.sql.binding.model import Relation, Scope, SetColumn, Write
from counterfoil.sql.binding.outputs import bind_outputs
from counterfoil.sql.binding.queries import bind_ctes
from counterfoil.sql.binding.targets import bind_assignments, bind_target

WRITES = (exp.Insert, exp.Update, exp.Delete, exp.Merge)


def bind_write(binder: Binder, node: exp.Expr, ctes: Mapping[str, Cte], outer: VisibleNames | None) -> Scope:
    view = binder.open_scope(node, bind_ctes(binder, node, ctes, outer), outer)
    if isinstance(node, exp.Insert):
        bind_insert(binder, node, view)
    elif isinstance(node, exp.Update):
        _bind_update(binder, node, view)
    elif isinstance(node, exp.Delete):
        _bind_delete(binder, node, view)
    else:
        _bind_merge(binder, node, view)
    if (returning := node.args.get("returning")) and binder.dialect == "tsql":
        _bind_output_clause(binder, returning, view)
    elif returning:
        bind_outputs(binder, returning.expressions, view)
    return binder.close_scope(view.scope)


def _bind_output_clause(binder: Binder, clause: exp.Expr, view: VisibleNames) -> None:
    """T-SQL's OUTPUT sees the target's rows as `inserted` and `deleted`."""
    for write in [write for write in binder.statement.writes if write.scope is view.scope][:1]:
        target = write.target
        rows = [Relation(name, clause, target.fields, open=target.open) for name in ("inserted", "deleted")]
        visible = view.at("other", [*view.relations, *map(binder.index, rows)])
        for item in clause.expressions:
            bind_expression(binder, item, visible)


def _bind_update(binder: Binder, node: exp.Update, view: VisibleNames) -> None:
    source = node.args.get("from_")
    targets = _bind_tables(binder, node.this, [source.this] if source else [], view)
    assignments = bind_assignments(binder, node.expressions, targets, view)
    _bind_filter(binder, node, view)
    for target in targets:
        if target in assignments or (not assignments and target is targets[0]):
            write = Write("update", node, target, view.scope, assignments=tuple(assignments.get(target, ())))
            binder.statement.writes.append(write)


def _bind_delete(binder: Binder, node: exp.Delete, view: VisibleNames) -> None:
    named: list[exp.Expr] = node.args.get("tables") or []
    sources: list[exp.Expr] = node.args.get("using") or []
    if named and node.this:
        bind_from(binder, node.this, view)
        targets = [_among(binder, table, view) or bind_target(binder, table) for table in named]
    else:
        targets = _bind_tables(binder, node.this or named[0], sources, view)[:1]
    _bind_filter(binder, node, view)
    binder.statement.writes += [Write("delete", node, target, view.scope) for target in targets]


def _bind_tables(binder: Binder, target: exp.Expr, sources: Sequence[exp.Expr], view: VisibleNames) -> list[Relation]:
    """Bind the target and the tables beside it, and return the relations that the statement may change."""
    if sources and binder.dialect in ("tsql", "mysql"):
        # Here the target is a name for one of the other tables.
        for source in sources:
            bind_from(binder, source, view)
        if found := _among(binder, target, view):
            return [found]
        view.relations.append(found := bind_target(binder, target))
        found.join = "cross"
        return [found]
    if target.args.get("joins") or binder.dialect == "tsql" or not isinstance(target, exp.Table):
        bind_from(binder, target, view)
    else:
        view.relations.append(bind_target(binder, target))
    targets = list(view.relations)
    for source in sources:
        bind_from(binder, source, view)
    return targets


def _among(binder: Binder, name: exp.Expr, view: VisibleNames) -> Relation | None:
    if not isinstance(name, exp.Table) or not name.parts:
        return None
    written = name.name.casefold()
    by_table = [r for r in view.relations if r.table and r.table.name.casefold().lstrip("#") == written]
    return next(iter(named_relations(binder, binder.traits.key_of(name.parts[-1]), view) or by_table), None)


def _bind_filter(binder: Binder, node: exp.Expr, view: VisibleNames) -> None:
    for clause in (node.args.get("where"), node.args.get("order")):
        if clause:
            bind_expression(binder, clause, view)


def _bind_merge(binder: Binder, node: exp.Expr, view: VisibleNames) -> None:
    if binder.dialect == "tsql":
        bind_from(binder, node.this, view)
    else:
        view.relations.append(bind_target(binder, node.this))
    bind_from(binder, node.args["using"], view)
    target, *sources = view.relations
    sources[0].join, sources[0].condition = "inner", node.args.get("on") or None
    if sources[0].condition:
        bind_expression(binder, sources[0].condition, view.at("on"))
    elif node.args.get("using_cond"):
        binder.give_up(node, "MERGE with a USING list is not checked")
        return
    for when in node.args["whens"].expressions:
        if when.args.get("matched"):
            visible = view
        else:
            visible = view.at("other", [target] if when.args.get("source") else sources)
            # Where the other side is in scope at all, the side that has a row wins.
            visible.outer = view.outer if binder.dialect in ("postgres", "spark") else view
        _bind_when(binder, when, target, visible)


def _bind_when(binder: Binder, when: exp.When, target: Relation, view: VisibleNames) -> None:
    action = when.args["then"]
    if condition := when.args.get("condition"):
        bind_expression(binder, condition, view)
    if isinstance(action, exp.Insert):
        if isinstance(action.this, exp.Star):
            _require_namesakes(binder, when, target, view)
        bind_merge_insert(binder, when, target, view)
    elif isinstance(action, exp.Update):
        items = action.expressions if isinstance(action.expressions, list) else []
        assignments = bind_assignments(binder, items, [target], view).get(target, [])
        if any(item.is_star for item in items):
            _require_namesakes(binder, when, target, view)
            pairs = zip(target.fields, namesakes(target, view.scope), strict=False)
            assignments = [SetColumn(field.column, value, when) for field, value in pairs if field.column]
        _bind_filter(binder, action, view)
        binder.statement.writes.append(Write("update", when, target, view.scope, assignments=tuple(assignments)))
    elif action.name.upper() == "DELETE":
        binder.statement.writes.append(Write("delete", when, target, view.scope))


def _require_namesakes(binder: Binder, when: exp.When, target: Relation, view: VisibleNames) -> None:
    """`UPDATE SET *` and `INSERT *` fill each column from the source's column of that name."""
    sources = [relation for relation in view.scope.relations if relation is not target]
    missing = [key for key in target.by_name if not any(key in source.by_name for source in sources)]
    if missing:
        # With schema evolution turned on, Delta Lake leaves such columns alone.
        binder.give_up(when, f"the source of the MERGE is not known to have {', '.join(missing[:5])}, which * needs")
