"""The catalog of Spark."""

from dataclasses import replace

from pyspark.errors import AnalysisException

from counterfoil.connectors.warehouses.catalog import CatalogRequest, tables_in
from counterfoil.connectors.warehouses.spark.client import open_client
from counterfoil.sql.ddl.render import quote_path
from counterfoil.sql.tables import Table


def read(request: CatalogRequest) -> tuple[Table, ...]:
    def definition(name: str) -> str:
        try:
            return str(session.sql(f"SHOW CREATE TABLE {name}").collect()[0][0])
        except AnalysisException:  # Spark has no syntax of its own for some of Hive's tables.
            return str(session.sql(f"SHOW CREATE TABLE {name} AS SERDE").collect()[0][0])

    with open_client(request.url) as session:
        databases = [row[0].strip("`") for row in session.sql("SHOW DATABASES").collect()]
        listed = (session.sql(f"SHOW TABLES IN {quote_path((name,), 'spark')}").collect() for name in databases)
        paths = [(row.namespace, row.tableName) for rows in listed for row in rows if not row.isTemporary]
        script = [definition(quote_path(path, "spark")) for path in paths]
    script.sort(key=lambda sql: sql.startswith("CREATE VIEW"))
    return tuple(replace(table, namespace=table.namespace[-1:]) for table in tables_in(script, "spark"))
