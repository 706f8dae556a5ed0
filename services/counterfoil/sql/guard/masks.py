"""A table as a protected reader sees it: a subquery in which the hidden values and rows do not exist."""

import re
from collections.abc import Collection, Mapping

from counterfoil.errors import Invalid
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.render import quote_name
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.guard.filters import condition
from counterfoil.sql.guard.text import DIALECTS
from counterfoil.sql.protection import Mask, Protection
from counterfoil.sql.tables import Column, Table

CLICKHOUSE_KEY = "{counterfoil_key:String}"
# The key is never in the text, which errors and column names quote. The reader puts it where these look for it.
_HASHES: dict[Dialect, str] = {
    "sqlite": "counterfoil_hash(CAST({} AS BLOB))",
    "duckdb": "sha256(sha256(CAST({} AS VARCHAR)) || getvariable('counterfoil_key'))",
    "postgres": "encode(sha256(sha256(convert_to(CAST({} AS text), 'UTF8'))"
    " || convert_to(current_setting('counterfoil.key'), 'UTF8')), 'hex')",
    "mysql": "SHA2(CONCAT(SHA2({}, 256), @counterfoil_key), 256)",
    "clickhouse": "lower(hex(SHA256(concat(SHA256(toString({})), {{counterfoil_key:String}}))))",
}
FENCES: dict[Dialect, str] = {
    "sqlite": "LIMIT -1 OFFSET 0",
    "duckdb": "LIMIT 4000000000000000000",
    "postgres": "OFFSET 0",
    "mysql": "LIMIT 9223372036854775807",
    "clickhouse": "LIMIT 9223372036854775807",
}
"""No planner moves a condition below a limit. Below the filter, one that fails on a hidden row would reveal it."""


def protected_select(
    table: Table, protection: Protection, source: str, catalog: Catalog, left_out: Collection[str] = ()
) -> str:
    """`source` is what follows FROM. Raises `Invalid` if the protection does not fit the table."""
    if protection.lost:
        cause = f"your grant protects {protection.lost}, which is gone, and {table.qualified_name} may be its new name"
        raise Invalid("invalid_protection", cause)
    _require_columns(table, protection)
    masks, dialect = _with_derived(protection.masks, table, catalog.dialect), catalog.dialect
    shown = [column for column in table.columns if column.name not in left_out]
    columns = ", ".join(_column(column, masks.get(column.name.lower()), dialect) for column in shown)
    select = f"SELECT {columns} FROM {source}"
    admits = " OR ".join(condition(each, table, catalog) for each in protection.filters)
    if dialect == "clickhouse" and admits:  # In one SELECT, the filter would take a mask's alias for the column.
        names = ", ".join(quote_name(column.name, dialect) for column in table.columns)
        return f"SELECT {columns} FROM (SELECT {names} FROM {source} WHERE {admits} {FENCES[dialect]})"
    return f"{select} WHERE {admits} {FENCES[dialect]}" if admits else select


def require_fit(table: Table, protection: Protection, catalog: Catalog) -> None:
    """In a dialect that has no queries, a protection only bars publishing, and its filters are never read."""
    _require_columns(table, protection)
    for each in protection.filters if catalog.dialect in DIALECTS else ():
        condition(each, table, catalog)


def _require_columns(table: Table, protection: Protection) -> None:
    if missing := sorted(protection.masks.keys() - {column.name.lower() for column in table.columns}):
        raise Invalid("invalid_protection", f'{table.qualified_name} has no column "{missing[0]}" to mask')


def _with_derived(masks: Mapping[str, Mask], table: Table, dialect: Dialect) -> Mapping[str, Mask]:
    """A generated column would give away the masked one that it is computed from. So would a default, on ClickHouse."""
    derived: dict[str, Mask] = {
        column.name.lower(): "redact"
        for column in table.columns
        if (column.generated or (column.default and dialect == "clickhouse"))
        and column.name.lower() not in masks
        and any(_uses(column, name) for name in masks)
    }
    return _with_derived({**masks, **derived}, table, dialect) if derived else masks


def _uses(column: Column, name: str) -> bool:
    source = column.expression if column.generated else column.default
    return not source or bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", source.lower()))


def _column(column: Column, mask: Mask | None, dialect: Dialect) -> str:
    name = quote_name(column.name, dialect)
    if mask is None:
        return name
    # This NULL has the column's type, so that whatever could be written of the column still can.
    return f"{_HASHES[dialect].format(name) if mask == 'hash' else f'CASE WHEN 1 = 0 THEN {name} END'} AS {name}"
