"""ClickHouse's tables and views as a change of definitions needs them. Its grants go by name, and so outlive a view."""

import math
from collections.abc import Sequence

from counterfoil.connectors.warehouses.clickhouse.catalog import printed
from counterfoil.connectors.warehouses.clickhouse.client import ServerError
from counterfoil.connectors.warehouses.clickhouse.session import ClickHouseSession
from counterfoil.sql.ddl.cursor import Path
from counterfoil.sql.literals import literal
from counterfoil.sql.schema.live import Live, LiveObject
from counterfoil.sql.schema.views import standing_on

_OBJECTS = """
    SELECT database, name, engine, create_table_query FROM system.tables
    WHERE lower(database) NOT IN ('system', 'information_schema') AND NOT is_temporary
        AND (engine IN ('View', 'MaterializedView') OR name IN ({names}))
"""


def read(session: ClickHouseSession, paths: Sequence[Path]) -> Live:
    whole = {path: (session.connection.database, *path)[-2:] for path in paths}
    names = ", ".join(literal(name, "clickhouse") for name in ("", *(path[-1] for path in paths)))
    found: dict[Path, LiveObject] = {}
    for database, name, engine, create in session.fetch(_OBJECTS.format(names=names)):
        found[database, name] = LiveObject(
            (database, name),
            "view" if engine.endswith("View") else "table",
            printed(create),
            is_materialized=engine == "MaterializedView",
        )
    views = standing_on(whole.values(), [each for each in found.values() if each.kind == "view"], "clickhouse")
    schemas = frozenset(name for (name,) in session.fetch("SELECT name FROM system.databases"))
    own = None if session.connection.database == "default" else session.connection.database
    return Live({path: found.get(whole[path]) for path in paths}, tuple(views), schemas, own)


def limit_lock_wait(session: ClickHouseSession, seconds: float) -> None:
    session.connection.set({"lock_acquire_timeout": math.ceil(seconds)})


def is_lock_timeout(error: Exception) -> bool:
    return isinstance(error, ServerError) and error.name == "DEADLOCK_AVOIDED"
