"""A table as a protected reader sees it: a subquery in which the hidden values and rows do not exist."""

import re
from collections.abc import Mapping

from sqlglot import exp

from counterfoil.errors import Invalid
from counterfoil.sql.ddl.render import quote_name
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.guard.query import read_query
from counterfoil.sql.guard.text import spelled
from counterfoil.sql.protection import Mask, Protection
from counterfoil.sql.tables import Column, Table
from counterfoil.sql.tokens import Misread

# The key is never in the text, which errors and column names quote. The reader puts it where these look for it.
_HASHES: dict[Dialect, str] = {
    "sqlite": "counterfoil_hash(CAST({} AS BLOB))",
    "duckdb": "sha256(sha256(CAST({} AS VARCHAR)) || getvariable('counterfoil_key'))",
    "postgres": "encode(sha256(sha256(convert_to(CAST({} AS text), 'UTF8'))"
    " || convert_to(current_setting('counterfoil.key'), 'UTF8')), 'hex')",
    "mysql": "SHA2(CONCAT(SHA2({}, 256), @counterfoil_key), 256)",
}
FENCES: dict[Dialect, str] = {
    "sqlite": "LIMIT -1 OFFSET 0",
    "duckdb": "LIMIT 4000000000000000000",
    "postgres": "OFFSET 0",
    "mysql": "LIMIT 9223372036854775807",
}
"""No planner moves a condition below a limit. Below the filter, one that fails on a hidden row would reveal it."""


def protected_select(table: Table, protection: Protection, source: str, dialect: Dialect) -> str:
    """`source` is what follows FROM. Raises `Invalid` if the protection does not fit the table."""
    if missing := sorted(protection.masks.keys() - {column.name.lower() for column in table.columns}):
        raise Invalid("invalid_protection", f'{table.qualified_name} has no column "{missing[0]}" to mask')
    masks = _with_derived(protection.masks, table)
    columns = ", ".join(_column(column, masks.get(column.name.lower()), dialect) for column in table.columns)
    select = f"SELECT {columns} FROM {source}"
    if not protection.filters:
        return select
    return (
        f"{select} WHERE {' OR '.join(_filter(each, table, dialect) for each in protection.filters)} {FENCES[dialect]}"
    )


def _with_derived(masks: Mapping[str, Mask], table: Table) -> Mapping[str, Mask]:
    """A generated column would give away the masked one that it is computed from."""
    derived: dict[str, Mask] = {
        column.name.lower(): "redact"
        for column in table.columns
        if column.generated and column.name.lower() not in masks and any(_uses(column, name) for name in masks)
    }
    return _with_derived({**masks, **derived}, table) if derived else masks


def _uses(column: Column, name: str) -> bool:
    return not column.expression or bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", column.expression.lower()))


def _column(column: Column, mask: Mask | None, dialect: Dialect) -> str:
    name = quote_name(column.name, dialect)
    if mask is None:
        return name
    # This NULL has the column's type, so that whatever could be written of the column still can.
    return f"{_HASHES[dialect].format(name) if mask == 'hash' else f'CASE WHEN 1 = 0 THEN {name} END'} AS {name}"


def _filter(predicate: str, table: Table, dialect: Dialect) -> str:
    try:
        query = read_query(f"SELECT {predicate}", dialect)
        text = spelled(query.sql, query.tokens[1:], dialect) if query.tokens[1:] else ""
    except Misread as error:
        raise Invalid("invalid_protection", f"the row filter of {table.qualified_name}: {error.message}") from None
    clauses = {name for name, value in query.tree.args.items() if value}
    outputs = query.tree.expressions
    if clauses != {"expressions"} or len(outputs) != 1 or isinstance(outputs[0], exp.Alias | exp.Star):
        message = f"the row filter of {table.qualified_name} must be one condition, such as region = 'north'"
        raise Invalid("invalid_protection", message)
    # A name that the table lacks would be looked up in the query around it, which the reader writes.
    names = {column.name.lower() for column in table.columns}
    for column in query.tree.find_all(exp.Column):
        is_own = column.name.lower() in names and column.table.lower() in ("", table.name.lower())
        if column.parent_select is query.tree and not is_own:
            message = f'the row filter of {table.qualified_name} names "{column.name}", which is not its column'
            raise Invalid("invalid_protection", message)
    return f"({text})"
