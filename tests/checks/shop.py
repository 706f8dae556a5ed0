from counterfoil.checks.check import Options, check
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl

ORDERS = "CREATE TABLE orders (id INTEGER PRIMARY KEY, region VARCHAR(20), amount DECIMAL(12, 2), day DATE)"
TOTALS = "CREATE TABLE totals (region VARCHAR(20), amount DECIMAL(12, 2))"


def checked(sql, dialect="duckdb", ddl=f"{ORDERS}; {TOTALS}", **options):
    return check(sql, Catalog.of(dialect, read_ddl(ddl, dialect).tables), Options(**options))


def errors(result):
    return [finding for finding in result.report.findings if finding.severity == "error"]
