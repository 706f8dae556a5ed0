import pytest

from counterfoil.connectors.results.rows import Rows
from counterfoil.platform.reports.definitions import definition_conflicts
from counterfoil.platform.reports.origins import Origins
from counterfoil.platform.results.models import Queried, StoredResult
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl
from counterfoil.sql.metrics.model import Registry

DDL = "CREATE TABLE orders (id INT PRIMARY KEY, day DATE, region TEXT, status TEXT, amount INT, refund INT)"
PAID = "SELECT region, SUM(amount) AS revenue, COUNT(*) AS n FROM orders WHERE status = 'paid' GROUP BY region"


@pytest.mark.parametrize(
    ("differs", "other"),
    [
        (True, "SELECT SUM(amount - refund) AS revenue FROM orders WHERE status = 'paid'"),
        (True, "SELECT AVG(amount) AS Revenue FROM orders WHERE status = 'paid'"),
        (True, "SELECT SUM(amount) AS revenue FROM orders"),
        (False, "SELECT ROUND(SUM(o.amount), 2) AS revenue FROM orders o WHERE 'paid' = status AND day > '2024-01-01'"),
        (False, "SELECT SUM(amount) AS revenue FROM orders WHERE status = 'paid' AND region = 'north'"),
        (False, "SELECT status, SUM(amount) AS revenue FROM orders GROUP BY status"),
        (False, "SELECT SUM(amount) AS gross_revenue, COUNT(DISTINCT region) AS n FROM orders"),
    ],
)
def test_one_name_has_one_definition(differs, other):
    catalog = Catalog.of("duckdb", read_ddl(DDL, "duckdb").tables)
    results = {
        name: StoredResult.model_construct(id=name, name=name, origin=Queried(sql), rows=Rows((), (), ()))
        for name, sql in {"first": PAID, "second": other}.items()
    }
    found = list(definition_conflicts(Origins(results, "duckdb"), catalog, Registry()))
    assert [result for result, _ in found] == ["second"] * differs
    assert all("in first" in message and "in second" in message for _, message in found)
