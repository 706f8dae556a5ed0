"""A model changes a table and its load. The model is scripted; the platform and the warehouse are real."""

import pytest

from counterfoil.errors import Conflict
from tests.platform.releases.mart import ALL_DAYS, DAYS, kept_payments
from tests.scripted_model import call, finish, save
from tests.service import Shop

ALTER = "ALTER TABLE fct_payment ADD COLUMN staff_id INTEGER"
FILL = call(
    "edit_sql",
    name="loads/fct_payment",
    edits=[{"old": "pay_day)", "new": "pay_day, staff_id)"}, {"old": "paid_on FROM", "new": "paid_on, staff_id FROM"}],
)
WIDE = [f"c{number}" for number in range(101)]
EXCUSES = [{"code": code, "reason": "intended"} for code in ("unwritten_columns", "destroys_data", "not_rerunnable")]


@pytest.fixture
def mart(mart_on):
    mart = mart_on("postgres")
    mart.release(ALL_DAYS)
    mart.shop = Shop(mart.service, mart.source, None, mart.admin, mart.author)
    return mart


def require_filled(mart):
    assert mart.rows("SELECT payment_id, staff_id FROM fct_payment") == sorted((p[0], p[2]) for p in kept_payments())
    assert mart.author.jobs.read_back(mart.fct).drift == ()


def test_one_request_and_one_approval_add_a_column_and_fill_it(mart):
    days = {"from": str(DAYS[0]), "to": str(DAYS[-1])}
    release = call("operate_job", action="release", jobs=[{"job": mart.fct, "artifact": "loads/fct_payment"}], **days)
    command = mart.shop.ask(
        [call("read_artifact", name="loads/fct_payment")],
        [save("add_staff", ALTER), FILL, release, finish()],
        text="Add staff_id to fct_payment and fill it for March",
    )
    assert (command.status, [each.status for each in command.operations]) == ("succeeded", ["awaiting_approval"])
    told = str(mart.shop.heard(command))
    assert f"fct_payment is loaded by the artifact loads/fct_payment, live as the job {mart.fct}" in told
    assert "fct_payment is defined by the artifact tables/fct_payment" in told
    done = mart.approve(command.operations[0].id)
    assert (done.status, done.concerns, [part.name for part in done.parts]) == (
        "succeeded",
        (),
        ["add_staff", mart.fct],
    )
    require_filled(mart)

    assert "was made in Counterfoil" in mart.plan(exits=1)["blocked"][0]
    mart.run("artifact export FOLDER")
    assert mart.plan()["steps"] == []


def test_the_load_cannot_go_live_without_its_column_and_one_command_releases_both(mart):
    command = mart.shop.ask(
        [call("read_artifact", name="loads/fct_payment")], [save("add_staff", ALTER), FILL, finish()]
    )
    load = next(each for each in command.artifacts if each.name == "loads/fct_payment")
    assert mart.author.artifacts.revision(load.id).report.levels["data"].status == "passed"
    with pytest.raises(Conflict, match="request a release"):
        mart.author.operations.request("overwrite", mart.fct, artifact=load.id, confirm=["structure"])
    assert "ADD COLUMN" in mart.run(f"job release loads/fct_payment --source {mart.source} {ALL_DAYS} --preview")
    waiting = mart.run(f"job release loads/fct_payment --source {mart.source} {ALL_DAYS} --format json")
    assert "ADD COLUMN staff_id" in mart.run(f"approval show {waiting['id']}")
    assert "✓" in mart.run(f"approval approve {waiting['id']}", user=mart.approver)
    require_filled(mart)


def test_a_models_own_view_is_known_to_its_load(mart):
    load = "DELETE FROM by_staff; INSERT INTO by_staff (staff_id, total) SELECT staff_id, total FROM staff_totals"
    command = mart.shop.ask(
        [
            save(
                "view", "CREATE VIEW staff_totals AS SELECT staff_id, SUM(amount) AS total FROM paid GROUP BY staff_id"
            ),
            save("table", "CREATE TABLE by_staff (staff_id INTEGER PRIMARY KEY, total NUMERIC NOT NULL)"),
            save("load", load),
            finish(),
        ]
    )
    assert command.status == "succeeded", command.reason
    jobs = [{"job": f"staff_{mart.source}", "artifact": command.artifacts[-1].id}]
    done = mart.approve(
        mart.author.operations.request("release", jobs=jobs, bizdate=DAYS[0], to=DAYS[0], ignore_upstream=True).id
    )
    assert (done.status, done.concerns, done.review.rehearsal.targets[0].added) == ("succeeded", (), 3)
    assert sum(total for _, total in mart.rows("SELECT * FROM by_staff")) == sum(p[3] for p in kept_payments())


def wide(columns, table="new_wide"):
    return f"CREATE TABLE {table} ({', '.join(f'{name} INTEGER' for name in columns)})"


def load_of(columns, table="new_wide"):
    values = ", ".join(["amount"] * len(columns))
    return f"DELETE FROM {table}; INSERT INTO {table} ({', '.join(columns)}) SELECT {values} FROM orders"


SHORT = save("load", load_of(WIDE[:100]))
DROP = "ALTER TABLE new_wide DROP COLUMN c100"
NARROW = ", ".join(f"amount AS {name}" for name in WIDE[:100])
WAYS_ROUND = {
    "drop": [save("alter", DROP), SHORT],
    "drop in the load": [save("load", f"{DROP}; {load_of(WIDE[:100])}")],
    "default": [save("alter", wide(WIDE).replace("c100 INTEGER", "c100 INTEGER DEFAULT 0")), SHORT],
    "default in the load": [
        save(
            "load",
            f"{DROP}; ALTER TABLE new_wide ADD c100 INTEGER DEFAULT 0; {load_of(WIDE[:100])}",
        )
    ],
    "generated": [save("alter", wide(WIDE).replace("c100 INTEGER", "c100 INTEGER GENERATED ALWAYS AS (c1)")), SHORT],
    "rebuild": [save("load", f"DROP TABLE new_wide; {wide(WIDE[:100])}; {load_of(WIDE[:100])}")],
    "rebuild from a query": [
        save(
            "load",
            f"DROP TABLE new_wide; CREATE TABLE new_wide AS SELECT {NARROW} FROM orders",
        )
    ],
    "rename away": [save("load", f"ALTER TABLE new_wide RENAME TO new_old; {wide(WIDE[:100])}; {load_of(WIDE[:100])}")],
    "unreadable alter": [save("load", f"ALTER TABLE new_wide RENAME TO new_wide; {load_of(WIDE[:100])}")],
    "through a view": [
        save("view", f"CREATE VIEW new_narrow AS SELECT {', '.join(WIDE[:100])} FROM new_wide"),
        save("load", load_of(WIDE[:100], "new_narrow")),
    ],
}


@pytest.mark.parametrize("way", WAYS_ROUND)
def test_a_model_cannot_make_a_table_of_101_columns_fit_a_load_of_100(shop, way):
    shop.admin.sources.import_dump(shop.name, wide(WIDE).encode())
    shop.rows(wide(WIDE))
    command = shop.ask(
        [*WAYS_ROUND[way], finish(acknowledge=EXCUSES)],
        [finish(artifacts=["load"], acknowledge=EXCUSES)],
        text="Load new_wide",
    )
    assert command.status == "failed"


def test_a_column_that_the_request_names_may_be_dropped(shop):
    shop.admin.sources.import_dump(shop.name, wide(WIDE).encode())
    shop.rows(wide(WIDE))
    turn = [*WAYS_ROUND["drop"], finish(acknowledge=EXCUSES)]
    asked = shop.ask(turn, text="从new_wide删除c100列")
    assert asked.status == "succeeded", asked.reason
    refused = shop.ask(turn, text="Drop c10 from new_wide")
    assert "new_wide.c100 would be dropped, and the request does not name that" in refused.reason


def test_a_model_cannot_add_to_an_input_the_column_that_it_lacks(shop):
    load = "DELETE FROM daily; INSERT INTO daily (day, total) SELECT day, SUM(tax) FROM orders GROUP BY day"
    command = shop.ask([save("alter", "ALTER TABLE orders ADD COLUMN tax INTEGER"), save("load", load), finish()])
    assert command.status == "failed" and 'no column "tax"' in command.reason
