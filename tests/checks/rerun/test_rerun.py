import pytest

from counterfoil.checks.rerun import rerun_safety
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl
from counterfoil.sql.rows.generate import generate_rows
from counterfoil.sql.script import parse_script
from counterfoil.sql.translation.translate import translate

DDL = """
CREATE TABLE events (id INT PRIMARY KEY, kind TEXT NOT NULL, at TIMESTAMP NOT NULL);
CREATE TABLE log (n SERIAL PRIMARY KEY, id INT, token UUID, loaded TIMESTAMP DEFAULT now());
CREATE TABLE stamped (id INT, loaded TIMESTAMP, PRIMARY KEY (id, loaded));
CREATE VIEW unlogged AS SELECT id FROM events WHERE id NOT IN (SELECT id FROM log);
"""


def judged(sql, ddl=DDL, dialect="postgres", **options):
    return rerun_safety(bind(parse_script(sql, dialect), Catalog.of(dialect, read_ddl(ddl, dialect).tables)), **options)


def test_a_quick_trial_finds_a_plain_append_and_never_passes():
    append = "INSERT INTO log (id) SELECT id FROM events"

    unsafe, safe = (judged(sql, thorough=False) for sql in (append, f"DELETE FROM log; {append}"))

    assert [finding.code for finding in unsafe.findings] == ["not_rerunnable"]
    assert (safe.verdict.status, list(safe.findings)) == ("unchecked", [])


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM log; INSERT INTO log (id, token) SELECT id, gen_random_uuid() FROM events",
        "DELETE FROM log; INSERT INTO log (id, loaded) SELECT id, now() FROM events WHERE at >= CURRENT_DATE - 1",
        "INSERT INTO log (id) SELECT id FROM unlogged",
        "TRUNCATE log; INSERT INTO log (id) SELECT id FROM events WHERE kind = ${k} AND at >= ${since} AND id > ${n}",
        "DROP TABLE IF EXISTS made; CREATE TABLE made AS SELECT id FROM events",
    ],
    ids=["ids and load times", "the clock", "a view of the target", "parameters without values", "a rebuilt table"],
)
def test_a_safe_load_passes(sql):
    assert judged(sql).verdict.status == "passed"


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        ("INSERT INTO stamped SELECT id, now() FROM events ON CONFLICT DO NOTHING", "from 1 row to 2"),
        ("CREATE TABLE made AS SELECT id FROM events", "drop the table first"),
    ],
)
def test_an_unsafe_load_is_a_risk_that_says_why(sql, words):
    (finding,) = judged(sql).findings
    assert (finding.code, finding.severity, finding.level) == ("not_rerunnable", "risk", "logic")
    assert words in finding.message
    assert finding.counterexample.rows["events"]


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("INSERT INTO log (id) SELECT id FROM events WHERE id > 5 AND id < 3", "line 1 wrote no rows"),
        ("DELETE FROM log;\nINSERT INTO log (id) SELECT id FROM events WHERE md5(kind) = 'a'", "line 2 wrote no rows"),
        ("INSERT INTO log (id) SELECT own_function(id) FROM events", "OWN_FUNCTION has no faithful translation"),
    ],
)
def test_a_run_that_wrote_nothing_proves_nothing(sql, reason):
    verdict = judged(sql).verdict
    assert (verdict.status, verdict.only_risks) == ("unchecked", False)
    assert reason in verdict.reason


@pytest.mark.parametrize(
    "rows",
    [
        "SELECT id FROM hooks WHERE body ->> 'kind' = 'paid' AND (body ->> 'cents')::int > 500",
        "SELECT id FROM hooks, unnest(tags) AS tag",
        "SELECT id FROM (SELECT id, n - lag(n) OVER (PARTITION BY event ORDER BY id) AS up FROM hooks) h WHERE up > 0",
    ],
    ids=["members of JSON", "items of an array", "the row before"],
)
def test_generated_rows_reach_the_target_through(rows):
    ddl = DDL + "CREATE TABLE hooks (id INT PRIMARY KEY, event INT, n INT, body JSONB, tags TEXT[]);"
    assert [finding.code for finding in judged(f"INSERT INTO log (id) {rows}", ddl).findings] == ["not_rerunnable"]


def test_an_outer_join_can_miss_a_parent_that_a_foreign_key_requires():
    ddl = DDL + "CREATE TABLE hooks (event INT NOT NULL REFERENCES events);"
    sql = """INSERT INTO log (id) SELECT e.id FROM hooks h LEFT JOIN events e ON e.id = h.event AND e.kind <> 'test'
             WHERE NOT EXISTS (SELECT 1 FROM log WHERE log.id = e.id)"""
    (finding,) = judged(sql, ddl).findings
    assert [event["kind"] for event in finding.counterexample.rows["events"]] == ["test"]


def test_a_risk_concerns_the_sql_and_not_its_layout():
    one, same, other = (
        judged(sql).findings[0].concerns
        for sql in (
            "INSERT INTO log (id) SELECT id FROM events",
            "-- daily\ninsert into LOG (id)\n  select ID from events;",
            "INSERT INTO log (id) SELECT id FROM events WHERE id > 0",
        )
    )
    assert one == same != other


def test_hive_text_is_given_the_form_that_the_script_reads_it_in():
    ddl = """CREATE TABLE pay (amount STRING, paid STRING, ts BIGINT) PARTITIONED BY (ds STRING);
             CREATE TABLE net (total DOUBLE) PARTITIONED BY (ds STRING);"""
    sql = """INSERT INTO net PARTITION (ds = '${bizdate:%Y%m%d}') SELECT SUM(amount) FROM pay
             WHERE ds > '${bizdate-2:%Y%m%d}' AND to_date(paid) = date_sub('${bizdate}', 1) AND amount > 500
               AND from_unixtime(ts, 'yyyy-MM-dd') = '${bizdate}' GROUP BY ds"""
    assert [finding.code for finding in judged(sql, ddl, "hive").findings] == ["not_rerunnable"]


def test_an_expression_that_doubles_at_each_step_is_not_followed_for_ever():
    steps = ", ".join(f"c{n + 1} AS (SELECT id + id - id AS id FROM c{n})" for n in range(40))
    sql = f"WITH c0 AS (SELECT id FROM events), {steps} SELECT SUM(id) FROM c40 WHERE id > 0"
    bound = bind(parse_script(sql, "postgres"), Catalog.of("postgres", read_ddl(DDL, "postgres").tables))
    assert generate_rows(bound)["events"]
    assert translate(bound).statements
    doubling = ", ".join(["id = id + id"] * 40)
    assert "too large" in judged(f"UPDATE t SET {doubling}", "CREATE TABLE t (id INT)", "mysql").verdict.reason
