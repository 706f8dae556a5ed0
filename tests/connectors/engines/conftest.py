from tests.connectors.engines.warehouses import clickhouse, mariadb, mysql, postgres, spark, trino

__all__ = ["clickhouse", "mariadb", "mysql", "postgres", "spark", "trino"]
