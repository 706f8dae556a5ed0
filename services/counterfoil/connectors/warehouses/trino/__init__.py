"""Trino. Its catalog is read by reflection."""

from typing import TYPE_CHECKING

from counterfoil.connectors.warehouses.protocol import Capabilities, Warehouse

if TYPE_CHECKING:
    from counterfoil.connectors.warehouses.trino import planning

    _ = Capabilities(planning=planning)


WAREHOUSE = Warehouse("Trino", __name__, dialects=("trino",), schemes=("trino",))
