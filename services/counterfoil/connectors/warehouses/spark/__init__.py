"""Spark, through Spark Connect. It also plans Hive's SQL."""

from typing import TYPE_CHECKING

from counterfoil.connectors.warehouses.protocol import Capabilities, Warehouse

if TYPE_CHECKING:
    from counterfoil.connectors.warehouses.spark import catalog, planning

    _ = Capabilities(catalog=catalog, planning=planning)


WAREHOUSE = Warehouse("Spark", __name__, dialects=("spark", "hive"), schemes=("sc",), has_own_url_syntax=True)
