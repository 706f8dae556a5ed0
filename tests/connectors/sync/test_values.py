"""Every value arrives as it left, or the run fails."""

import pytest

TYPES = {
    "sqlite": "n BIGINT, d DECIMAL(15,4), f DOUBLE, s TEXT, b BLOB, day DATE, at DATETIME, ok BOOLEAN",
    "duckdb": 'n BIGINT, d DECIMAL(15,4), f DOUBLE, s TEXT, b BLOB, day DATE, "at" TIMESTAMP, ok BOOLEAN',
    "postgres": "n bigint, d numeric(15,4), f float8, s text, b bytea, day date, at timestamp, ok boolean",
    "mysql": "n BIGINT, d DECIMAL(15,4), f DOUBLE, s TEXT, b BLOB, day DATE, at DATETIME(6), ok BOOLEAN",
}
TEXTS = ["中文𠮷😀", "", "\\N", "a\tb\nc\rd\\e'f\"%s ?\x08\x0b", "NULL", " 007 ", "\\.", "长" * 20_000]


def fill(database):
    def text(value):
        return "'" + (value.replace("\\", "\\\\") if database.dialect == "mysql" else value).replace("'", "''") + "'"

    blob = {"postgres": "'\\x00fffe5c'", "duckdb": "unhex('00fffe5c')"}.get(database.dialect, "x'00fffe5c'")
    rest = f"{blob}, '2024-02-29', '2024-03-10 02:30:00.123456', TRUE"
    rows = [
        f"({2**63 - 1 - n}, -12345678901.0001, 0.30000000000000004e0, {text(s)}, {rest})" for n, s in enumerate(TEXTS)
    ]
    database.run(f"INSERT INTO t VALUES {', '.join(rows)}, (0{', NULL' * 7})")


@pytest.mark.parametrize("dialect", [*TYPES, "mariadb"])
def test_values_arrive_as_if_they_had_been_written_there(dialect, target, database):
    source = database(dialect)
    for each in source, target:
        each.run(f"CREATE TABLE t ({TYPES[each.dialect]})")
        fill(each)
    expected = target.run("SELECT * FROM t ORDER BY n")
    target.run("UPDATE t SET s = 'old'")
    result = source.sync(target, "SELECT * FROM t")
    assert (result.error, result.rows_affected) == (None, len(TEXTS) + 1)
    assert target.run("SELECT * FROM t ORDER BY n") == expected


MISFITS = [
    ("1.005", "DECIMAL(10,2)", "rounded"),
    ("1.5", "INTEGER", "rounded"),
    ("100000000.00", "DECIMAL(10,2)", "out of range"),
    ("0.12345678901234567890", "DOUBLE PRECISION", "float would round"),
    ("9007199254740993", "DOUBLE PRECISION", "float would round"),
    ("TIMESTAMP '2024-03-01 10:00:00'", "DATE", "time of day"),
    ("TIMESTAMP '2024-03-01 10:00:00.5'", "TIMESTAMP(0)", "fraction of a second"),
    ("'12 pieces'::text", "INTEGER", "no such value"),
    ("'1701011200000'::text", "TIMESTAMP", "no such value"),
]


def test_a_value_that_an_engine_would_round_fails_the_run(target, database):
    source = database("postgres")
    for number, (value, column, cause) in enumerate(MISFITS):
        target.run(f"CREATE TABLE t{number} (v {column})", f"INSERT INTO t{number} VALUES (NULL)")
        before = target.run(f"SELECT * FROM t{number}")
        result = source.sync(target, f"SELECT {value} AS v", table=f"t{number}")
        assert result.nothing_committed and cause in result.error and 'row 1 does not fit "v"' in result.error
        assert target.run(f"SELECT * FROM t{number}") == before


CHANGED_BY_MYSQL = [
    ("VARCHAR(3)", "'abc  '"),
    ("TINYTEXT", "repeat('中', 100)"),
    ("TEXT CHARACTER SET latin1", "'中'"),
    ("TEXT CHARACTER SET utf8mb3", "'😀'"),
    ("DOUBLE(10,2)", "1.005"),
    ("INT AUTO_INCREMENT PRIMARY KEY", "NULL::int"),
    ("TIMESTAMP NULL", "TIMESTAMPTZ '1960-01-01 00:00:00+00'"),
    ("ENUM('10','20','30')", "'2'::text"),
    ("ENUM('new','paid')", "1"),
    ("ENUM('new','paid')", "'PAID'::text"),
    ("ENUM('new','paid')", "'paid '::text"),
    ("SET('a','b')", "'3'::text"),
    ("SET('a','b')", "'b,a'::text"),
    ("SET('a','b')", "'a,a'::text"),
    ("CHAR(5)", "'ab '::text"),
    ("BINARY(4)", "'\\x01'::bytea"),
]


@pytest.mark.parametrize(
    ("dialect", "column", "value"),
    [
        ("postgres", "varchar(3)", "'abc  '"),
        ("postgres", "real", "16777217"),
        ("postgres", "numeric(5,2)[]", "ARRAY[1.005]"),
        ("postgres", "money", "1.005"),
        *((engine, *case) for engine in ("mariadb", "mysql") for case in CHANGED_BY_MYSQL),
        ("sqlite", "DECIMAL(30,10)", "12345678901234567.89"),
        ("sqlite", "REAL", "'NaN'::float8"),
        ("sqlite", "STRINGY", "'007'"),
        ("sqlite", "STRING", "'007'::text"),
        ("sqlite", "NAME", "'1e3'::text"),
        ("sqlite", "ENUM", "1.50"),
        ("sqlite", "INTEGER PRIMARY KEY", "NULL::int"),
        ("duckdb", "INTEGER[]", "'[1.5]'"),
    ],
)
def test_an_engines_own_quiet_changes_are_refused(dialect, column, value, database):
    target = database(dialect)
    target.run(f"CREATE TABLE t (v {column})")
    result = database("postgres").sync(target, f"SELECT {value} AS v")
    assert result.nothing_committed and "reading the source" not in result.error
    assert target.run("SELECT * FROM t") == []


def test_the_members_of_an_enum_or_a_set_arrive_as_they_are(mysql, database):
    mysql.run(r"CREATE TABLE t (n ENUM('2','1'), e ENUM('it''s, (5)','a\\b','😀'), s SET('a','B'), none SET('a'))")
    query = r"SELECT 1 AS n, e, 'a,B' AS s, '' AS none FROM (VALUES ('it''s, (5)'), ('a\b')) AS v (e)"
    assert database("postgres").sync(mysql, query).error is None
    assert mysql.run("SELECT * FROM t") == [("1", "it's, (5)", "a,B", ""), ("1", "a\\b", "a,B", "")]


def test_sqlites_string_takes_the_text_that_it_keeps(database):
    target = database("sqlite")
    target.run("CREATE TABLE t (v STRING)")
    assert database("postgres").sync(target, "SELECT 'A007' AS v").error is None
    assert target.run("SELECT v FROM t") == [("A007",)]


def test_a_cut_value_is_not_lost_among_many_harmless_warnings(mysql, database):
    target = database("postgres")
    target.run("CREATE TABLE t (v numeric, w numeric)")
    mysql.run("CREATE TABLE s (n INT PRIMARY KEY)", "INSERT INTO s VALUES " + ", ".join(f"({n})" for n in range(2000)))
    query = "SELECT 1 / (n - n) AS v, CAST(IF(n < 1999, 1, n) AS DECIMAL(3,1)) AS w FROM s"
    result = mysql.sync(target, query)
    assert result.nothing_committed and "SHOW WARNINGS" in result.error
    assert mysql.sync(target, query + " WHERE n < 1000").rows_affected == 1000
    assert mysql.sync(target, query + " WHERE n < 1999").rows_affected == 1999
    # These warnings cannot be turned off, so they may hide the one that matters.
    crowded = mysql.sync(target, query.replace("1 / (n - n)", "LN(n - n)"))
    assert crowded.nothing_committed and "SHOW WARNINGS" in crowded.error


def test_a_narrower_column_takes_the_values_that_fit(target, database):
    target.run("CREATE TABLE t (d DECIMAL(5,2), n SMALLINT, day DATE, s VARCHAR(2), f FLOAT4)")
    query = "SELECT 1.5000 AS d, 7.0 AS n, TIMESTAMP '2024-03-01' AS day, '中文' AS s, 0.5 AS f"
    assert database("postgres").sync(target, query).error is None
    ((d, n, day, s, f),) = target.run("SELECT * FROM t")
    assert (float(d), n, str(day), s, f) == (1.5, 7, "2024-03-01", "中文", 0.5)


def test_mysqls_own_types_are_read_exactly(database, mysql):
    source, target = mysql, database("postgres")
    source.run(
        "CREATE TABLE t (d DECIMAL(65,30), u BIGINT UNSIGNED, f FLOAT, bits BIT(8), g VARCHAR(9) CHARSET gbk,"
        " e ENUM('甲','乙'), z INT(5) ZEROFILL, j JSON)",
        f"INSERT INTO t VALUES ({'9' * 35}.{'1' * 30}, {2**64 - 1}, 1234567.875, 200, '汉字', '乙', 7, '[1]')",
    )
    target.run("CREATE TABLE t (d numeric, u numeric(20), f real, bits int, g text, e text, z text, j jsonb)")
    assert source.sync(target, "SELECT * FROM t").error is None
    assert target.run("SELECT d::text, u, f::float8, bits, g, e, z, j FROM t") == [
        (f"{'9' * 35}.{'1' * 30}", 2**64 - 1, 1234567.875, 200, "汉字", "乙", "7", [1])
    ]


def test_a_value_that_the_mysql_query_itself_cuts_fails_the_run(database, mysql):
    target = database("postgres")
    target.run("CREATE TABLE t (v numeric)")
    result = mysql.sync(target, "SELECT CAST(n AS DECIMAL(3,1)) AS v FROM (SELECT 1 AS n UNION SELECT 1000) AS s")
    assert result.nothing_committed and "cut or dropped a value" in result.error


ZONED = {"mysql": "TIMESTAMP(6) NULL", "postgres": "timestamptz", "duckdb": "TIMESTAMPTZ"}
EPOCH = {"mysql": "UNIX_TIMESTAMP(v)", "postgres": "extract(epoch FROM v)", "duckdb": "epoch(v)"}


@pytest.mark.parametrize("dialect", [*ZONED, "mariadb"])
def test_an_instant_stays_itself_whatever_zone_the_sessions_start_in(dialect, database):
    source, middle, back = database("postgres"), database(dialect), database("postgres")
    for each in source, middle, back:
        each.run(f"CREATE TABLE t (v {ZONED[each.dialect]})")
        if each.dialect == "mysql":
            each.url += "?init_command=SET time_zone = '%2B08:00'"
    assert source.sync(middle, "SELECT to_timestamp(1730611800.25) AS v").error is None
    assert middle.sync(back, "SELECT v FROM t").error is None
    for each in middle, back:
        assert float(each.run(f"SELECT {EPOCH[each.dialect]} FROM t")[0][0]) == 1730611800.25


def test_a_time_without_a_zone_is_read_in_the_headers_zone_unless_that_is_ambiguous(database, mysql):
    source, target = mysql, database("postgres")
    target.run("CREATE TABLE t (v timestamptz)")
    query = "SELECT TIMESTAMP '2024-11-03 01:30:00' AS v"
    assert source.sync(target, query, timezone="Asia/Shanghai").error is None
    assert target.run("SELECT (v AT TIME ZONE 'UTC')::text FROM t") == [("2024-11-02 17:30:00",)]
    assert "twice or never" in source.sync(target, query, timezone="America/New_York").error
