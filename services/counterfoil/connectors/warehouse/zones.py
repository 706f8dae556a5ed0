"""Which time zone a warehouse gives a session that asks for none."""

from importlib import import_module

from counterfoil.connectors.addresses import address_of
from counterfoil.connectors.waiting import within
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.zones.zone import offset_at, sample_offsets

SECONDS = 30


def is_in_zone(url: str, dialect: Dialect, name: str) -> bool | None:
    """None if it cannot be asked. SQLite and DuckDB take the zone of this machine."""
    if dialect in ("sqlite", "duckdb"):
        return all(offset_at(None, moment) == offset for moment, offset in sample_offsets(name).items())

    def ask() -> bool:
        address = address_of(url, dialect)
        engine = import_module(f"{__package__}.{dialect}")
        with engine.connect(address, SECONDS) as session:
            return bool(engine.is_in_zone(session.connection, name))

    try:
        return within(SECONDS, ask)
    except Exception:  # drivers share no base class
        return None
