"""The catalog of ClickHouse."""

from contextlib import closing

from counterfoil.connectors.warehouses.catalog import CatalogRequest, tables_in
from counterfoil.connectors.warehouses.clickhouse.client import open_client
from counterfoil.sql.tables import Table

_DDL = """
    SELECT create_table_query FROM system.tables
    WHERE lower(database) NOT IN ('system', 'information_schema') AND NOT is_temporary AND name NOT LIKE '.inner%'
        AND engine != 'Dictionary' AND create_table_query != ''
    ORDER BY engine LIKE '%View', database, name
"""


def read(request: CatalogRequest) -> tuple[Table, ...]:
    with closing(open_client(request.url, request.seconds)) as client:
        return tables_in([sql for (sql,) in client.query(_DDL).result_rows], request.dialect)
