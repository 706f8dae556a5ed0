import json

import duckdb
import pytest
import yaml

from counterfoil.interfaces.evaluation.folder import read_run
from tests.processes import run
from tests.scripted_model import ScriptedModel, finish, save

ORDERS = """CREATE TABLE orders (id int PRIMARY KEY, day date NOT NULL, amount int NOT NULL);
INSERT INTO orders VALUES (1, '2024-03-01', 5), (2, '2024-03-01', 6), (3, '2024-03-02', 7), (4, '2024-03-03', 8);"""
LOAD = {
    "target_ddl": "CREATE TABLE daily (day date, total bigint)",
    "bizdates": ["2024-03-01", "2024-03-02", "2024-03-01"],
    "gold_sql": "SELECT day, sum(amount) FROM orders WHERE id < 4 GROUP BY day",
}
APPENDS = "INSERT INTO daily SELECT day, sum(amount) FROM orders WHERE day = ${bizdate} GROUP BY day"
RIGHT = f"DELETE FROM daily WHERE day = ${{bizdate}}; {APPENDS}"
ANSWERS = {
    "right": RIGHT,
    "appends": APPENDS,
    "erases": f"DELETE FROM daily; {APPENDS}",
    "queries": "SELECT day, sum(amount) FROM orders WHERE id < 4 GROUP BY day",
    "strays": f"DELETE FROM orders WHERE id = 4; {RIGHT}",
}
VERDICTS = {"right": "right", "appends": "wrong", "erases": "wrong", "queries": "broken", "strays": "broken"}


@pytest.fixture
def model():
    with ScriptedModel().serving() as scripted:
        yield scripted


@pytest.fixture
def home(tmp_path, model):
    (tmp_path / "databases").mkdir()
    (tmp_path / "databases/dump.sql").write_text(ORDERS)
    with duckdb.connect(tmp_path / "databases/shop.duckdb") as shop:
        shop.execute(ORDERS)
    entry = {"provider": "openai", "model": "m", "base_url": model.url, "api_key": "the-key", "retries": 0}
    own = {"dialect": "duckdb", "url": "duckdb:///databases/shop.duckdb"}
    (tmp_path / "counterfoil.yaml").write_text(yaml.safe_dump({"models": {"default": entry}, "sources": {"own": own}}))
    return tmp_path


def evaluate(home, loads, *options):
    lines = (json.dumps({"id": name, "db": db, "question": name, **LOAD}) for name, db in loads.items())
    (home / "loads.jsonl").write_text("\n".join(lines))
    done = run(home, "eval", home, "--format", "json", "--out", home / "out", *options)
    assert done.stdout, done.stderr
    return json.loads(done.stdout), read_run(home / "out").outcomes


@pytest.mark.parametrize("db", ["shop", "dump"])
def test_a_load_is_scored_by_the_table_that_its_bizdates_leave(home, model, db, request):
    before = (home / "databases/shop.duckdb").read_bytes()
    for name, sql in ANSWERS.items():
        model.plays(name, f"```sql\n{sql}\n```")
    scratch = ["--postgres", request.getfixturevalue("postgres_url")] if db == "dump" else []
    summary, outcomes = evaluate(home, dict.fromkeys(ANSWERS, db), "--baseline", *scratch)
    assert {name: each.verdict for name, each in outcomes.items()} == VERDICTS
    assert (summary["load_accuracy"], summary["query_accuracy"]) == (1 / 5, None)
    assert (home / "databases/shop.duckdb").read_bytes() == before


def test_loads_and_queries_are_reported_apart_and_a_configured_source_is_never_written(home, model):
    query = {"id": "total", "db": "shop", "question": "total", "gold_sql": "SELECT sum(amount) FROM orders"}
    (home / "questions.jsonl").write_text(json.dumps(query))
    model.plays("total", [save("total", "-- All of it\nSELECT sum(amount) AS total FROM orders"), finish()])
    model.plays("right", [save("daily", RIGHT), finish()])
    summary, outcomes = evaluate(home, {"right": "shop", "configured": "own"}, "--values")
    assert [outcomes[name].verdict for name in ("total", "right", "configured")] == ["right", "right", "unscorable"]
    assert (outcomes["total"].size, outcomes["total"].gold_size, summary["size_ratio_median"]) == (9, 7, 9 / 7)
    assert (summary["query_accuracy"], summary["load_accuracy"], summary["setup"]["sees"]) == (1, 1, "values")
