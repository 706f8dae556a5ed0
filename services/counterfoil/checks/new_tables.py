"""Permanent tables that a script defines. A definition never shadows a trusted one."""

from collections.abc import Iterator
from dataclasses import replace

from sqlglot import exp
from sqlglot.errors import SqlglotError

from counterfoil.errors import CounterfoilError
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.ddl.reader import read_ddl
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.findings import Finding
from counterfoil.sql.footprint.trace import TableUse, Trace
from counterfoil.sql.kinds import ADDITIONS
from counterfoil.sql.tables import Column, Table

ADDS_KEYS = ("alter_table", "create_index")


def created_tables(bound: Bound, trace: Trace) -> tuple[Table, ...]:
    return tuple({use.name: table for use, table in _definitions(bound, trace) if table and not use.table}.values())


def redefinitions(bound: Bound, trace: Trace) -> Iterator[Finding]:
    for namespace, use in ((each.statement.namespace, use) for each in trace.statements for use in each.uses):
        if (use.action, use.origin) != ("create", "temporary") or use.name.startswith("#"):
            continue
        if hidden := namespace.find(bound.catalog, use.path[-1:]) or bound.catalog.find(use.path[-1:]):
            message = (
                f"this temporary table hides {hidden.qualified_name}, so nothing reaches that; choose another name"
            )
            yield Finding("table_redefined", "error", "structure", message, *bound.script.locate(use.node))
    for use, table in _definitions(bound, trace):
        from_query = not isinstance(use.node.parent, exp.Schema)
        if use.table and (difference := _difference(use.table, table, bound.script.dialect, from_query)):
            message = f"{use.name} already exists, and {difference}; write to the table as it is, or choose a new name"
            yield Finding("table_redefined", "error", "structure", message, *bound.script.locate(use.node))


def faults_of_rebuilds(bound: Bound, trace: Trace) -> Iterator[Finding]:
    """A dropped table cannot be used until it is made again, and making it from a query loses its keys."""
    if any(traced.kind == "control" for traced in trace.statements):
        return
    dropped: set[str] = set()
    amended = {use.name for each in trace.statements if each.kind in ADDS_KEYS for use in each.uses}
    for traced in trace.statements:
        if traced.kind in ("drop_table", "drop_view"):
            dropped.update(use.name for use in traced.uses if use.origin != "temporary")
            continue
        for use in (use for use in traced.uses if use.name in dropped and use.origin != "temporary"):
            place = bound.script.locate(use.node)
            if use.action != "create":
                yield Finding("unknown_table", "error", "structure", f"{use.name} was dropped above", *place)
            elif use.table and use.table.keys and not traced.only_defines and use.name not in amended:
                key = ", ".join(use.table.keys[0])
                message = f"rebuilt from a query, {use.name} loses its key ({key}); use TRUNCATE and INSERT to keep it"
                yield Finding("key_dropped", "risk", "structure", message, *place, concerns=f"{use.name} ({key})")
        dropped -= {use.name for use in traced.uses if use.action == "create"}


def _definitions(bound: Bound, trace: Trace) -> Iterator[tuple[TableUse, Table | None]]:
    made = [(traced, use) for traced in trace.statements for use in traced.uses if use.action == "create"]
    for traced, use in made:
        if use.origin == "temporary":
            continue
        # A later COMMENT ON or CREATE UNIQUE INDEX is part of the definition.
        additions = [
            other.statement.text
            for other in trace.statements
            if other.kind in ADDITIONS and any(part.name == use.name for part in other.uses)
        ]
        tree = traced.statement.tree
        if isinstance(tree.this, exp.Schema) and not tree.expression and not tree.find(exp.LikeProperty):
            yield use, _read(";\n".join((traced.statement.text, *additions)), bound.script.dialect)
        else:
            writes = (write for each in bound.statements if each.statement is traced.statement for write in each.writes)
            yield use, next((write.target.table for write in writes if write.kind == "create"), None)


def _read(text: str, dialect: Dialect) -> Table | None:
    try:
        return next(iter(read_ddl(text, dialect).tables), None)
    except CounterfoilError:
        return None


def _difference(trusted: Table, written: Table | None, dialect: Dialect, from_query: bool) -> str | None:
    if written is None:
        return "this definition cannot be compared with it"
    if trusted.kind != written.kind:
        return f"is a {trusted.kind}"
    if len(trusted.columns) != len(written.columns):
        names = {column.name.casefold() for column in written.columns}
        left_out = [column.name for column in trusted.columns if column.name.casefold() not in names]
        detail = f", without {', '.join(left_out[:5])}" if left_out else ""
        return f"has {len(trusted.columns)} columns where this has {len(written.columns)}{detail}"
    for theirs, ours in zip(trusted.columns, written.columns, strict=True):
        # A query gives its columns only names, so the rest of their definition cannot differ.
        ours = replace(theirs, name=ours.name) if from_query else ours
        if _essence(theirs, dialect) != _essence(ours, dialect):
            return f"has {_spelled(theirs)} where this has {_spelled(ours)}"
    if written.primary_key and _keys(trusted) != _keys(written):
        return (
            f"has the primary key ({', '.join(trusted.primary_key)}) where this has ({', '.join(written.primary_key)})"
        )
    return None


def _essence(column: Column, dialect: Dialect) -> tuple[object, ...]:
    try:
        type_ = exp.DataType.build(column.type, dialect=dialect, udt=True).sql(dialect)
    except SqlglotError:
        type_ = column.type
    # Elsewhere, partitioning is storage, and changes nothing that SQL says.
    partition = column.partition and dialect in ("hive", "spark")
    return column.name.casefold(), type_.casefold(), column.nullable, partition, column.generated


def _spelled(column: Column) -> str:
    flags = {" NOT NULL": not column.nullable, " as a partition": column.partition, " generated": column.generated}
    return f'"{column.name}" {column.type}'.strip() + "".join(flag for flag, holds in flags.items() if holds)


def _keys(table: Table) -> list[str]:
    return [name.casefold() for name in table.primary_key]
