"""Table definitions through SQLAlchemy's inspector, for engines that cannot print their own DDL."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from sqlalchemy import Connection, Inspector, NullPool, create_engine, inspect
from sqlalchemy.engine.interfaces import ReflectedColumn
from sqlalchemy.exc import NoSuchModuleError
from sqlalchemy.types import NullType

from counterfoil.connectors.warehouses.catalog import CatalogRequest
from counterfoil.connectors.warehouses.errors import MissingDriver
from counterfoil.connectors.warehouses.registry import BY_SCHEME
from counterfoil.sql.ddl.lexicon import fold
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.tables import Column, ForeignKey, Table

T = TypeVar("T")

_SYSTEM_SCHEMAS = frozenset({"information_schema", "sys", "system", "pg_catalog", "pg_internal"})


def read(request: CatalogRequest) -> tuple[Table, ...]:
    try:
        engine = create_engine(request.address, poolclass=NullPool)
    except (ImportError, NoSuchModuleError):
        warehouse = BY_SCHEME.get(request.address.get_backend_name())
        remedy = f"counterfoil[{warehouse.extra}]" if warehouse else f"one for {request.address.drivername}"
        raise MissingDriver(f"its driver is missing; install {remedy}") from None
    with engine.connect() as connection:
        return reflect(connection, request.dialect)


def reflect(connection: Connection, dialect: Dialect) -> tuple[Table, ...]:
    inspector = inspect(connection)
    # In Oracle every user is a schema, the system's own among them.
    schemas = [inspector.default_schema_name or ""] if dialect == "oracle" else inspector.get_schema_names()
    reflection = _SchemaReader(inspector, dialect)
    return tuple(table for s in schemas if s.lower() not in _SYSTEM_SCHEMAS for table in reflection.tables(s))


class _SchemaReader:
    def __init__(self, inspector: Inspector, dialect: Dialect) -> None:
        self.inspector, self.dialect = inspector, dialect

    def tables(self, schema: str) -> Iterator[Table]:
        for name in self.inspector.get_table_names(schema):
            yield self._table(name, schema)
        for name in self.inspector.get_view_names(schema):
            yield Table(self._name(name), self._columns(name, schema), (self._name(schema),), "view")

    def _table(self, name: str, schema: str) -> Table:
        inspector = self.inspector
        primary = _if_supported(inspector.get_pk_constraint, name, schema)
        unique = _if_supported(inspector.get_unique_constraints, name, schema) or []
        foreign = _if_supported(inspector.get_foreign_keys, name, schema) or []
        comment = _if_supported(inspector.get_table_comment, name, schema)
        is_unique = self.dialect != "clickhouse"  # ClickHouse's primary key only sorts rows.
        return Table(
            name=self._name(name),
            columns=self._columns(name, schema),
            namespace=(self._name(schema),),
            primary_key=self._names(primary["constrained_columns"]) if primary and is_unique else (),
            unique_keys=tuple(self._names(key["column_names"]) for key in unique),
            foreign_keys=tuple(
                ForeignKey(
                    self._names(key["constrained_columns"]),
                    ".".join(self._names([key["referred_schema"] or schema, key["referred_table"]])),
                    self._names(key["referred_columns"]),
                )
                for key in foreign
            ),
            comment=(comment and comment["text"]) or "",
        )

    def _columns(self, name: str, schema: str) -> tuple[Column, ...]:
        return tuple(map(self._column, self.inspector.get_columns(name, schema)))

    def _column(self, column: ReflectedColumn) -> Column:
        return Column(
            name=self._name(column["name"]),
            type="" if isinstance(column["type"], NullType) else column["type"].compile(self.inspector.dialect),
            nullable=column.get("nullable", True),
            default=column.get("default"),
            identity="identity" in column or column.get("autoincrement") is True,
            generated="computed" in column,
            comment=column.get("comment") or "",
        )

    def _names(self, names: list[str]) -> tuple[str, ...]:
        return tuple(map(self._name, names))

    def _name(self, name: str) -> str:
        """SQLAlchemy writes in lower case what Oracle and Snowflake store in upper case."""
        return fold(name, self.dialect, quoted=bool(getattr(name, "quote", False)) or not name.islower())


def _if_supported(read: Callable[[str, str], T], name: str, schema: str) -> T | None:
    try:
        return read(name, schema)
    except NotImplementedError:
        return None
