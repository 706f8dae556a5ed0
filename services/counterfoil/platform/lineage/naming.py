"""Name a table as OpenLineage's conventions do, so that other tools' events meet ours on the same dataset."""

from counterfoil.connectors.warehouses.addresses import parse_address
from counterfoil.platform.config import Config
from counterfoil.sql.table_ref import TableRef

_PORTS = {"postgres": 5432, "mysql": 3306}


def dataset_name(config: Config, table: TableRef) -> tuple[str, str]:
    """Its namespace and its name. A source that is no PostgreSQL or MySQL server goes by its name in Counterfoil."""
    source = config.sources.get(table.source)
    url = source and source.dialect in _PORTS and (source.reading() or source.writing())
    if not (source and url):
        return f"counterfoil://{table.source}", table.name
    address, parts = parse_address(url, "url"), table.name.split(".")
    defaults = [address.database or "", *(["public"] if source.dialect == "postgres" else [])]
    name = ".".join([*defaults[: max(len(defaults) + 1 - len(parts), 0)], *parts])
    return f"{source.dialect}://{address.host or 'localhost'}:{address.port or _PORTS[source.dialect]}", name
