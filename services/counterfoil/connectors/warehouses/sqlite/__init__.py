"""SQLite."""

from typing import TYPE_CHECKING

from counterfoil.connectors.warehouses.protocol import Capabilities, Warehouse

if TYPE_CHECKING:
    from counterfoil.connectors.warehouses.sqlite import catalog, copies, definitions, planning, queries, session, sync

    _ = Capabilities(
        catalog=catalog,
        copies=copies,
        definitions=definitions,
        planning=planning,
        queries=queries,
        session=session,
        sync=sync,
    )


def _parses(sql: str) -> bool:
    from counterfoil.connectors.warehouses.sqlite.planning import parses

    return parses(sql)


WAREHOUSE = Warehouse(
    "SQLite",
    __name__,
    dialects=("sqlite",),
    schemes=("sqlite",),
    embedded=True,
    parses=_parses,
    commits_itself=lambda statement: False,
)
