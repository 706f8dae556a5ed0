"""Scripts as teams write them: with USE, variables, temporary functions, shards and rebuilds."""

import pytest

from counterfoil.checks.check import Options, check
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl
from tests.checks.shop import checked, errors

SHARDS = "CREATE TABLE web.hits_1 (visitor STRING); CREATE TABLE web.hits_2 (visitor STRING, page STRING)"
WIDE = f"CREATE TABLE dw.wide ({', '.join(f'c{n} INT' for n in range(101))})"


def codes(result):
    return [finding.code for finding in result.report.findings if finding.severity != "note"]


@pytest.mark.parametrize(
    ("dialect", "sql"),
    [
        ("tsql", "DECLARE @since date = '2024-01-01'; SELECT id FROM orders WHERE day >= @since"),
        ("tsql", "DECLARE @t TABLE (id int); SELECT id FROM @t"),
        ("tsql", "IF EXISTS (SELECT 1 FROM orders) DELETE FROM totals"),
        ("bigquery", "CREATE TEMP FUNCTION twice(x INT64) AS (x * 2); SELECT twice(id) FROM orders"),
        ("mysql", "USE shop; SELECT id FROM orders"),
        ("mysql", "USE warehouse; SELECT id FROM orders"),
        ("postgres", "BEGIN; DELETE FROM totals; COMMIT"),
        ("hive", "CREATE TEMPORARY FUNCTION host AS 'org.example.Host'; SELECT host(region) FROM orders"),
        ("postgres", "DROP TABLE IF EXISTS t; CREATE TEMP TABLE t AS SELECT id FROM orders"),
    ],
)
def test_what_a_job_could_not_run_as_meant_is_refused_only_for_a_job(dialect, sql):
    assert not errors(checked(sql, dialect, static=True))
    assert {finding.level for finding in errors(checked(sql, dialect, static=True, for_job=True))} == {"content"}


@pytest.mark.parametrize(
    ("dialect", "sql"),
    [
        ("hive", "USE dw; INSERT INTO wide (c0, c1, c2) SELECT 1, 2, 3"),
        ("tsql", "IF 1 = 1 BEGIN INSERT INTO dw.wide (c0, c1, c2) SELECT 1, 2, 3 END"),
        ("postgres", "DROP TABLE dw.wide; CREATE TABLE dw.wide AS SELECT 1 AS c0, 2 AS c1, 3 AS c2"),
        ("mysql", "USE dw; DROP TABLE IF EXISTS wide; CREATE TABLE wide (c0 INT); INSERT INTO wide (c0) SELECT 1"),
        ("mysql", "USE dw; CREATE TEMPORARY TABLE wide (c0 INT); INSERT INTO wide (c0) SELECT 1"),
    ],
)
def test_no_script_gets_away_with_a_few_columns_of_a_wide_table(dialect, sql):
    assert {"unwritten_columns", "table_redefined"} & set(codes(checked(sql, dialect, WIDE, static=True)))


def test_use_tells_namesakes_apart():
    ddl = "CREATE TABLE dw.sales (id INT); CREATE TABLE raw.sales (line STRING)"
    assert checked("USE raw; SELECT line FROM sales", "hive", ddl).footprint.reads == {"raw.sales"}
    assert codes(checked("USE dw; SELECT line FROM sales", "hive", ddl)) == ["unknown_column"]


def test_a_search_path_does_not_pass_over_a_table_that_is_not_granted():
    tables = read_ddl("CREATE TABLE hr.people (id INT); CREATE TABLE shop.people (id INT)", "postgres").tables
    catalog = Catalog.of("postgres", tables).restricted(lambda name: name.startswith("shop."))
    assert codes(check("SET search_path = shop, hr; SELECT id FROM people", catalog, Options())) == []
    assert codes(check("SET search_path = hr, shop; SELECT id FROM people", catalog, Options())) == ["unknown_table"]


def test_a_wildcard_reads_every_shard_and_has_the_columns_of_the_newest():
    result = checked("SELECT page FROM `web.hits_*` WHERE _TABLE_SUFFIX > '1'", "bigquery", SHARDS)
    assert (codes(result), result.footprint.reads) == ([], {"web.hits_1", "web.hits_2"})


@pytest.mark.parametrize("granted", [{"web.hits_*", "web.hits_1"}, {"web.hits_1", "web.hits_2"}])
def test_a_wildcard_needs_a_grant_on_each_shard_and_on_those_to_come(granted):
    catalog = Catalog.of("bigquery", read_ddl(SHARDS, "bigquery").tables).restricted(granted.__contains__)
    assert codes(check("SELECT visitor FROM `web.hits_*`", catalog, Options())) == ["unknown_table"]


@pytest.mark.parametrize(("kind", "order"), [("DELTA", "id, live, day"), ("PARQUET", "id, day, live")])
def test_only_a_file_table_moves_its_partition_columns_last(kind, order):
    columns = "(id BIGINT, live BOOLEAN, day DATE)"
    ddl = f"CREATE TABLE src {columns}; CREATE TABLE dim {columns} USING {kind} PARTITIONED BY (live)"
    result = checked(f"INSERT OVERWRITE dim SELECT {order} FROM src", "spark", ddl, static=True)
    assert [output.name for output in result.plan.columns] == order.split(", ")
    assert not errors(result)


def test_a_rebuild_passes_with_default_options():
    report = checked("DROP TABLE IF EXISTS totals; CREATE TABLE totals AS SELECT region, amount FROM orders").report
    assert [report.levels[level].status for level in ("content", "structure", "logic", "engine")] == ["passed"] * 4


def test_a_rebuild_cannot_read_what_it_dropped():
    sql = "DROP TABLE totals; CREATE TABLE totals AS SELECT region, amount FROM totals"
    assert codes(checked(sql, static=True)) == ["unknown_table"]


def test_a_rebuild_from_a_query_is_told_that_it_loses_the_key():
    sql = "DROP TABLE orders; CREATE TABLE orders AS SELECT 1 AS id, region, amount, NULL AS day FROM totals"
    assert codes(checked(sql, static=True)) == ["key_dropped"]
    assert codes(checked(f"{sql}; CREATE UNIQUE INDEX by_id ON orders (id)", static=True)) == []


def test_a_harmless_setting_does_not_stop_the_rerun_trial():
    sql = "SET NOCOUNT ON; DELETE FROM totals; INSERT INTO totals (region, amount) SELECT region, amount FROM orders"
    assert checked(sql, "tsql").report.levels["logic"].status == "passed"


def test_a_sequence_in_a_load_is_no_fault_though_no_scratch_database_has_it():
    result = checked("DELETE FROM orders; INSERT INTO orders SELECT nextval('ids'), region, amount, NULL FROM totals")
    assert (codes(result), result.footprint.complete) == ([], True)


def test_restating_a_table_keeps_its_columns_as_sources():
    table = "CREATE TABLE IF NOT EXISTS hits (n INT) PARTITIONED BY (dt STRING)"
    result = checked(f"{table}; SELECT n FROM hits WHERE dt = '${{bizdate}}'", "hive", table, static=True)
    assert (codes(result), result.plan.inputs) == ([], ("hits",))


def test_the_types_of_a_table_made_from_a_query_are_worked_out():
    ddl = """CREATE TABLE a (n INT, at timestamptz, name varchar(9));
        CREATE TABLE b AS SELECT COUNT(*) AS k, MAX(at) AS last, MAX(n) + 1 AS next, AVG(n) AS mean, upper(name) AS up,
          MIN(at) + INTERVAL '1 day' AS later, mine(name) AS other FROM a GROUP BY name"""
    types = [column.type for column in read_ddl(ddl, "postgres").tables[1].columns]
    assert types == ["BIGINT", "timestamptz", "INT", "DECIMAL", "TEXT", "TIMESTAMPTZ", ""]
    assert codes(checked("SELECT 1 FROM b WHERE last > k", "postgres", ddl)) == ["type_mismatch"]


def test_a_dump_may_give_a_bigquery_table_labels():
    ddl = 'CREATE TABLE shop.a (id INT64) OPTIONS(labels=[("team", "finance"), ("tier", "gold")], description="All")'
    assert [table.comment for table in read_ddl(ddl, "bigquery").tables] == ["All"]


@pytest.mark.parametrize(
    ("sql", "code"),
    [
        ("SELECT * FROM parquet.`/data/orders`", "outside_access"),
        ("CACHE TABLE recent AS SELECT id FROM orders; SELECT id FROM recent", "statement_not_allowed"),
    ],
)
def test_what_policy_refuses_is_not_also_called_a_mistake(sql, code):
    assert codes(checked(sql, "spark")) == [code]


@pytest.mark.parametrize(
    ("dialect", "sql"),
    [
        ("postgres", "DROP TABLE IF EXISTS dw.ids; CREATE TABLE dw.ids AS SELECT id FROM orders"),
        ("tsql", "IF OBJECT_ID('dw.ids', 'U') IS NOT NULL DROP TABLE dw.ids; SELECT id INTO dw.ids FROM orders"),
    ],
)
def test_the_rebuild_of_a_new_table_can_be_run_again(dialect, sql):
    result = checked(sql, dialect)
    assert (codes(result), result.report.levels["logic"].status) == ([], "passed")


def test_a_full_reload_that_keeps_the_day_may_read_every_partition():
    ddl = "CREATE TABLE hits (n INT) PARTITIONED BY (dt STRING); CREATE TABLE copied (n INT, day STRING)"
    load = "DELETE FROM copied; INSERT INTO copied SELECT n, {} FROM hits"
    assert codes(checked(load.format("dt"), "spark", ddl, static=True)) == []
    assert codes(checked(load.format("'all'"), "spark", ddl, static=True)) == ["missing_partition_filter"]


@pytest.mark.parametrize("dialect", ["postgres", "tsql"])
def test_a_dump_may_make_a_table_with_select_into_after_ctes(dialect):
    ddl = """CREATE TABLE a (id INT);
        WITH ids AS (SELECT id FROM a)
        SELECT * INTO b FROM ids;
        WITH ids AS (SELECT id FROM a) INSERT INTO a SELECT id FROM ids"""
    tables = read_ddl(ddl, dialect).tables
    assert [(table.name, [column.name for column in table.columns]) for table in tables] == [
        ("a", ["id"]),
        ("b", ["id"]),
    ]
