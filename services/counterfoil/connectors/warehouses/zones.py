"""Which time zone a warehouse gives a session that asks for none."""

from counterfoil.connectors.waiting import within
from counterfoil.connectors.warehouses.addresses import address_of
from counterfoil.connectors.warehouses.registry import BY_DIALECT
from counterfoil.connectors.warehouses.session import is_machine_in_zone
from counterfoil.sql.dialects import Dialect

SECONDS = 30


def is_in_zone(url: str, dialect: Dialect, name: str) -> bool | None:
    """Returns None if the warehouse cannot be asked."""

    def ask() -> bool:
        warehouse = BY_DIALECT[dialect]
        if warehouse.embedded:
            return is_machine_in_zone(name)
        with warehouse.connect(address_of(url, dialect), "read", SECONDS) as session:
            return session.is_in_zone(name)

    try:
        return within(SECONDS, ask)
    except Exception:  # Drivers share no base class.
        return None
