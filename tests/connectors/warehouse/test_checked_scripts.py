"""A script that the checks accept for a job does on a real engine what its footprint says."""

from counterfoil.connectors.warehouses.scripts import has_transaction
from counterfoil.sql.script import parse_script
from tests.checks.shop import checked, errors
from tests.connectors.warehouse.test_script import only, warehouse  # noqa: F401

SCRIPTS = {
    "duckdb": """USE dw; SET VARIABLE base = (SELECT MAX(id) FROM t); CREATE TEMP MACRO twice(x) AS x * 2;
        DROP TABLE IF EXISTS u; CREATE TABLE u AS SELECT twice(getvariable('base')) + nextval('ids') AS id""",
    "postgres": """SET search_path TO dw; SET LOCAL work_mem = '8MB';
        DROP TABLE IF EXISTS u; CREATE TABLE u AS SELECT MAX(id) * 2 + nextval('ids') AS id FROM t""",
    "mysql": """USE {dw}; SET @base = (SELECT MAX(id) FROM t); SELECT @base * 2 INTO @twice;
        DROP TABLE IF EXISTS u; CREATE TABLE u AS SELECT @twice + 1 AS id""",
}


def run_as_job(warehouse, sql):  # noqa: F811
    return warehouse.run(*(statement.text for statement in parse_script(sql, warehouse.dialect).statements))


@only("duckdb", "postgres", "mariadb", "mysql")
def test_use_variables_and_temporary_functions_last_for_one_run(warehouse):  # noqa: F811
    dialect = warehouse.dialect
    dw = f"{warehouse.rows('SELECT DATABASE()')[0][0]}_dw" if dialect == "mysql" else "dw"
    tables = [f"CREATE TABLE {dw}.{name} (id INTEGER)" for name in "tu"]
    sequence = [] if dialect == "mysql" else ["CREATE SEQUENCE dw.ids"]
    rows = [f"INSERT INTO {dw}.t VALUES (20)", "INSERT INTO t (id) VALUES (7)"]
    assert warehouse.run(f"CREATE SCHEMA {dw}", *tables, *sequence, *rows).error is None

    sql = SCRIPTS[dialect].format(dw=dw)
    result = checked(sql, dialect, ";".join([*tables, "CREATE TABLE t (id INTEGER)"]), for_job=True)
    assert (errors(result), result.footprint.complete) == ([], True)
    assert (result.footprint.reads, result.footprint.writes) == ({f"{dw}.t"}, {f"{dw}.u"})

    assert run_as_job(warehouse, sql).error is None
    assert warehouse.rows(f"SELECT id FROM {dw}.u") == [(41,)]
    assert warehouse.run("UPDATE t SET id = 8 WHERE id = 7").rows == (1,)


def test_use_and_variables_keep_a_mysql_job_in_one_transaction():
    assert has_transaction("mysql", ["USE dw", "SET @n = 1", "DELETE FROM t"])
    assert not has_transaction("mysql", ["SET autocommit = 1", "DELETE FROM t"])
