"""Bind an INSERT: which value feeds which column, and what happens on a conflict."""

from collections.abc import Sequence

from sqlglot import exp

from counterfoil.sql.binding.binder import Binder, VisibleNames
from counterfoil.sql.binding.expressions import bind_expression
from counterfoil.sql.binding.model import Field, Reference, Relation, Scope, SetColumn, Write
from counterfoil.sql.binding.relations import rename_fields
from counterfoil.sql.binding.targets import bind_assignments, bind_target, bind_value, target_column
from counterfoil.sql.tables import Column

_SKIP_GENERATED = ("sqlite", "duckdb", "tsql", "clickhouse", "starrocks")


def bind_insert(binder: Binder, node: exp.Insert, view: VisibleNames) -> None:
    if node.this is None:
        binder.give_up(node, "the INSERT names no table")
        return
    listed = isinstance(node.this, exp.Schema)
    table = node.this.this if listed else node.this
    names: list[exp.Expr] = node.this.expressions if listed else table.args["alias"].columns if table.alias else []
    query = node.expression or node.args.get("source")
    source = binder.bind_query(binder, query, view.ctes, view.outer) if query else None
    target = bind_target(binder, table)
    view.relations.append(target)
    write = Write("insert", node, target, view.scope, source, overwrite=bool(node.args.get("overwrite")))
    binder.statement.writes.append(write)

    static, dynamic = _partition_values(binder, table.args.get("partition") or node.args.get("partition"), write, view)
    if node.args.get("by_name") and source:
        names = [exp.to_identifier(output.name, quoted=True) for output in source.outputs]
    if source is None or (not names and not source.outputs and not source.open):
        write.columns = ()
    else:
        write.columns = _columns(binder, names, target, [each.column for each in static], dynamic)
        write.columns = _reached(binder, write.columns, names, source)
    write.assignments = (*static, *(_aligned(write, source.outputs, names) if source and not source.open else ()))
    if condition := node.args.get("where"):
        bind_expression(binder, condition, view)
    if conflict := node.args.get("conflict"):
        _bind_conflict(binder, conflict, write, view)


def bind_merge_insert(binder: Binder, when: exp.When, target: Relation, view: VisibleNames) -> None:
    action = when.args["then"]
    write = Write("insert", when, target, view.scope)
    binder.statement.writes.append(write)
    names: list[exp.Expr] = []
    if isinstance(action.expression, exp.Tuple | exp.Paren):
        names = _items(action.this) if action.this else []
        values = [bind_value(binder, value, view) for value in _items(action.expression)]
    elif not (values := _implied_values(action, target, view.scope)):
        return
    write.source = Scope(action.expression or action, view.scope, outputs=values)
    write.columns = _reached(binder, _columns(binder, names, target, (), ()), names, write.source)
    write.assignments = _aligned(write, values, names)
    if condition := action.args.get("where"):
        bind_expression(binder, condition, view)


def inserts_source_row(action: exp.Expr) -> bool:
    """Whether a MERGE's action is BigQuery's INSERT ROW."""
    return isinstance(action.this, exp.Var) and action.name.upper() == "ROW"


def namesakes(target: Relation, merge: Scope) -> list[Field]:
    """For each column of a MERGE's target, the source's column of that name. Empty unless the source has them all."""
    source = merge.relations[-1]
    if not all(key in source.by_name for key in target.by_name):
        return []
    return [_passed_on(source, source.by_name[key][0], merge) for key in target.by_name]


def _implied_values(action: exp.Expr, target: Relation, merge: Scope) -> list[Field]:
    """What INSERT ROW or INSERT * writes. Empty where that is not known, and for DEFAULT VALUES."""
    source = merge.relations[-1]
    if inserts_source_row(action) and not source.open:
        return [_passed_on(source, field, merge) for field in source.fields]
    is_stored = not any(field.column and (field.column.generated or field.column.identity) for field in target.fields)
    return namesakes(target, merge) if isinstance(action.this, exp.Star) and is_stored else []


def _passed_on(relation: Relation, field: Field, scope: Scope) -> Field:
    return Field(field.name, field.type, source=Reference(relation, field, scope))


def _items(row: exp.Expr) -> list[exp.Expr]:
    return [row.this] if isinstance(row, exp.Paren) else row.expressions


def _partition_values(
    binder: Binder, clause: exp.Expr | None, write: Write, view: VisibleNames
) -> tuple[list[SetColumn], list[Column]]:
    """The partition columns that have a constant, and those that the query fills."""
    static, dynamic = [], []
    # Elsewhere the clause names partitions, not columns.
    for item in clause.expressions if clause and binder.dialect in ("hive", "spark") else ():
        name = item.this if isinstance(item, exp.EQ) else item
        column = target_column(binder, name, write.target)
        if column and not column.partition:
            partitions = (field.name for field in write.target.fields if field.column and field.column.partition)
            message = f'"{column.name}" is not a partition column of {write.target.name}'
            binder.refuse("not_a_partition", name, message, next(partitions, None))
        if column and name is item:
            dynamic.append(column)
        elif column:
            static.append(SetColumn(column, bind_value(binder, item.expression, view.at("other", [])), name))
    return static, dynamic


def _columns(
    binder: Binder, names: Sequence[exp.Expr], target: Relation, static: Sequence[Column], dynamic: Sequence[Column]
) -> tuple[Column, ...] | None:
    if names:
        if any(name.is_star or name.args.get("table") for name in names) and binder.dialect in (
            "clickhouse",
            "postgres",
        ):
            return None
        found = [target_column(binder, name, target) for name in names]
        columns = [column for column in found if column]
        if binder.dialect == "hive":
            columns += [column for column in dynamic if column not in columns]
        return tuple(columns) if all(found) else None
    if target.table is None or target.open:
        return None
    columns = [column for column in target.table.columns if column not in static]
    if binder.dialect in _SKIP_GENERATED:
        columns = [c for c in columns if not c.generated and not (c.identity and binder.dialect == "tsql")]
    if binder.dialect == "hive":  # A Spark table's definition has them last already, unless it is Delta or Iceberg.
        columns.sort(key=lambda column: column.partition)
    return tuple(columns)


def _reached(
    binder: Binder, columns: tuple[Column, ...] | None, names: Sequence[exp.Expr], source: Scope
) -> tuple[Column, ...] | None:
    """Without a column list, PostgreSQL fills the first columns and leaves the rest to their defaults."""
    stops_short = binder.dialect in ("postgres", "redshift") and not names and not source.open
    return columns[: len(source.outputs)] if columns and stops_short else columns


def _aligned(write: Write, values: Sequence[Field], names: Sequence[exp.Expr]) -> tuple[SetColumn, ...]:
    if write.columns is None or len(values) != len(write.columns):
        return ()
    return tuple(
        SetColumn(column, value, value.expression or (names[at] if at < len(names) else write.node))
        for at, (column, value) in enumerate(zip(write.columns, values, strict=True))
    )


def _bind_conflict(binder: Binder, conflict: exp.OnConflict, insert: Write, view: VisibleNames) -> None:
    target = insert.target
    for part in (*(conflict.args.get("conflict_keys") or ()), conflict.args.get("index_predicate")):
        if part:
            bind_expression(binder, part, view)
    if not conflict.expressions:
        return
    if conflict.args.get("duplicate"):
        visible = view.at("other", [target])
        visible.outer = view.at("other", _proposed_rows(binder, insert))
    else:
        excluded = Relation("excluded", conflict, target.fields, target.table, open=target.open)
        visible = view.at("other", [target, binder.index(excluded)])
        if binder.dialect != "postgres":
            visible = view.at("other", [target])
            visible.outer = view.at("other", [excluded])
    assignments = bind_assignments(binder, conflict.expressions, [target], visible).get(target, ())
    if condition := conflict.args.get("where"):
        bind_expression(binder, condition, visible)
    binder.statement.writes.append(Write("update", conflict, target, view.scope, assignments=tuple(assignments)))


def _proposed_rows(binder: Binder, insert: Write) -> list[Relation]:
    """What ON DUPLICATE KEY UPDATE may read besides the target: the query's tables, or the alias of VALUES."""
    if insert.source is None:
        return []
    alias = insert.source.node.args.get("alias")
    if not isinstance(alias, exp.TableAlias):
        return insert.source.relations
    rows = Relation(alias.name, alias, insert.target.fields, open=insert.target.open or bool(alias.columns))
    rename_fields(binder, rows, alias)
    return [binder.index(rows)]
