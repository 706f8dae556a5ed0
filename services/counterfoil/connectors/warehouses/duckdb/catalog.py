"""The catalog of a DuckDB file."""

from counterfoil.connectors.warehouses.catalog import CatalogRequest, tables_in, with_views
from counterfoil.connectors.warehouses.duckdb.session import connect
from counterfoil.sql.tables import Column, Table

_DDL = """
    SELECT table_name, format('USE "{}"; {}', replace(schema_name, '"', '""'), sql) FROM (
        SELECT 1 AS step, database_name, schema_name, table_name, sql FROM duckdb_tables()
        UNION ALL SELECT 2, database_name, schema_name, table_name, sql FROM duckdb_indexes() WHERE is_unique
        UNION ALL SELECT 3, database_name, schema_name, view_name, sql FROM duckdb_views() WHERE NOT internal
        UNION ALL SELECT 4, database_name, schema_name, table_name,
            'COMMENT ON TABLE "' || replace(table_name, '"', '""')
            || '" IS ''' || replace(comment, '''', '''''') || '''' FROM duckdb_tables()
        UNION ALL SELECT 4, database_name, schema_name, table_name,
            'COMMENT ON COLUMN "' || replace(table_name, '"', '""')
            || '"."' || replace(column_name, '"', '""') || '" IS ''' || replace(comment, '''', '''''') || ''''
            FROM duckdb_columns()
    ) WHERE database_name = current_database() AND sql IS NOT NULL ORDER BY step, schema_name, sql
"""
_VIEW_COLUMNS = """
    SELECT table_name, schema_name, list([column_name, data_type] ORDER BY column_index) FROM duckdb_columns()
    WHERE database_name = current_database() AND table_oid IN (SELECT view_oid FROM duckdb_views() WHERE NOT internal)
    GROUP BY ALL ORDER BY schema_name, table_name
"""


def read(request: CatalogRequest) -> tuple[Table, ...]:
    with connect(request.address, "read", request.seconds) as session:
        tables = tables_in([sql for _, sql in request.wanted(session.fetch(_DDL))], "duckdb")
        views = [
            Table(name, tuple(Column(*column) for column in columns), () if schema == "main" else (schema,), "view")
            for name, schema, columns in request.wanted(session.fetch(_VIEW_COLUMNS))
        ]
    return with_views(tables, views)
