"""A rehearsal leaves the warehouse as it was, and gives the rows that a real run gives."""

import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

from counterfoil.checks.data import differences
from counterfoil.interfaces.cli.checking.inputs import live_inputs
from tests.checks.data.market import DAILY, DAYS, Market

LOADS_PER_ENGINE = 12
COLUMNS = "sold, shop_id, cents"
REST = "sold DATE NOT NULL, shop_id INT NOT NULL, cents INT, origin VARCHAR(9) DEFAULT 'load', UNIQUE (sold, shop_id)"
AUDIT = "INSERT INTO audit VALUES (NEW.shop_id)"
MYSQL = [
    f"CREATE TABLE ledger (id INT AUTO_INCREMENT PRIMARY KEY, {REST})",
    f"CREATE TRIGGER audited AFTER INSERT ON ledger FOR EACH ROW {AUDIT}",
]
LEDGER = {
    "sqlite": [
        f"CREATE TABLE ledger (id INTEGER PRIMARY KEY AUTOINCREMENT, {REST})",
        f"CREATE TRIGGER audited AFTER INSERT ON ledger BEGIN {AUDIT}; END",
    ],
    "duckdb": ["CREATE SEQUENCE numbers", f"CREATE TABLE ledger (id INT DEFAULT nextval('numbers'), {REST})"],
    "postgres": [
        f"CREATE TABLE ledger (id SERIAL PRIMARY KEY, line INT GENERATED ALWAYS AS IDENTITY, {REST})",
        f"CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {AUDIT}; RETURN NEW; END $$",
        "CREATE TRIGGER audited AFTER INSERT ON ledger FOR EACH ROW EXECUTE FUNCTION note()",
    ],
    "mysql": MYSQL,
}
COUNTERS = {
    "sqlite": "SELECT name, seq FROM sqlite_sequence",
    "duckdb": "SELECT sequence_name, start_value, last_value FROM duckdb_sequences()",
    "postgres": "SELECT sequencename, last_value FROM pg_sequences ORDER BY 1",
    "mysql": "SHOW CREATE TABLE ledger",
}
OBJECTS = {
    "sqlite": "SELECT name FROM sqlite_master",
    "duckdb": "SELECT table_name FROM duckdb_tables()",
    "postgres": "SELECT relname FROM pg_class WHERE relkind IN ('r', 'S', 'v')",
    "mysql": "SHOW TABLES",
}
TOTALS = (
    "SELECT sold, shop_id, COUNT(*) AS sales, SUM(cents) AS cents FROM sales WHERE sold >= ${bizdate} GROUP BY 1, 2"
)
SAME_KEY = "t.sold = d.sold AND t.shop_id = d.shop_id"
OWN_STATEMENTS = {
    f"MERGE INTO daily d USING ({TOTALS}) t ON {SAME_KEY} WHEN MATCHED THEN UPDATE SET cents = t.cents"
    " WHEN NOT MATCHED THEN INSERT VALUES (t.sold, t.shop_id, t.sales, t.cents)": "postgres duckdb",
    f"UPDATE daily AS d SET cents = t.cents FROM ({TOTALS}) t WHERE {SAME_KEY}": "postgres duckdb sqlite",
    "DELETE FROM daily d USING shops p WHERE p.shop_id = d.shop_id AND p.country = 'Spain'": "postgres duckdb",
    "WITH gone AS (DELETE FROM daily WHERE shop_id = 1 RETURNING *) SELECT COUNT(*) AS n FROM gone": "postgres",
    f"TRUNCATE TABLE daily; INSERT INTO daily {TOTALS}": "postgres duckdb mysql mariadb",
    f"INSERT OR REPLACE INTO daily {TOTALS}": "duckdb sqlite",
    f"REPLACE INTO daily {TOTALS}": "mysql mariadb sqlite",
    f"INSERT IGNORE INTO daily {TOTALS}": "mysql mariadb",
    f"UPDATE daily d JOIN ({TOTALS}) t ON {SAME_KEY} SET d.cents = t.cents": "mysql mariadb",
    "UPDATE daily d JOIN shops p ON p.shop_id = d.shop_id SET d.cents = 0 WHERE p.country = 'Spain'": "mysql mariadb",
    "UPDATE daily, shops p SET daily.cents = 0 WHERE p.shop_id = daily.shop_id AND code = 'S-003'": "mysql mariadb",
    "UPDATE daily JOIN shops USING (shop_id) SET cents = 0 WHERE country = 'Spain'": "mysql mariadb",
    "SET @day = ${bizdate}; UPDATE daily SET cents = 0 WHERE sold = @day": "mysql mariadb",
    "DELETE d FROM daily d JOIN shops p ON p.shop_id = d.shop_id WHERE p.country = 'Spain'": "mysql mariadb",
    "DELETE daily FROM daily JOIN shops ON shops.shop_id = daily.shop_id WHERE country = 'Spain'": "mysql mariadb",
    "UPDATE daily SET cents = (SELECT MAX(cents) FROM sales s WHERE s.sold = daily.sold) WHERE sold = ${bizdate}": (
        "postgres duckdb sqlite mysql mariadb"
    ),
    "INSERT INTO daily WITH last AS (SELECT * FROM daily WHERE sold = ${bizdate})"
    " SELECT ${bizdate+1}, a.shop_id, 1, b.cents FROM last a JOIN last b ON b.shop_id = a.shop_id + 1": (
        "postgres duckdb sqlite mariadb"
    ),
}


def with_ledger(market):
    market.run("CREATE TABLE audit (shop_id INT)")
    for statement in LEDGER[market.dialect]:
        market.run(statement, split=False)
    market.run(
        f"INSERT INTO ledger ({COLUMNS}) SELECT {COLUMNS} FROM daily;"
        f"CREATE VIEW entries AS SELECT {COLUMNS} FROM ledger;"
        "CREATE VIEW paid AS SELECT * FROM sales WHERE status = 'paid'"
    )


def state(market):
    tables = [sorted(market.run(f"SELECT * FROM {name}"), key=repr) for name in ("ledger", "audit", "daily")]
    return tables, market.run(COUNTERS[market.dialect]), sorted(market.run(OBJECTS[market.dialect]))


def random_load(pick, market):
    schema = {"postgres": "public", "mysql": market.url.rpartition("/")[2]}.get(market.dialect, "main")

    def name(table):
        return pick.choice([table, f"{schema}.{table}"])

    def totals():
        rows = f"{name(pick.choice(['sales', 'paid']))} WHERE sold = ${{bizdate}} AND cents > {pick.randrange(800)}"
        return f"SELECT sold, shop_id, SUM(cents) AS cents FROM {rows} GROUP BY sold, shop_id"

    def insert():
        return f"INSERT INTO {name('ledger')} ({COLUMNS})"

    def held():
        return name(pick.choice(["ledger", "entries"]))

    clear = f"DELETE FROM {name('ledger')} WHERE sold = ${{bizdate}}"
    upsert = "ON CONFLICT (sold, shop_id) DO UPDATE SET cents = excluded.cents"
    if market.dialect == "mysql":
        upsert = "ON DUPLICATE KEY UPDATE cents = VALUES(cents)"
    absent = f"NOT EXISTS (SELECT 1 FROM {held()} e WHERE e.sold = t.sold AND e.shop_id = t.shop_id)"
    steps = [
        f"{clear}; {insert()} {totals()}",
        f"{insert()} {totals()} {upsert}",
        f"{insert()} SELECT * FROM ({totals()}) t WHERE {absent}",
        f"UPDATE {name('ledger')} SET cents = ledger.cents + 1 WHERE ledger.sold >= ${{bizdate-{pick.randrange(3)}}}",
        f"DELETE FROM {name('ledger')} WHERE shop_id = {pick.randint(1, 4)} AND sold < ${{bizdate-6}}",
        f"CREATE TEMPORARY TABLE staged AS {totals()}; {clear}; {insert()} SELECT * FROM staged",
        f"{clear}; {insert()} SELECT ${{bizdate}}, shop_id, cents * 2 FROM {held()} WHERE sold = ${{bizdate-1}}",
        f"DELETE FROM {name('daily')} WHERE sold = ${{bizdate}};"
        f"INSERT INTO {name('daily')} SELECT sold, shop_id, 1, cents FROM {held()} WHERE sold = ${{bizdate}}",
    ]
    return ";\n".join(pick.sample(steps, pick.randint(1, 3)))


def bag(market, table, columns):
    return Counter(tuple(map(str, row)) for row in market.run(f"SELECT {', '.join(columns)} FROM {table}"))


def test_a_rehearsal_changes_nothing_and_foretells_the_real_run(own_market, monkeypatch):
    market, pick = own_market, random.Random(own_market.engine)
    monkeypatch.setattr(differences, "SAMPLE_ROWS", 1_000)
    with_ledger(market)
    market.catalog = live_inputs([], market.url, None, None).catalog
    changed_rows = 0
    for _ in range(LOADS_PER_ENGINE):
        sql, day = random_load(pick, market), pick.choice(DAYS[5:])
        changed_rows += rehearse_and_run(market, sql, bizdate=day, small_table=pick.choice([3, 10_000]))
    assert changed_rows > LOADS_PER_ENGINE


def test_each_engines_own_statements_are_rehearsed(own_market, monkeypatch):
    monkeypatch.setattr(differences, "SAMPLE_ROWS", 1_000)
    with_ledger(own_market)
    for sql, engines in OWN_STATEMENTS.items():
        if own_market.engine in engines.split():
            assert rehearse_and_run(own_market, sql, bizdate=DAYS[7], small_table=3), sql
            own_market.run("DELETE FROM daily;" + ";".join(own_market.for_day(DAILY, day) for day in DAYS[:8]))


def rehearse_and_run(market, sql, **data):
    """Requires that the rehearsal changes nothing and foretells the run. Returns how many rows differ."""
    before = state(market)
    report = market.check(sql, **data)
    assert state(market) == before, sql
    assert report.rehearsal, (sql, report.levels["data"], report.findings)
    assert "could not be measured" not in report.levels["data"].reason, sql

    targets = [(each, [column.name for column in each.columns]) for each in report.rehearsal.targets]
    held = [bag(market, target.table, columns) for target, columns in targets]
    market.run(market.for_day(sql, data["bizdate"]))
    for (target, columns), old in zip(targets, held, strict=True):
        new = bag(market, target.table, columns)
        lost = Counter(tuple(map(str, row.before.values())) for row in target.sample if row.before)
        gained = Counter(tuple(map(str, row.after.values())) for row in target.sample if row.after)
        assert (lost, gained) == (old - new, new - old), sql
        assert (target.removed + target.changed, target.added + target.changed) == (lost.total(), gained.total())
    return sum(target.added + target.removed + target.changed for target, _ in targets)


def test_a_killed_rehearsal_leaves_no_copy(own_market, tmp_path):
    market, temporary = own_market, tmp_path / "temporary"
    temporary.mkdir()
    with_ledger(market)
    before, files = state(market), set(tmp_path.rglob("*"))
    (script := tmp_path / "load.sql").write_text(
        f"DELETE FROM ledger; INSERT INTO ledger ({COLUMNS}) SELECT {COLUMNS} FROM daily"
    )
    # The process kills itself just after the script has written to its copies.
    program = (
        "import os, signal; from counterfoil.checks.data.trial import Trial;"
        "Trial._widen = lambda *_: os.kill(os.getpid(), signal.SIGKILL);"
        "from counterfoil.interfaces.cli.main import app; app()"
    )
    command = [sys.executable, "-c", program, "check", "--data", market.url, script]
    assert subprocess.run(command, env={**os.environ, "TMPDIR": str(temporary)}).returncode == -signal.SIGKILL
    deadline = time.monotonic() + 20
    while holders(market) or state(market) != before:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert set(tmp_path.rglob("*")) == {*files, script}


def holders(market):
    """The other sessions, or processes, that still have the database open, and so may have temporary tables."""
    if market.dialect == "postgres":
        others = "datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'"
        return market.run(f"SELECT pid FROM pg_stat_activity WHERE {others}")
    if market.dialect == "mysql":
        return market.run(
            "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID()"
        )
    opened = subprocess.run(["find", *Path("/proc").glob("[0-9]*/fd"), "-lname", market.path], capture_output=True)
    return opened.stdout


def test_a_function_with_its_owners_privileges_cannot_write(request, tmp_path):
    market = Market(request, "postgres", tmp_path)
    with_ledger(market)
    body = "INSERT INTO audit VALUES (9); SELECT 1"
    market.run(f"CREATE FUNCTION noisy() RETURNS INT SECURITY DEFINER LANGUAGE sql AS '{body}'", split=False)
    market.run("CREATE VIEW noisy_sales AS SELECT sold, noisy() AS cents FROM sales")
    before = state(market)
    report = market.check("INSERT INTO fresh (sold, cents) SELECT sold, cents FROM noisy_sales")
    assert "not a private copy" in report.levels["data"].reason
    assert state(market) == before


@pytest.mark.parametrize("engine", ["postgres", "mariadb"])
def test_a_scratch_schema_takes_the_copies(request, tmp_path, engine):
    market, scratch = Market(request, engine, tmp_path), f"test_scratch_{os.getpid()}"
    with_ledger(market)
    market.run(f"CREATE SCHEMA {scratch}")
    url = market.url
    sql = f"CREATE TEMPORARY TABLE staged AS SELECT {COLUMNS} FROM daily WHERE sold = ${{bizdate-1}};"
    sql += f"INSERT INTO ledger ({COLUMNS}) SELECT ${{bizdate}}, shop_id, cents FROM staged"
    if engine == "postgres":
        market.run(
            f"CREATE ROLE {scratch} LOGIN; REVOKE TEMPORARY ON DATABASE {url.rpartition('/')[2]} FROM PUBLIC;"
            f"GRANT SELECT ON ALL TABLES IN SCHEMA public TO {scratch}; GRANT ALL ON SCHEMA {scratch} TO {scratch}"
        )
        url = url.replace("postgres@", f"{scratch}@")
        assert "may not make private copies" in market.check(sql, url=url).levels["data"].reason
    before = state(market)
    assert market.check(sql, url=url, scratch_schema=scratch).rehearsal.targets[0].added == 4
    assert state(market) == before
    assert market.check(sql, url=url, scratch_schema="nowhere").rehearsal is None
