from tests.connectors.engines.warehouses import clickhouse, mysql, postgres, spark, trino

__all__ = ["clickhouse", "mysql", "postgres", "spark", "trino"]
