"""An example's rows, checked against the definitions and put into a scratch database."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from difflib import get_close_matches

from counterfoil.checks.examples.cells import for_column
from counterfoil.connectors.scratch.database import Scratch
from counterfoil.connectors.scratch.protocol import Failed
from counterfoil.errors import Invalid
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.findings import Row
from counterfoil.sql.rows.domains import domain_of
from counterfoil.sql.rows.filling import Filler
from counterfoil.sql.tables import Column, Table


class Malformed(Invalid):
    def __init__(self, cause: str) -> None:
        super().__init__("malformed_example", cause)


def table_named(name: str, catalog: Catalog, used: Iterable[Table] = ()) -> Table:
    """Among namesakes in several schemas, a bare name means the one that the script uses."""
    path = name.split(".")
    if table := Catalog.of(catalog.dialect, used).find(path) or catalog.find(path):
        return table
    raise Malformed(f'there is no table "{name}"{nearest(path[-1], (table.name for table in catalog))}')


def nearest(name: str, names: Iterable[str]) -> str:
    close = get_close_matches(name, list(names), 1)
    return f'; did you mean "{close[0]}"?' if close else ""


def arrive(given: Mapping[Table, Sequence[Row]], database: Scratch, filler: Filler, day: date) -> None:
    """Raises `Malformed`."""
    typed = {table: _typed(table, rows, filler.catalog) for table, rows in given.items()}
    changed = {table: [row for row in rows if filler.has_key(table, row)] for table, rows in typed.items()}
    new = {table: [row for row in rows if not filler.has_key(table, row)] for table, rows in typed.items()}
    for table, rows in filler.fill(new, day).items():
        try:
            for row in changed[table]:
                database.update(table, row)
            database.insert(table, rows)
        except Failed as error:
            if error.cause == "limit":
                raise
            raise Malformed(f"the rows given for {table.name} do not fit its definition: {error.message}") from None


def _typed(table: Table, rows: Sequence[Row], catalog: Catalog) -> list[Row]:
    columns = {name: _column(table, name) for name in dict.fromkeys(name for row in rows for name in row)}
    domains = {name: domain_of(column.type, catalog.dialect) for name, column in columns.items()}
    typed: list[Row] = [{} for _ in rows]
    for number, (row, cells) in enumerate(zip(rows, typed, strict=True), 1):
        for name, value in row.items():
            try:
                if value is None and not columns[name].nullable:
                    raise ValueError("it cannot be NULL; give a value, or leave the column out")
                cells[columns[name].name] = for_column(value, domains[name])
            except ValueError as error:
                raise Malformed(f"{table.name}, row {number}, {name}: {error}") from None
    return typed


def _column(table: Table, name: str) -> Column:
    namesakes = [column for column in table.columns if column.name.casefold() == name.casefold()]
    if not namesakes:
        raise Malformed(f'{table.name} has no column "{name}"{nearest(name, (c.name for c in table.columns))}')
    column = next((column for column in namesakes if column.name == name), namesakes[0])
    if column.generated and not column.identity:
        raise Malformed(f"{table.name}.{name} is computed by the engine; leave it out")
    return column
