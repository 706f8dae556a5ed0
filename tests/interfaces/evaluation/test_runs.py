import json
import sqlite3
from contextlib import closing

import pytest
import yaml

from counterfoil.errors import Conflict
from counterfoil.interfaces.evaluation.folder import open_run, read_run
from tests.processes import run
from tests.scripted_model import ScriptedModel, finish, save, tries

GOLD = "SELECT sum(amount) AS never_shown FROM orders"
RIGHT = "SELECT sum(amount) AS total FROM orders"
DELIVERS = [save("total", RIGHT), finish()]
PLAYS = {
    "clean": [DELIVERS],
    "mended": [[save("total", "SELECT sum(amout) FROM orders"), finish()], DELIVERS],
    "talks": [f"```sql\n{RIGHT}\n```"],
    "writes": [[save("total", "DELETE FROM orders WHERE id = 1"), finish()]],
    "outage": [tries(503, DELIVERS)],
    "configured": [DELIVERS],
    "postgres": [DELIVERS],
}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A run with an outage, its resume, and a baseline."""
    home = tmp_path_factory.mktemp("eval")
    (home / "databases").mkdir()
    (home / "databases/big.sql").write_text("CREATE TABLE orders (amount int);")
    with closing(sqlite3.connect(home / "databases/shop.sqlite")) as shop:
        shop.executescript("CREATE TABLE orders (id int PRIMARY KEY, amount int); INSERT INTO orders VALUES (1, 5)")
    places = {"configured": "own", "postgres": "big"}
    lines = ({"id": name, "db": places.get(name, "shop"), "question": name, "gold_sql": GOLD} for name in PLAYS)
    (home / "questions.jsonl").write_text("\n".join(map(json.dumps, lines)))
    with ScriptedModel().serving() as model:
        entry = {"provider": "openai", "model": "m", "base_url": model.url, "api_key": "the-key", "retries": 0}
        own = {"dialect": "sqlite", "url": "sqlite:///databases/shop.sqlite"}
        (home / "counterfoil.yaml").write_text(yaml.safe_dump({"models": {"new": entry}, "sources": {"own": own}}))

        def evaluate(out, *more):
            return run(home, "eval", home, "--model", "new", "--format", "json", "--out", home / out, *more)

        for name, turns in PLAYS.items():
            model.plays(name, *turns)
        seen = {"home": home, "first": evaluate("loop"), "resumed": evaluate("loop"), "loop": dict(model.requests)}
        for name in PLAYS:
            model.plays(name, f"Here:\n```sql\n{RIGHT if name in ('clean', 'talks') else 'SELECT 0'};\n```")
        return seen | {"baseline": evaluate("baseline", "--baseline"), "once": model.requests}


def test_a_providers_failure_is_not_scored_and_only_it_is_asked_again(played):
    first, resumed = (json.loads(played[name].stdout) for name in ("first", "resumed"))
    assert (played["first"].returncode, first["scored"], first["execution_accuracy"]) == (1, 5, 3 / 5)
    assert (played["resumed"].returncode, resumed["scored"], resumed["execution_accuracy"]) == (0, 6, 4 / 6)
    assert [len(played["loop"][name]) for name in ("clean", "outage")] == [1, 2]
    assert len((played["home"] / "loop/results.jsonl").read_text().splitlines()) == resumed["questions"] == 7
    assert "1 skipped" in played["resumed"].stderr


def test_delivery_is_told_apart_from_accuracy(played):
    outcomes = read_run(played["home"] / "loop").outcomes
    assert {name: (each.verdict, each.refused_claims, each.mended) for name, each in outcomes.items()} == {
        "clean": ("right", 0, False),
        "mended": ("right", 1, True),
        "talks": ("undelivered", len(played["loop"]["talks"]), False),
        "writes": ("broken", 0, False),
        "outage": ("right", 0, False),
        "configured": ("right", 0, False),
        "postgres": ("skipped", 0, False),
    }


def test_the_users_rows_store_and_key_are_left_alone(played):
    home = played["home"]
    with closing(sqlite3.connect(home / "databases/shop.sqlite")) as shop:
        assert shop.execute("SELECT * FROM orders").fetchall() == [(1, 5)]
    assert not (home / "counterfoil.db").exists()
    assert not any("the-key" in path.read_text() for path in (home / "loop").iterdir())


def test_the_model_sees_no_gold_and_can_ask_nobody(played):
    assert "never_shown" not in json.dumps([played["loop"], played["once"]])
    assert "ask_" not in json.dumps([tool["function"]["name"] for tool in played["loop"]["clean"][0]["tools"]])
    assert "Profile of orders" in json.dumps(played["loop"]["clean"][0])


def test_the_baseline_asks_once_with_the_schema_and_is_compared_in_pairs(played):
    home, [request] = played["home"], played["once"]["clean"]
    assert "tools" not in request and "CREATE TABLE orders" in json.dumps(request)
    assert json.loads(played["baseline"].stdout)["model_calls_mean"] == 1
    found = json.loads(run(home, "eval", "--compare", home / "baseline", home / "loop", "--format", "json").stdout)
    assert (found["gained"], found["lost"]) == (["configured", "mended", "outage"], ["talks"])
    assert (found["unpaired"], found["significant"]) == (1, False)


def test_a_run_is_not_resumed_under_another_setup(played):
    other = read_run(played["home"] / "baseline").setup
    with pytest.raises(Conflict, match="another model, prompt or skill"), open_run(played["home"] / "loop", other):
        pass
