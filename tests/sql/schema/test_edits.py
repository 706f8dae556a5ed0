"""No edit of a definition is passed over: it is made, or it is refused with its cause."""

import pytest

from counterfoil.sql.schema.losses import narrowing
from counterfoil.sql.schema.model import Unalterable
from tests.sql.schema.engines import open_engine

ALL, MYSQL = "postgres mysql mariadb duckdb sqlite", "mysql mariadb"
TABLE = "CREATE TABLE t (id INTEGER PRIMARY KEY, name VARCHAR(20), amount DECIMAL(8,2), parent INTEGER{})"
PLAIN, INDEXED = TABLE.format(""), TABLE.format("") + "; CREATE UNIQUE INDEX t_name ON t (name)"
TO_PARENT = ", CONSTRAINT to_parent FOREIGN KEY (parent) REFERENCES t (id) ON DELETE CASCADE"
UPDATED = ", at TIMESTAMP NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP"
VIEW = PLAIN + "; CREATE VIEW v (x, y) AS SELECT id, parent FROM t"
LOW = "(PARTITION low VALUES LESS THAN (5))"
EDITS = {
    "action of a foreign key": ("postgres mysql mariadb sqlite", TABLE.format(TO_PARENT), "CASCADE", "SET NULL"),
    "deferring": ("postgres", TABLE.format(TO_PARENT), "CASCADE", "CASCADE INITIALLY DEFERRED"),
    "cast in a check": ("postgres", TABLE.format(", CHECK (amount::int > 0)"), "::int", ""),
    "collation": ("postgres", PLAIN, "VARCHAR(20)", 'VARCHAR(20) COLLATE "POSIX"'),
    "no collation": ("postgres", TABLE.format(', c TEXT COLLATE "POSIX"'), ' COLLATE "POSIX"', ""),
    "nocase": ("duckdb sqlite", PLAIN, "VARCHAR(20)", "VARCHAR(20) COLLATE NOCASE"),
    "binary collation": (MYSQL, PLAIN, "VARCHAR(20)", "VARCHAR(20) COLLATE utf8mb4_bin"),
    "character set": (MYSQL, TABLE.format(", c VARCHAR(5) CHARACTER SET latin1"), "latin1", "utf8mb4"),
    "on update": (MYSQL, TABLE.format(UPDATED), " ON UPDATE CURRENT_TIMESTAMP", ""),
    "comment": (MYSQL, PLAIN + " COMMENT 'old'", "'old'", "'it''s new'"),
    "plain index": (MYSQL, TABLE.format(", KEY by_name (name)"), "(name)", "(name, amount)"),
    "identity": ("postgres", TABLE.format(", n INTEGER GENERATED ALWAYS AS IDENTITY"), "ALWAYS", "BY DEFAULT"),
    "columns of an index": (ALL, INDEXED, "t (name)", "t (name, amount)"),
    "expression of an index": ("postgres mysql duckdb sqlite", INDEXED, "t (name)", "t ((lower(name)))"),
    "rows of an index": ("postgres sqlite", INDEXED + " WHERE name IN ('a', 'b')", "'b'", "'c'"),
    "columns of a view": ("duckdb sqlite", VIEW, "(x, y)", "(y, x)"),
}


def printed(engine):
    with engine.reading() as session:
        return engine.warehouse.definitions.read(session, [("t",), ("v",)]).hashes


@pytest.mark.parametrize(("name", "edit"), [(name, edit) for edit in EDITS for name in EDITS[edit][0].split()])
def test_an_edit_is_made_once_and_keeps_the_rows(request, tmp_path, name, edit):
    engine, (_, sql, old, new) = open_engine(request, name, tmp_path), EDITS[edit]
    engine.run(*sql.split(";"), "INSERT INTO t (id, name, amount) VALUES (1, 'a', 2)")
    before, is_view = printed(engine), "VIEW" in sql
    assert is_view or engine.plan(sql).statements == ()
    engine.apply(sql.replace(old, new))
    assert printed(engine) != before
    assert is_view or engine.plan(sql.replace(old, new)).statements == ()
    assert engine.rows("SELECT id, name FROM t") == [(1, "a")]


@pytest.mark.parametrize(
    ("name", "sql", "old", "new", "cause"),
    [
        ("postgres", "CREATE TABLE t (a INT, b INT) PARTITION BY RANGE (a)", "RANGE (a)", "HASH (b)", "partitioning"),
        ("mysql", f"CREATE TABLE t (a INT, b INT) PARTITION BY RANGE (a) {LOW}", "(a)", "(b)", "partitioning"),
        ("mysql", "CREATE TABLE t (a INT) ENGINE=InnoDB", "InnoDB", "MyISAM", "engine"),
        ("mysql", "CREATE TABLE t (a LONGTEXT)", "LONGTEXT", "JSON", "a to JSON"),
        ("postgres", "CREATE TABLE t (a INT, b INT GENERATED ALWAYS AS (a) STORED)", "a INT", "a BIGINT", "generated"),
        (
            "sqlite",
            "CREATE TABLE t (a INT, b INT)",
            "a INT, b INT",
            "b INT, -- renamed from a\n a INT -- renamed from b\n",
            "trade names",
        ),
    ],
)
def test_an_edit_that_cannot_be_derived_is_refused(request, tmp_path, name, sql, old, new, cause):
    engine = open_engine(request, name, tmp_path)
    engine.run(sql)
    assert engine.plan(sql).statements == ()
    with pytest.raises(Unalterable, match=cause):
        engine.plan(sql.replace(old, new))


def test_a_rename_may_take_the_name_that_another_frees(engine):
    engine.run("CREATE TABLE t (amount INTEGER, net INTEGER)", "INSERT INTO t VALUES (120, 100)")
    sql = "CREATE TABLE t (\n gross INTEGER, -- renamed from amount\n amount INTEGER -- renamed from net\n)"
    assert [change.losses for change in engine.apply(sql).changes] == [()]
    assert engine.rows("SELECT gross, amount FROM t") == [(120, 100)]
    assert engine.plan(sql).statements == ()


def test_a_wider_serial_gets_a_wider_sequence(request, tmp_path):
    engine = open_engine(request, "postgres", tmp_path)
    engine.run('CREATE TABLE "It\'s" (id SERIAL)')
    engine.apply('CREATE TABLE "It\'s" (id BIGSERIAL)')
    assert engine.rows("SELECT max_value FROM pg_sequences") == [(2**63 - 1,)]


@pytest.mark.parametrize(
    ("dialect", "old", "new", "lost"),
    [
        ("postgres", "double precision", "numeric", "last digits"),
        ("postgres", "text", "name", "63 bytes"),
        ("mysql", "varchar(9)", "char(9)", "spaces at the end"),
        ("mysql", "varbinary(5)", "binary(9)", "length"),
    ],
)
def test_a_type_that_changes_values_quietly_is_a_loss(dialect, old, new, lost):
    assert lost in narrowing(old, new, dialect)
