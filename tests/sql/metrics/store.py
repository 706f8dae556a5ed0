from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl
from counterfoil.sql.metrics.model import Definition, Registry

DDL = """
CREATE TABLE regions (region_id INT PRIMARY KEY, label VARCHAR(20));
CREATE TABLE customers (customer_id INT PRIMARY KEY, city VARCHAR(20), region_id INT REFERENCES regions (region_id));
CREATE TABLE orders (
  order_id INT PRIMARY KEY, customer_id INT NOT NULL REFERENCES customers (customer_id),
  ship_region INT REFERENCES regions (region_id), paid_at TIMESTAMP, status VARCHAR(9), amount INT NOT NULL,
  discount INT NOT NULL, is_test BOOLEAN NOT NULL
);
CREATE TABLE items (
  order_id INT REFERENCES orders (order_id), line INT, sku VARCHAR(9), qty INT, PRIMARY KEY (order_id, line)
);
CREATE TABLE refunds (refund_id INT PRIMARY KEY, order_id INT REFERENCES orders (order_id), made_on DATE, amount INT);
CREATE TABLE daily (made_on DATE PRIMARY KEY, revenue INT);
CREATE VIEW paid_orders AS SELECT order_id, amount FROM orders WHERE status = 'paid';
"""
DEFINITIONS = (
    Definition(
        "metric", "revenue", "SUM(amount)", "orders", "status = 'paid'", "paid_at", synonyms=("net sales", "收入")
    ),
    Definition("metric", "order_count", "COUNT(*)", "orders", time="paid_at"),
    Definition("metric", "buyers", "COUNT(DISTINCT customer_id)", "orders", "NOT is_test"),
    Definition("metric", "margin", "SUM(amount - discount) / 100", "orders"),
    Definition("metric", "basket", "AVG(amount)", "orders", "status NOT IN ('void', 'draft')"),
    Definition("metric", "refunded", "SUM(amount)", "refunds", time="made_on"),
    Definition("metric", "units", "SUM(qty)", "items", "orders.status = 'paid'"),
    Definition("metric", "kept", "revenue - refunded"),
    Definition("metric", "refund_rate", "refunded / revenue"),
    Definition("dimension", "paid_at", "paid_at", "orders"),
    Definition("dimension", "made_on", "made_on", "refunds"),
    Definition("dimension", "size", "amount", "orders"),
    Definition("dimension", "city", "city", "customers"),
    Definition("dimension", "sku", "sku", "items"),
    Definition("dimension", "region", "label", "regions"),
    Definition("dimension", "destination", "label", "regions", via=("orders.ship_region",)),
    Definition("dimension", "home", "label", "regions", via=("customers.region_id",)),
)
REGISTRY = Registry(DEFINITIONS)


def catalog_in(dialect):
    """Some dialects have no syntax for keys, so they read DuckDB's."""
    tables = read_ddl(DDL.upper() if dialect in ("oracle", "snowflake") else DDL, "duckdb").tables
    if dialect == "tsql":
        tables = read_ddl(DDL.replace("TIMESTAMP", "DATETIME2").replace("BOOLEAN", "BIT"), "tsql").tables
    return Catalog.of(dialect, tables)
