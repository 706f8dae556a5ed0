"""Derive the keys and dependencies of every query in a script."""

from dataclasses import dataclass, field
from functools import lru_cache

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, BoundStatement, Relation, Scope
from counterfoil.sql.logic.keys.block import Block
from counterfoil.sql.logic.keys.compact import compacted
from counterfoil.sql.logic.keys.joins import join
from counterfoil.sql.logic.keys.select import filter_rows, select_shape
from counterfoil.sql.logic.keys.sets import function_shape, set_shape, values_shape
from counterfoil.sql.logic.keys.shape import RelationShape, fresh_shape, table_shape
from counterfoil.sql.logic.syntax import label
from counterfoil.sql.tables import Table
from counterfoil.sql.translation.views import bound_view


@dataclass(frozen=True, slots=True)
class Derivation:
    bound: Bound
    blocks: dict[Scope, Block] = field(default_factory=dict)
    """The block of each SELECT, UPDATE, DELETE and MERGE."""
    shapes: dict[Scope, RelationShape] = field(default_factory=dict)
    """The shape of each query."""
    contents: dict[str, RelationShape | None] = field(default_factory=dict)
    """The one query that filled each table that the script creates, or None while the table is empty."""
    views: dict[str, RelationShape | None] = field(default_factory=dict)
    """The value is None for a view whose query may not be seen, or is being derived."""


@lru_cache(maxsize=2)
def derive_keys(bound: Bound) -> Derivation:
    """Remembered, so that the `logic` level and the plan share one derivation."""
    return _derive_script(Derivation(bound))


def _derive_script(derivation: Derivation) -> Derivation:
    for statement in derivation.bound.statements:
        for scope in statement.scopes:
            _derive(derivation, scope)
        _follow_writes(derivation, statement)
    return derivation


def _derive(derivation: Derivation, scope: Scope) -> None:
    """Subqueries come first, because a condition or a lateral join may draw on their shapes."""
    if scope in derivation.shapes or scope in derivation.blocks:
        return
    for node in scope.nodes:
        if isinstance(node, exp.Query) and (inner := derivation.bound.scope_of(node)) and inner is not scope:
            _derive(derivation, inner)
    block, name = Block(derivation.bound, scope, derivation.shapes), _name(scope)
    if isinstance(scope.node, exp.Values):
        derivation.shapes[scope] = values_shape(scope.node.expressions, len(scope.outputs), name)
    elif scope.branches:
        derivation.shapes[scope] = _set_shape(block, name)
    else:
        derivation.blocks[scope] = block
        for relation in scope.relations:
            join(block, relation, _shape_of(derivation, relation))
        filter_rows(block)
        if isinstance(scope.node, exp.Select):
            derivation.shapes[scope] = select_shape(block, name)


def _set_shape(block: Block, name: str) -> RelationShape:
    if not any(relation.recursive for branch in block.scope.branches for relation in branch.relations):
        return set_shape(block, name)
    shape = fresh_shape(len(block.scope.outputs), name, opaque=True)
    if block.scope.node.args.get("distinct"):
        shape.dependencies.add(sum(value.attribute for value in shape.values), shape.row)
    return shape


def _shape_of(derivation: Derivation, relation: Relation) -> RelationShape:
    if table := relation.table:
        shape = derivation.contents.get(table.qualified_name) or _view_shape(derivation, table) or table_shape(table)
    elif relation.scope in derivation.shapes and not relation.recursive:
        shape = derivation.shapes[relation.scope]
        if isinstance(relation.node, exp.Table):  # a subquery is used once, and nests only so deep
            shape = derivation.shapes[relation.scope] = compacted(shape, label(relation))
    else:
        return function_shape(relation)
    if len(shape.values) != len(relation.fields) or relation.node.args.get("pivots"):
        return fresh_shape(len(relation.fields), label(relation), opaque=True)
    return shape


def _view_shape(derivation: Derivation, table: Table) -> RelationShape | None:
    name, views = table.qualified_name, derivation.views
    if table.query and not table.keys and name not in views:
        views[name] = None
        if (bound := bound_view(table, derivation.bound.catalog)) and (root := bound.statements[0].root):
            shape = _derive_script(Derivation(bound, views=views)).shapes.get(root)
            views[name] = shape and compacted(shape, table.name)
    return views.get(name)


def _follow_writes(derivation: Derivation, statement: BoundStatement) -> None:
    """A table that the script creates and fills with one query has that query's keys, until it is changed."""
    contents = derivation.contents
    for write in statement.writes:
        if write.target.table is None or write.kind == "delete":
            continue
        table = write.target.table
        name, shape = table.qualified_name, derivation.shapes.get(write.source) if write.source else None
        is_empty = write.kind == "create" or (name in contents and (contents[name] is None or write.overwrite))
        is_whole = write.kind == "create" or write.columns == table.columns
        contents.pop(name, None)
        if is_empty and not table.keys and write.source is None:
            contents[name] = None
        elif is_empty and not table.keys and is_whole and shape:
            contents[name] = compacted(shape, table.name)


def _name(scope: Scope) -> str:
    holder = scope.node.parent
    while isinstance(holder, (exp.SetOperation, exp.Subquery)) and not holder.alias:
        holder = holder.parent
    return holder.alias if holder and holder.alias else "the subquery"
