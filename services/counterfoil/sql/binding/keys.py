"""Bind the keys of GROUP BY, ORDER BY and DISTINCT ON, which may be positions or output aliases."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.aggregates import is_aggregate
from counterfoil.sql.binding.binder import Binder, VisibleNames
from counterfoil.sql.binding.columns import matching_columns
from counterfoil.sql.binding.expressions import bind_expression
from counterfoil.sql.binding.model import Field, Reference

_GROUPINGS = (exp.Rollup, exp.Cube, exp.GroupingSets, exp.Tuple, exp.Paren)


def bind_group(binder: Binder, group: exp.Group, view: VisibleNames) -> None:
    scope = view.scope
    if group.args.get("all") and not group.expressions:
        scope.group_by += [_key(binder, output) for output in scope.outputs if not _aggregates(output)]
    for node in _group_keys(group):
        output = _position(binder, node, view, "GROUP BY") if binder.traits.groups_by_position else None
        if not output and binder.traits.groups_by_alias and (name := _bare_name(binder, node)):
            is_column = matching_columns(name, view) and not binder.traits.group_prefers_alias
            output = None if is_column else _alias(binder, node, name, view)
        if output:
            _point_at(binder, node, output, view)
            scope.group_by.append(_key(binder, output))
        else:
            bind_expression(binder, node, view)
            scope.group_by.append(_key(binder, Field("", expression=node)))


def bind_sort_key(binder: Binder, node: exp.Expr, view: VisibleNames) -> None:
    """An output's name wins over an input column's."""
    node = node.this if isinstance(node, exp.Ordered) else node
    while isinstance(node, exp.Paren):
        node = node.this
    name = _bare_name(binder, node)
    if output := _alias(binder, node, name, view) if name else _position(binder, node, view, "ORDER BY"):
        _point_at(binder, node, output, view)
    elif name.lower() != "all" and not (name and view.scope.open):
        bind_expression(binder, node, view)


def _group_keys(node: exp.Expr) -> Iterator[exp.Expr]:
    for child in node.iter_expressions():
        if isinstance(child, _GROUPINGS):
            yield from _group_keys(child)
        else:
            yield child


def _aggregates(output: Field) -> bool:
    parts = output.expression.walk(prune=lambda part: isinstance(part, exp.Query)) if output.expression else ()
    return any(is_aggregate(part) or isinstance(part, exp.Window) for part in parts)


def _key(binder: Binder, output: Field) -> exp.Expr | Reference:
    """Follow aliases down to an input column or an expression."""
    reference = output.source
    if reference is None and isinstance(node := output.expression, exp.Column):
        reference = binder.bound.reference(node)
        if reference and reference.field.name.casefold() != node.name.casefold():
            return node  # A struct's member.
    if reference is None:
        return output.expression or exp.Null()
    return reference if reference.relation else _key(binder, reference.field)


def _bare_name(binder: Binder, node: exp.Expr) -> str:
    is_bare = isinstance(node, exp.Column) and not node.table and isinstance(node.this, exp.Identifier)
    return binder.traits.key_of(node.this) if is_bare else ""


def _alias(binder: Binder, node: exp.Expr, name: str, view: VisibleNames) -> Field | None:
    outputs = view.aliases.get(name)
    if not outputs:
        return None
    if binder.dialect in ("postgres", "tsql") and _differ(outputs):
        binder.refuse("ambiguous_column", node, f'"{node.name}" is ambiguous: several outputs have that name')
    return outputs[0]


def _differ(outputs: list[Field]) -> bool:
    first = outputs[0]
    return any(
        output.source != first.source or (not first.source and type(output.expression) is not type(first.expression))
        for output in outputs[1:]
    )


def _position(binder: Binder, node: exp.Expr, view: VisibleNames, clause: str) -> Field | None:
    if not isinstance(node, exp.Literal) or node.is_string or not node.name.isdecimal() or view.scope.open:
        return None
    outputs = view.scope.outputs
    if len(node.name) < 10 and 1 <= int(node.name) <= len(outputs):
        return outputs[int(node.name) - 1]
    # Hive reads a number as a constant unless a setting says otherwise.
    if binder.dialect != "hive":
        binder.refuse("unknown_position", node, f"{clause} {node.name} is not among the {len(outputs)} outputs")
    return None


def _point_at(binder: Binder, node: exp.Expr, output: Field, view: VisibleNames) -> None:
    binder.bound.references[id(node)] = Reference(None, output, view.scope)
    binder.bound.types[id(node)] = output.type
