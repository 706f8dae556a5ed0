"""An INSERT supplies the columns that its target needs."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, BoundStatement, Write
from counterfoil.sql.structure.faults import NodeFault
from counterfoil.sql.tables import Column

_FILL_NOT_NULL = ("clickhouse",)
"""These give an unwritten column its type's zero instead of NULL."""


def insert_arity(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    for write in statement.writes:
        if write.kind != "insert" or write.columns is None or write.source is None or write.source.open:
            continue
        given, wanted = len(write.source.outputs), len(write.columns)
        if given == wanted:
            continue
        message = f"the INSERT gives {given} values for {wanted} columns of {write.target.name}"
        if given < wanted:
            message += f"; nothing is left for {_listed(write.columns[given:])}"
        yield NodeFault("insert_arity", write.target.node, message)


def unwritten_columns(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    for write in statement.writes:
        table = write.target.table
        if write.kind != "insert" or write.columns is None or table is None:
            continue
        written = {column.name for column in write.columns} | {each.column.name for each in write.assignments}
        missing = [
            column
            for column in table.columns
            if column.name not in written and column.default is None and not column.identity and not column.generated
        ]
        if not missing:
            continue
        required = [column for column in missing if not column.nullable]
        if required and _must_fail(bound, write):
            message = f"the INSERT leaves out {_listed(required)}, which {table.name} requires: NOT NULL, no default"
            yield NodeFault("unwritten_columns", write.target.node, message)
        else:
            message = f"the INSERT leaves out {_listed(missing)} of {table.name}; write each, as NULL if that is meant"
            if required:
                message = (
                    f"the INSERT leaves out {_listed(missing)} of {table.name}; {_listed(required)} cannot be NULL"
                )
            concerns = f"{table.qualified_name} without {', '.join(column.name for column in missing)}"
            yield NodeFault("unwritten_columns", write.target.node, message, severity="risk", concerns=concerns)


def _must_fail(bound: Bound, write: Write) -> bool:
    forgiving = write.node.args.get("ignore") or write.node.args.get("alternative")
    # A query may find no rows, and then nothing fails.
    has_rows = write.source is None or isinstance(write.source.node, exp.Values)
    return has_rows and not forgiving and bound.script.dialect not in _FILL_NOT_NULL


def _listed(columns: Sequence[Column]) -> str:
    names = ", ".join(column.name for column in columns[:12])
    return names if len(columns) <= 12 else f"{names} and {len(columns) - 12} more"
