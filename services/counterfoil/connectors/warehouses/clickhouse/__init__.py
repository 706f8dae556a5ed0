"""ClickHouse."""

from typing import TYPE_CHECKING

from counterfoil.connectors.warehouses.protocol import Capabilities, Warehouse

if TYPE_CHECKING:
    from counterfoil.connectors.warehouses.clickhouse import (
        catalog,
        copies,
        definitions,
        planning,
        queries,
        session,
        staging,
    )

    _ = Capabilities(
        catalog=catalog,
        copies=copies,
        definitions=definitions,
        planning=planning,
        queries=queries,
        session=session,
        staging=staging,
    )

_FIND_SCHEMA = """
    SELECT name, database FROM system.tables WHERE database = currentDatabase() AND name = {name}
"""

WAREHOUSE = Warehouse(
    "ClickHouse",
    __name__,
    dialects=("clickhouse",),
    schemes=("clickhouse", "clickhousedb"),
    plans_writes=False,
    find_schema=_FIND_SCHEMA,
)
