"""Follow the tables that a script creates, alters and drops, so that its later statements can use them."""

from sqlglot import exp

from counterfoil.sql.binding.binder import Binder
from counterfoil.sql.binding.model import Assignment, Field, Scope, Write
from counterfoil.sql.binding.relations import relation_of, table_path
from counterfoil.sql.binding.targets import bind_target
from counterfoil.sql.binding.types import spelled_type
from counterfoil.sql.tables import Column, Table


def bind_create(binder: Binder, node: exp.Create) -> Table | None:
    """Returns the table, unless a trusted one of that name stays in force."""
    name = node.this.this if isinstance(node.this, exp.Schema) else node.this
    source = (
        binder.bind_query(binder, node.expression, {}, None)
        if isinstance(node.expression, exp.Query | exp.Values)
        else None
    )
    binder.statement.root = source
    columns = _declared_columns(binder, node)
    if source and not source.open:
        named = [column.name for column in columns]
        if binder.dialect == "mysql":
            columns += [_column_of(binder, output) for output in source.outputs if output.name not in named]
        else:
            columns = [*columns, *(_column_of(binder, output) for output in source.outputs[len(columns) :])]
    elif source:
        columns = []
    return _define(binder, node, name, columns, source)


def bind_select_into(binder: Binder, node: exp.Expr, name: exp.Table, source: Scope) -> Table | None:
    columns = [] if source.open else [_column_of(binder, output) for output in source.outputs]
    return _define(binder, node, name, columns, source)


def _define(
    binder: Binder, node: exp.Expr, name: exp.Table, columns: list[Column], source: Scope | None
) -> Table | None:
    *namespace, own = table_path(binder, name)
    table = Table(own, tuple(columns), tuple(namespace), "view" if node.args.get("kind") == "VIEW" else "table")
    write = Write("create", node, binder.index(relation_of(binder, table, name, own)), source=source)
    if source and len(source.outputs) == len(columns):
        write.columns = table.columns
        pairs = zip(columns, source.outputs, strict=True)
        write.assignments = tuple(Assignment(column, value, value.expression or node) for column, value in pairs)
    binder.statement.writes.append(write)
    temporary = own.startswith("#") or node.find(exp.TemporaryProperty) or node.args.get("temporary")
    return table if temporary or not binder.bound.catalog.find([*namespace, own]) else None


def _declared_columns(binder: Binder, node: exp.Create) -> list[Column]:
    columns: list[Column] = []
    for item in node.this.expressions if isinstance(node.this, exp.Schema) else ():
        if isinstance(item, exp.ColumnDef):
            kind = item.args.get("kind")
            columns.append(Column(binder.traits.spell(item.this), kind.sql(binder.dialect) if kind else ""))
        elif isinstance(item, exp.Identifier):
            columns.append(Column(binder.traits.spell(item), ""))
    for like in node.find_all(exp.LikeProperty):
        original = bind_target(binder, like.this).table
        columns += original.columns if original else ()
    return columns


def _column_of(binder: Binder, output: Field) -> Column:
    origin = output
    while origin.source:
        origin = origin.source.field
    return Column(output.name, origin.column.type if origin.column else spelled_type(output.type, binder.dialect))
