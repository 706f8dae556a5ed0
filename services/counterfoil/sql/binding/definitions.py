"""Follow the tables that a script creates and alters, so that its later statements can use them."""

import re
from dataclasses import replace

from sqlglot import exp

from counterfoil.sql.binding.binder import Binder
from counterfoil.sql.binding.model import Scope, SetColumn, Write
from counterfoil.sql.binding.relations import find_table, relation_of, table_path
from counterfoil.sql.binding.stored_types import stored_type
from counterfoil.sql.binding.targets import bind_target
from counterfoil.sql.ddl.reader import read_definitions
from counterfoil.sql.kinds import DEFINITIONS, SESSION_KINDS, kind_of
from counterfoil.sql.schema.following import follow, is_followed
from counterfoil.sql.schema.model import Unalterable
from counterfoil.sql.tables import Column, Table


def bind_create(binder: Binder, node: exp.Create) -> Table | None:
    """Returns the table, unless a trusted one of that name stays in force."""
    name = node.this.this if isinstance(node.this, exp.Schema) else node.this
    columns = _listed_columns(binder, node)
    if not isinstance(node.expression, exp.Query | exp.Values):
        return _define(binder, node, name, _declared(binder, node, columns), None)
    source = binder.statement.root = binder.bind_query(binder, node.expression, {}, None)
    derived = _columns_of(binder, source)
    if binder.dialect == "mysql":
        listed = {column.name.casefold() for column in columns}
        columns += [column for column in derived if column.name.casefold() not in listed]
    else:
        columns += derived[len(columns) :]
    return _define(binder, node, name, Table("", () if source.open else tuple(columns)), source)


def bind_select_into(binder: Binder, node: exp.Expr, source: Scope) -> Table | None:
    return _define(binder, node, node.this, Table("", tuple(_columns_of(binder, source))), source)


def bind_alter(binder: Binder, node: exp.Alter) -> Table | None:
    """After a change that is not followed, the table's columns are unknown rather than wrong."""
    table = find_table(binder, node.this) if isinstance(node.this, exp.Table) else None
    if not (table and table.columns and is_followed(node)):
        binder.give_up(node, "what this ALTER changes is not checked")
        return table and Table(table.name, (), table.namespace, table.kind)
    try:
        return follow(table, binder.statement.statement.text, node, binder.dialect).after
    except Unalterable:
        return None  # The rules for definitions report it, unless the change has already been made.


def bind_refresh(binder: Binder, node: exp.Expr) -> None:
    table = bind_target(binder, node.this).table
    if table and table.kind != "view":
        binder.refuse("not_a_view", node.this, f"{table.name} is a table; only a materialized view can be refreshed")


def _define(binder: Binder, node: exp.Expr, name: exp.Table, shape: Table, source: Scope | None) -> Table | None:
    path, session = table_path(binder, name), binder.statement.statement.namespace
    temporary = path[-1].startswith("#") or node.find(exp.TemporaryProperty) or node.args.get("temporary")
    trusted = None if temporary else session.guess(binder.bound.catalog, path)
    *namespace, own = path if temporary or trusted else session.paths(path, binder.dialect)[0]
    table = replace(
        shape, name=own, namespace=tuple(namespace), kind="view" if node.text("kind") == "VIEW" else "table"
    )
    write = Write("create", node, binder.index(relation_of(binder, table, name, own)), source=source)
    if source and len(source.outputs) == len(table.columns):
        write.columns = table.columns
        pairs = zip(table.columns, source.outputs, strict=True)
        write.assignments = tuple(SetColumn(column, value, value.expression or node) for column, value in pairs)
    binder.statement.writes.append(write)
    standing = None if temporary else binder.bound.catalog.find([*namespace, own])
    if standing is None:
        return table
    names = [[column.name.casefold() for column in each.columns] for each in (standing, table)]
    return replace(table, namespace=standing.namespace) if names[0] != names[1] and _redefines(binder, node) else None


def _redefines(binder: Binder, node: exp.Expr) -> bool:
    """Whether a CREATE replaces the table. Beside statements that write rows, a plain one would only fail."""
    trees = [statement.tree for statement in binder.bound.script.statements]
    only_defines = all(kind_of(tree) in DEFINITIONS | SESSION_KINDS for tree in trees)
    return only_defines or bool(node.args.get("replace")) or any(isinstance(tree, exp.Drop) for tree in trees)


def _listed_columns(binder: Binder, node: exp.Create) -> list[Column]:
    columns = []
    for item in node.this.expressions if isinstance(node.this, exp.Schema) else ():
        if isinstance(item, exp.ColumnDef | exp.Identifier):
            name, kind = item if isinstance(item, exp.Identifier) else item.this, item.args.get("kind")
            columns.append(Column(binder.traits.spell(name), kind.sql(binder.dialect) if kind else ""))
    return columns


def _declared(binder: Binder, node: exp.Create, listed: list[Column]) -> Table:
    """The columns and keys of a table that no query defines."""
    if like := node.find(exp.LikeProperty, exp.Clone):
        original = bind_target(binder, like.this).table
        return Table("", (*original.columns, *listed) if original else ())
    if len({column.name for column in listed}) < len(listed):
        return Table("", tuple(listed))  # A rule reports the repeated name.
    # The reader of dumps knows defaults, keys and partitions, but drops temporary tables.
    text = re.sub(
        r"(?is)^(DECLARE\s.*?\bTABLE\b|.*?\bTABLE\s+#*)", _plain_start, binder.statement.statement.text, count=1
    )
    return next(iter(read_definitions(text, binder.dialect).tables), Table("", ()))


def _plain_start(start: re.Match[str]) -> str:
    return "CREATE TABLE variable" if start[0].upper().startswith("DECLARE") else "CREATE TABLE "


def _columns_of(binder: Binder, source: Scope) -> list[Column]:
    return [] if source.open else [Column(output.name, stored_type(binder.bound, output)) for output in source.outputs]
