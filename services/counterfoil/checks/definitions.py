"""What a script's DDL does to lasting tables. A definition never replaces a trusted one unnoticed."""

from collections.abc import Iterator
from dataclasses import replace

from sqlglot import exp

from counterfoil.sql.binding.model import Bound
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.findings import Finding
from counterfoil.sql.footprint.trace import Trace
from counterfoil.sql.schema.comparing import matters_to_sql
from counterfoil.sql.schema.definitions import Definition, definitions_of
from counterfoil.sql.schema.model import DESTROYS_DATA, Loss, TableChange, combined
from counterfoil.sql.schema.sameness import same_type
from counterfoil.sql.tables import Column, Table

ADDS_KEYS = ("alter_table", "create_index")


def proposed_changes(bound: Bound, trace: Trace, may_alter: bool) -> tuple[TableChange, ...]:
    """The tables that it adds, and the changes to known ones that SQL would notice."""
    made = (
        each.change for each in definitions_of(bound, trace) if each.change and _takes_effect(each, trace, may_alter)
    )
    return tuple(change for change in combined(made) if matters_to_sql(change, bound.script.dialect))


def faults_of_definitions(bound: Bound, trace: Trace, may_alter: bool) -> Iterator[Finding]:
    """Unless it `may_alter` tables, a script's CREATE must restate a table that exists."""
    yield from _hidden_tables(bound, trace)
    so_far: dict[str, TableChange] = {}
    for definition in definitions_of(bound, trace):
        change, use = definition.change, next((use for use in definition.traced.uses if use.action != "read"), None)
        place = bound.script.locate(use.node if use else definition.tree)
        if fault := definition.fault:
            yield Finding(fault.code, "error", "structure", fault.message, *place)
        elif change and _takes_effect(definition, trace, may_alter):
            earlier = so_far.get(change.name)
            whole = so_far[change.name] = earlier.then(change) if earlier else change
            for loss in whole.losses[len(earlier.losses) if earlier else 0 :]:
                message = f"{loss.message}, and that cannot be undone{_rename_hint(definition, loss)}"
                yield Finding(DESTROYS_DATA, "risk", "structure", message, *place, concerns=loss.message)
            if whole.before and not definition.is_rebuild:
                yield from _unfilled_columns(change, place)
        elif use and use.table and use.action == "create":
            written, from_query = change.after if change else None, not isinstance(use.node.parent, exp.Schema)
            if difference := _difference(use.table, written, bound.script.dialect, from_query):
                advice = "write to the table as it is, or choose a new name"
                advice += ". To change it, save its CREATE or an ALTER TABLE alone" * may_alter
                message = f"{use.name} already exists, and {difference}; {advice}"
                yield Finding("table_redefined", "error", "structure", message, *place)


def _takes_effect(definition: Definition, trace: Trace, may_alter: bool) -> bool:
    """Beside statements that write rows, the CREATE of a table that exists changes it only by rebuilding it."""
    if definition.kind not in ("create_table", "create_view") or not (definition.change and definition.change.before):
        return True
    return (may_alter or definition.kind == "create_view") and (trace.kind == "ddl" or definition.is_rebuild)


def _rename_hint(definition: Definition, loss: Loss) -> str:
    if not (definition.written and definition.change and definition.change.added and loss.kind == "dropped"):
        return ""
    return f'. If it is renamed, write "-- renamed from {loss.column}" after the new column'


def _unfilled_columns(change: TableChange, place: tuple[int, int]) -> Iterator[Finding]:
    for column in change.after.columns if change.after else ():
        if column.name in change.added and not (
            column.nullable or column.default or column.identity or column.generated
        ):
            cause = f"the rows that {change.name} holds have no value for {column.name}, which is NOT NULL"
            message = f"{cause}; give it a default, or allow NULL until it is filled"
            concerns = f"{change.name}.{column.name}"
            yield Finding("unfilled_column", "risk", "structure", message, *place, concerns=concerns)


def _hidden_tables(bound: Bound, trace: Trace) -> Iterator[Finding]:
    for namespace, use in ((each.statement.namespace, use) for each in trace.statements for use in each.uses):
        if (use.action, use.origin) != ("create", "temporary") or use.name.startswith("#"):
            continue
        if hidden := namespace.find(bound.catalog, use.path[-1:]) or bound.catalog.find(use.path[-1:]):
            message = (
                f"this temporary table hides {hidden.qualified_name}, so nothing reaches that; choose another name"
            )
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


def _difference(trusted: Table, written: Table | None, dialect: Dialect, from_query: bool) -> str | None:
    if written is None:
        return "this definition cannot be compared with it"
    if len(trusted.columns) != len(written.columns):
        names = {column.name.casefold() for column in written.columns}
        left_out = [column.name for column in trusted.columns if column.name.casefold() not in names]
        detail = f", without {', '.join(left_out[:5])}" if left_out else ""
        return f"has {len(trusted.columns)} columns where this has {len(written.columns)}{detail}"
    for theirs, ours in zip(trusted.columns, written.columns, strict=True):
        # A query gives its columns only names, so the rest of their definition cannot differ.
        ours = replace(theirs, name=ours.name) if from_query else ours
        if _essence(theirs, dialect) != _essence(ours, dialect) or not same_type(theirs.type, ours.type, dialect):
            return f"has {_spelled(theirs)} where this has {_spelled(ours)}"
    if written.primary_key and _keys(trusted) != _keys(written):
        return (
            f"has the primary key ({', '.join(trusted.primary_key)}) where this has ({', '.join(written.primary_key)})"
        )
    return None


def _essence(column: Column, dialect: Dialect) -> tuple[object, ...]:
    # Elsewhere, partitioning is storage, and changes nothing that SQL says.
    partition = column.partition and dialect in ("hive", "spark")
    return column.name.casefold(), column.nullable, partition, column.generated


def _spelled(column: Column) -> str:
    flags = {" NOT NULL": not column.nullable, " as a partition": column.partition, " generated": column.generated}
    return f'"{column.name}" {column.type}'.strip() + "".join(flag for flag, holds in flags.items() if holds)


def _keys(table: Table) -> list[str]:
    return [name.casefold() for name in table.primary_key]
