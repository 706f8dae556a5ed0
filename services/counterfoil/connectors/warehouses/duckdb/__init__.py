"""DuckDB."""

from typing import TYPE_CHECKING

from counterfoil.connectors.warehouses.protocol import Capabilities, Warehouse

if TYPE_CHECKING:
    from counterfoil.connectors.warehouses.duckdb import catalog, copies, definitions, planning, queries, session, sync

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
    SELECT {name}, table_schema FROM information_schema.tables
    WHERE table_schema = current_schema() AND lower(table_name) = lower({name})
"""


def _parses(sql: str) -> bool:
    from counterfoil.connectors.warehouses.duckdb.planning import parses

    return parses(sql)


WAREHOUSE = Warehouse(
    "DuckDB",
    __name__,
    dialects=("duckdb",),
    schemes=("duckdb",),
    embedded=True,
    parses=_parses,
    plans_need_types=True,
    commits_itself=lambda statement: False,
    find_schema=_FIND_SCHEMA,
)
