"""ClickHouse."""

from typing import TYPE_CHECKING

from counterfoil.connectors.warehouses.protocol import Capabilities, Warehouse

if TYPE_CHECKING:
    from counterfoil.connectors.warehouses.clickhouse import catalog, planning

    _ = Capabilities(catalog=catalog, planning=planning)


WAREHOUSE = Warehouse("ClickHouse", __name__, dialects=("clickhouse",), schemes=("clickhouse", "clickhousedb"))
