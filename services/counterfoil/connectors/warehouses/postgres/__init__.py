"""PostgreSQL."""

from typing import TYPE_CHECKING

from counterfoil.connectors.warehouses.protocol import Capabilities, Warehouse

if TYPE_CHECKING:
    from counterfoil.connectors.warehouses.postgres import (
        catalog,
        copies,
        definitions,
        planning,
        queries,
        session,
        sync,
    )

    _ = Capabilities(
        catalog=catalog,
        copies=copies,
        definitions=definitions,
        planning=planning,
        queries=queries,
        session=session,
        sync=sync,
    )

_FIND_SCHEMA = """
    SELECT {name}, CAST(nspname AS text)
    FROM pg_catalog.pg_class JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
    WHERE relname = {name} AND pg_table_is_visible(pg_class.oid)
"""


WAREHOUSE = Warehouse(
    "PostgreSQL",
    __name__,
    dialects=("postgres",),
    schemes=("postgresql", "postgres"),
    commits_itself=lambda statement: False,
    find_schema=_FIND_SCHEMA,
)
