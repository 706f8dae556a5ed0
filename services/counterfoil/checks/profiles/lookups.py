"""Two questions that a person asks of today's rows, for which a profile is too old or too short."""

from collections.abc import Sequence

from counterfoil.checks.profiles import statements
from counterfoil.checks.profiles.fields import Field, declared_field
from counterfoil.checks.profiles.measure import Limits, Read
from counterfoil.checks.profiles.model import Category
from counterfoil.checks.profiles.statements import Relation
from counterfoil.errors import Invalid, NotFound
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.tables import Table

MOST_VALUES = 100
VALUES_SECONDS = 5
KEY_SECONDS = 3_600
"""The source's own `query_seconds` is the real limit."""


def frequent_values(
    table: Table, dialect: Dialect, read: Read, column: str, containing: str = ""
) -> tuple[list[Category], bool]:
    """The commonest values that contain a text, and whether they are all. A slow table gives its first rows' only."""
    whole, field = Relation(table, dialect), _field(table, dialect, column)
    try:
        rows = read(statements.frequent_values(whole, field, containing, MOST_VALUES + 1), VALUES_SECONDS).rows
        is_complete = len(rows) <= MOST_VALUES
    except Invalid as error:
        if error.code != "query_timeout":
            raise
        first = whole.first(Limits.rows)
        rows = read(statements.frequent_values(first, field, containing, MOST_VALUES), VALUES_SECONDS).rows
        is_complete = False
    return [Category(value, count) for value, count in rows[:MOST_VALUES]], is_complete


def is_key(table: Table, dialect: Dialect, read: Read, columns: Sequence[str]) -> bool:
    key = [_field(table, dialect, name) for name in columns]
    return not read(statements.key_breaches(Relation(table, dialect), key), KEY_SECONDS).rows


def _field(table: Table, dialect: Dialect, name: str) -> Field:
    for column in table.columns:
        if column.name == name:
            return declared_field(column, dialect)
    raise NotFound("unknown_column", f'{table.qualified_name} no longer has the column "{name}"')
