"""A sync's query beside its target."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Field, Scope
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.findings import Finding, Level, Severity
from counterfoil.sql.logic.keys.derive import derive_keys
from counterfoil.sql.logic.keys.shape import RelationShape
from counterfoil.sql.logic.syntax import bare
from counterfoil.sql.sync.definition import Header, Sync
from counterfoil.sql.sync.domains import Domain, Kind, domain_of
from counterfoil.sql.sync.mapping import find_name
from counterfoil.sql.tables import Column, Table

_KINDS: dict[str, Kind] = {
    "boolean": "boolean",
    "integer": "number",
    "decimal": "number",
    "float": "float",
    "text": "text",
    "binary": "binary",
    "date": "date",
    "time": "time",
    "timestamp": "timestamp",
}


@dataclass(frozen=True, slots=True)
class Pairing:
    header: Header
    bound: Bound
    query: Scope
    catalog: Catalog
    """The target's."""
    table: Table
    places: Mapping[str, int]
    """The output that fills each written column."""

    @property
    def sync(self) -> Sync:
        return self.header.sync

    @property
    def shape(self) -> RelationShape:
        return derive_keys(self.bound).shapes[self.query]

    @property
    def key(self) -> list[str]:
        return [self.column(name).name for name in self.sync.key]

    def column(self, name: str) -> Column:
        columns = {column.name: column for column in self.table.columns}
        return columns[find_name(name, columns, self.sync.into)]

    def target(self, column: Column) -> Domain:
        return domain_of(column.type, self.catalog.dialect)

    def source(self, column: Column) -> Domain | None:
        """Returns None unless a definition or a CAST says exactly what the column's output holds."""
        return _declared(self.query.outputs[self.places[column.name]], self.bound.script.dialect)

    def rough_source(self, column: Column) -> Domain:
        kind = self.query.outputs[self.places[column.name]].type.kind
        return Domain(_KINDS.get(kind, "any"), kind, self.bound.script.dialect)

    def finding(self, code: str, severity: Severity, level: Level, message: str, at: str | Column) -> Finding:
        """Places a finding at a setting of the header, or at the output that fills a column."""
        node = self.query.outputs[self.places[at.name]].expression if isinstance(at, Column) else None
        line = self.header.lines.get(str(at), self.bound.script.statements[0].line)
        place = self.bound.script.locate(node) if node else (line, 1)
        # What is said of a column names both its types. What is said of rows rests on the whole query and header.
        concerns = f"{self.sync.into}: {message}" if level == "structure" else ""
        return Finding(code, severity, level, message, *place, concerns=concerns)


def _declared(field: Field, dialect: Dialect) -> Domain | None:
    while field.source and not field.column:
        field = field.source.field
    if field.column:
        return domain_of(field.column.type, dialect) if field.column.type else None
    node = field.expression and bare(field.expression)
    # SQLite's CAST enforces no size, and MySQL's names no type that a column could have.
    is_exact = isinstance(node, exp.Cast) and (
        dialect in ("duckdb", "postgres") or (dialect == "mysql" and node.to.is_type("decimal"))
    )
    return domain_of(node.args["to"].sql(dialect), dialect) if node and is_exact else None
