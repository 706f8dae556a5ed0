"""Keys are compared as the target compares them."""

import pytest


@pytest.mark.parametrize("key", ["email", "n, email"])
def test_an_upsert_refuses_two_keys_that_differ_only_in_a_case_that_sqlite_ignores(database, key):
    source, target = database("sqlite"), database("sqlite")
    target.run(f"CREATE TABLE t (email TEXT COLLATE NOCASE, n INTEGER, PRIMARY KEY ({key}))")
    result = source.sync(target, "SELECT 'a@x' AS email, 1 AS n UNION ALL SELECT 'A@x', 1", mode="upsert", key=key)
    assert result.nothing_committed and "1 of the keys are repeated" in result.error
    assert target.run("SELECT * FROM t") == []


def test_an_upsert_keeps_both_where_case_matters(database):
    source, target = database("sqlite"), database("sqlite")
    target.run("CREATE TABLE t (email TEXT PRIMARY KEY)", "INSERT INTO t VALUES ('a@x')")
    assert source.sync(target, "SELECT 'a@x' AS email UNION SELECT 'A@x'", mode="upsert", key="email").error is None
    assert target.run("SELECT email FROM t ORDER BY 1") == [("A@x",), ("a@x",)]


@pytest.mark.parametrize(
    ("engine", "column", "kept", "new"),
    [
        *((engine, "VARCHAR(20)", "résumé", new) for engine in ("mariadb", "mysql") for new in ("resume", "Résumé")),
        ("mariadb", "VARCHAR(20) COLLATE utf8mb4_bin", "a", "a "),
        ("mysql", "VARCHAR(20) CHARSET latin1", "Köln", "KÖLN"),
        ("sqlite", "TEXT COLLATE NOCASE", "a@x", "A@x"),
        ("duckdb", "TEXT COLLATE NOCASE", "a@x", "A@x"),
        ("postgres", "citext", "a@x", "A@x"),
    ],
)
def test_an_upsert_never_overwrites_a_row_whose_key_is_spelled_otherwise(database, engine, column, kept, new):
    source, target = database("sqlite"), database(engine)
    if engine == "postgres":
        target.run("DROP EXTENSION IF EXISTS citext CASCADE", "CREATE EXTENSION citext")
    target.run(f"CREATE TABLE t (word {column} PRIMARY KEY, n INTEGER)", f"INSERT INTO t VALUES ('{kept}', 1)")
    result = source.sync(target, f"SELECT '{new}' AS word, 2 AS n", mode="upsert", key="word")
    assert result.nothing_committed and "spelled otherwise" in result.error
    assert target.run("SELECT * FROM t") == [(kept, 1)]
    assert source.sync(target, f"SELECT '{kept}' AS word, 3 AS n", mode="upsert", key="word").error is None
    assert target.run("SELECT * FROM t") == [(kept, 3)]
