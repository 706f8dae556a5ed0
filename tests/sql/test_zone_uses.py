import pytest

from counterfoil.sql.catalog import Catalog
from counterfoil.sql.tables import Column, Table
from counterfoil.sql.zones.uses import zone_uses

COLUMNS = Column("paid", "timestamptz"), Column("sent", "timestamptz"), Column("local", "timestamp"), Column("n", "int")
DAYS = Table(name="days", columns=(Column("day", "date"),), kind="view", query="SELECT paid::date AS day FROM t")
CATALOG = Catalog.of("postgres", [Table(name="t", columns=COLUMNS), DAYS])


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT n FROM t WHERE paid >= '2024-03-15'",
        "SELECT n FROM t WHERE paid > local",
        "SELECT date_trunc('day', MAX(paid)) FROM t",
        "WITH c AS (SELECT * FROM t) SELECT paid::date FROM c",
        "SELECT paid::date FROM (SELECT paid FROM t UNION ALL SELECT sent FROM t) u",
        "SELECT day FROM days",
        "SELECT n FROM t WHERE local < CURRENT_DATE",
        "SELECT n FROM t WHERE local < now()",
        "SELECT local::timestamptz FROM t",
        "INSERT INTO t (local) SELECT paid FROM t",
        "INSERT INTO t (paid) VALUES ('2024-03-15')",
        "UPDATE t SET local = now()",
    ],
)
def test_the_zone_matters_where_an_instant_meets_a_local_time(sql):
    assert list(zone_uses(sql, CATALOG))


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT local::date, COUNT(paid) FROM t WHERE local >= '2024-03-15' GROUP BY 1",
        "SELECT (paid AT TIME ZONE 'Asia/Shanghai')::date FROM t",
        "SELECT n FROM t WHERE paid >= '2024-03-15 00:00+08' AND sent > paid AND paid IS NOT NULL ORDER BY paid",
        "INSERT INTO t (paid, sent) SELECT MAX(paid), now() FROM t",
        "INSERT INTO t SELECT * FROM t",
        "INSERT INTO t (paid, n) VALUES (now(), 1)",
    ],
)
def test_an_instant_that_stays_one_is_the_same_in_every_zone(sql):
    assert not list(zone_uses(sql, CATALOG))
