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
