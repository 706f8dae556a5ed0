"""A CREATE TABLE defines a table that can exist."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, BoundStatement, Write
from counterfoil.sql.structure.faults import NodeFault

_NEED_NAMES = ("bigquery", "oracle", "snowflake", "trino", "tsql")
_RENAME_REPEATS = ("sqlite", "duckdb")


def created_columns(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    dialect = bound.script.dialect
    for write in statement.writes:
        if write.kind != "create" or write.target.table is None:
            continue
        table, place = write.target.table, write.target.node
        if not (write.source and dialect in _RENAME_REPEATS):
            for name in _repeated(write):
                yield NodeFault(
                    "duplicate_column", place, f'{table.name} would have several columns "{name}"; rename one'
                )
        if dialect in _NEED_NAMES and not all(column.name for column in table.columns):
            yield NodeFault(
                "unnamed_column", place, f"every column of {table.name} needs a name; give each expression an alias"
            )
        source = write.source
        is_positional = dialect in ("postgres", "snowflake", "oracle", "trino", "redshift")
        if source and not source.open and is_positional and len(table.columns) > len(source.outputs):
            message = f"{table.name} names {len(table.columns)} columns, but the query has {len(source.outputs)}"
            yield NodeFault("alias_arity", place, message)


def created_keys(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    for write in statement.writes:
        schema = write.node.this
        if write.kind != "create" or not isinstance(schema, exp.Schema):
            continue
        primary = list(schema.find_all(exp.PrimaryKey, exp.PrimaryKeyColumnConstraint))
        if len(primary) > 1:
            yield NodeFault(
                "duplicate_key", primary[1], "a table has one primary key; list its columns in one PRIMARY KEY (...)"
            )
        if write.source or write.node.find(exp.LikeProperty, exp.InheritsProperty, exp.PartitionedOfProperty):
            continue
        names = {column.name.casefold() for column in write.node.find_all(exp.ColumnDef)}
        names |= {item.name.casefold() for item in schema.expressions if isinstance(item, exp.Identifier)}
        for key in schema.find_all(exp.PrimaryKey, exp.ForeignKey, exp.UniqueColumnConstraint):
            for item in key.this.expressions if isinstance(key.this, exp.Schema) else key.expressions:
                name = item.this if isinstance(item, exp.Ordered) else item
                if isinstance(name, exp.Identifier | exp.Column) and name.name.casefold() not in names:
                    yield NodeFault(
                        "unknown_column", name, f'the key names "{name.name}", which is not a column of the table'
                    )


def _repeated(write: Write) -> list[str]:
    return [fields[0].name for key, fields in write.target.by_name.items() if key and len(fields) > 1]
