import pytest

from counterfoil.errors import Forbidden, Invalid
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl
from counterfoil.sql.guard.calls import added_call
from counterfoil.sql.guard.filters import condition
from counterfoil.sql.guard.guard import guard
from counterfoil.sql.guard.shield import Shield
from counterfoil.sql.protection import Protection
from counterfoil.sql.script import parse_script

DDL = """
CREATE TABLE people (id int, email text, region text);
CREATE TABLE owners (owner text, area text);
CREATE TABLE notes (id int, body text);
CREATE VIEW mine AS SELECT area FROM owners;
CREATE VIEW staff AS SELECT id FROM people;
"""
CATALOG = Catalog.of("postgres", read_ddl(DDL, "postgres").tables)
PEOPLE = CATALOG.find(["people"])


@pytest.mark.parametrize(
    "predicate",
    [
        "region IN (SELECT area FROM owners WHERE owner = 'ann')",
        "EXISTS (SELECT o.* FROM owners o JOIN notes ON body = o.owner WHERE o.area = people.region)",
        "region IN (WITH a AS (SELECT area AS x FROM mine) SELECT x FROM a UNION SELECT y FROM (VALUES ('n')) v (y))",
        "id IN (SELECT n FROM (SELECT id AS n FROM notes ORDER BY n LIMIT 3) first)",
        "id IN (SELECT n FROM (SELECT n FROM unnest(ARRAY[1, 2]) u (n)) listed)",
    ],
)
def test_a_filter_may_look_up_other_tables(predicate):
    assert condition(predicate, PEOPLE, CATALOG) == f"({predicate})"


@pytest.mark.parametrize(
    ("predicate", "named"),
    [
        ("region IN (SELECT area FROM owners WHERE ownr = 'ann')", "ownr"),
        ("region IN (SELECT o.area FROM owners)", "o.area"),
        ("region IN (SELECT zone AS zone FROM owners)", "zone"),
        ("region IN (SELECT area FROM owner)", "looks up .?owner"),
    ],
)
def test_a_filter_has_no_name_that_the_readers_query_could_supply(predicate, named):
    with pytest.raises(Invalid, match=named):
        condition(predicate, PEOPLE, CATALOG)


def test_what_a_filter_looks_up_is_known_through_views():
    shield = Shield(CATALOG, {"people": Protection(filters=("region IN (SELECT area FROM mine)",))})
    assert [table.name for table in CATALOG if shield.feeds_filter(table.name)] == ["owners", "mine"]


def test_a_view_or_another_name_for_a_protected_table_is_hidden_too():
    shield = Shield(CATALOG, {"public.people": Protection({"email": "hash"})})
    names = "people", "staff", "shop.people", "pg_stats", "notes", "brand_new"
    assert [shield.hides(name) for name in names] == [True, True, True, True, False, False]


@pytest.mark.parametrize("protection", [Protection({"email": "hash"}), Protection(filters=("region = 'north'",))])
def test_a_renamed_table_does_not_shed_its_protection(protection):
    shield = Shield(CATALOG, {"persons": protection})
    for name in "people", "staff":
        assert shield.hides(name)
        with pytest.raises(Forbidden, match="persons, which is gone, and people may be its new name"):
            guard(f"SELECT * FROM {name}", CATALOG, lambda _: True, shield.protections)
    assert guard("SELECT * FROM notes", CATALOG, lambda _: True, shield.protections).sql == "SELECT * FROM notes"


@pytest.mark.parametrize(
    ("dialect", "sql", "name"),
    [
        ("postgres", "INSERT INTO s.t (a) SELECT peek(1)", "peek"),
        ("postgres", "UPDATE t SET a = s.lower(b)", "lower"),
        ("postgres", 'UPDATE t SET a = "peek"(b)', "peek"),
        ("postgres", "UPDATE t SET a = date_diff(b, c)", "date_diff"),
        ("snowflake", "INSERT INTO t SELECT peek(1)", "peek"),
        ("postgres", "INSERT INTO s.t (a) SELECT lower(b) FROM u ON CONFLICT (a) DO UPDATE SET a = now()", None),
        ("postgres", "WITH c (a) AS (SELECT sum(b) FILTER (WHERE b > 0) OVER (ORDER BY b) FROM u) SELECT 1", None),
        ("postgres", "CREATE TABLE t (a numeric(9, 2) CHECK (a > 0) REFERENCES u (a), UNIQUE (a))", None),
        ("postgres", "CREATE INDEX i ON t USING btree (a)", None),
        ("mysql", "CREATE TABLE t (a varchar(9), PRIMARY KEY (a), KEY by_a (a))", None),
        ("mysql", "INSERT INTO t (a) VALUES (ifnull(1, 2)) ON DUPLICATE KEY UPDATE a = VALUES(a)", None),
        ("spark", "INSERT OVERWRITE TABLE t PARTITION (d = 1) SELECT cast(a AS decimal(9, 2)) FROM u", None),
        ("sqlite", "INSERT INTO t (a) SELECT date(b) FROM u WHERE EXISTS (SELECT 1) ON CONFLICT (a) DO NOTHING", None),
        ("snowflake", "CREATE TABLE t AS SELECT iff(a, 1, 2), sum(b) OVER (PARTITION BY a) FROM u", None),
    ],
)
def test_a_call_of_the_warehouses_own_function_is_told_from_syntax(dialect, sql, name):
    [statement] = parse_script(sql, dialect).statements
    assert added_call(statement.tokens, statement.tree, dialect) == name
