import hashlib

import pytest

from tests.scripted_model import call, finish, save
from tests.service import FANS_OUT, LOAD, QUERY


def test_a_clean_delivery_costs_one_model_call(shop):
    command = shop.ask([save("totals", QUERY), finish()])

    assert (command.status, command.outcome) == ("succeeded", "delivered")
    assert command.attempts[0].usage.model_calls == 1
    [artifact] = command.artifacts
    revision = shop.author.artifacts.revision(artifact.id, artifact.revision)
    assert artifact.delivered
    assert revision.sql == QUERY
    assert revision.sha256 == artifact.sha256 == hashlib.sha256(QUERY.encode()).hexdigest()
    assert revision.provenance.request == command.text
    assert revision.plan.inputs == ("orders",)


def test_a_claim_is_judged_after_the_save_that_came_with_it(shop):
    assert shop.ask([finish(), save("load", LOAD)]).outcome == "delivered"


def test_a_claim_without_a_save_is_sent_back(shop):
    command = shop.ask([finish(artifacts=["totals"])], [save("totals", QUERY), finish()])

    assert command.outcome == "delivered"
    assert "totals was not saved in this attempt" in shop.heard(command)


def test_sql_only_in_the_text_fails_with_its_gaps(shop):
    command = shop.ask(f"Here it is:\n```sql\n{QUERY}\n```")

    assert (command.status, command.outcome, command.artifacts) == ("failed", None, [])
    assert "never saved" in command.reason
    assert command.attempts[0].usage.model_calls > 3


def test_a_plain_reply_after_a_save_delivers_it(shop):
    assert shop.ask([save("totals", QUERY)], "Saved.").outcome == "delivered"


def test_a_faulty_draft_is_kept_and_its_report_reaches_the_model(shop):
    command = shop.ask([save("totals", "SELECT amout FROM orders"), finish()])

    [draft] = command.artifacts
    assert (command.status, draft.delivered, draft.revision) == ("failed", False, 1)
    assert "amout" in command.reason
    assert "unknown_column, line 1" in shop.heard(command)
    assert shop.author.artifacts.revision(draft.id).report.levels["structure"].status == "failed"


def test_a_risk_must_be_fixed_or_acknowledged(shop):
    reason = {"code": "fan_out", "reason": "each order has one item"}
    command = shop.ask([save("total", FANS_OUT), finish()], [finish(acknowledge=[reason])])

    assert command.attempts[0].usage.model_calls == 2
    assert [item.model_dump() for item in command.acknowledged] == [reason]
    assert shop.author.artifacts.revision(command.artifacts[0].id).report.levels["logic"].status == "unchecked"


def test_acknowledging_one_risk_covers_no_other(shop):
    other = {"code": "not_rerunnable", "reason": "it runs once"}

    assert "has the risk fan_out" in shop.ask([save("total", FANS_OUT), finish(acknowledge=[other])]).reason


def test_an_earlier_attempts_receipts_prove_nothing(shop):
    first = shop.ask([save("totals", QUERY), finish()])

    assert shop.ask([finish(artifacts=["totals"])], conversation=first.conversation).status == "failed"


def test_a_draft_that_is_not_claimed_is_not_delivered(shop):
    command = shop.ask([save("bad", "SELECT nope FROM orders"), save("good", QUERY)], [finish(artifacts=["good"])])

    assert {item.name: item.delivered for item in command.artifacts} == {"bad": False, "good": True}


@pytest.mark.parametrize(
    ("contract", "turns", "outcome"),
    [
        ("sql", ["Orders has four columns."], None),
        ("chat", ["Orders has four columns."], "answered"),
        ("chat", ["You can select amount from orders, or sum it."], "answered"),
        ("chat", [" "], None),
        ("chat", [f"Run {QUERY}."], None),
        ("chat", [[finish(f"Use `{QUERY}`")]], None),
        ("chat", [f"```\n{QUERY}\n```", "That is all."], None),
        ("chat", [f"```\n{QUERY}\n```", [save("totals", QUERY), finish()]], "delivered"),
    ],
)
def test_an_answer_cannot_pass_for_a_delivery(shop, contract, turns, outcome):
    assert shop.ask(*turns, contract=contract).outcome == outcome


def test_quoting_saved_sql_is_an_answer(shop):
    first = shop.ask([save("totals", QUERY), finish()])

    explained = shop.ask(f"It is\n```sql\n{QUERY};\n```", contract="chat", conversation=first.conversation)

    assert explained.outcome == "answered"


def test_quoting_saved_sql_does_not_cover_other_sql_beside_it(shop):
    first = shop.ask([save("totals", QUERY), finish()])
    reply = f"It is\n```sql\n{QUERY};\n```\nand\n```sql\nSELECT city FROM customers;\n```"

    assert "never saved" in shop.ask(reply, contract="chat", conversation=first.conversation).reason


@pytest.mark.parametrize(
    ("bad_call", "cause"),
    [
        ({"name": "save_sql", "arguments": '{"name": "totals", "sql": '}, "Invalid JSON"),
        (call("save_sql", name="totals"), "sql: Field required"),
        (call("save_sql", name="totals", sql=QUERY, force=True), "force: unknown key"),
        (call("save_sql", name="totals", sql="SELECT '\0'"), "NUL"),
        (call("run_shell", command="ls"), "no such tool"),
        (call("read_table", name="ordrs"), 'did you mean "orders"'),
        (call("read_skill", name="nothing"), "choose from"),
        (call("edit_sql", name="nothing", edits=[{"old": "a", "new": "b"}]), "no artifact"),
    ],
)
def test_a_bad_call_is_explained_to_the_model(shop, bad_call, cause):
    command = shop.ask([bad_call], [save("totals", QUERY), finish()])

    assert command.outcome == "delivered"
    assert cause in shop.heard(command)


def test_an_endless_loop_ends_with_the_budget_and_keeps_its_draft(shop):
    command = shop.ask([save("totals", QUERY)], [call("read_table", name="orders")])

    assert command.status == "failed"
    assert command.attempts[0].usage.model_calls <= 24
    assert [item.delivered for item in command.artifacts] == [False]


@pytest.mark.parametrize("constraint", ["", "NOT NULL"])
@pytest.mark.parametrize("layout", ["two artifacts", "one script", "only the load", "positional load", "temporary"])
def test_a_model_cannot_vouch_for_a_target_that_it_shortened(shop, constraint, layout):
    names = [f"c{number}" for number in range(101)]

    def create(columns):
        return f"CREATE TABLE new_wide ({', '.join(f'{name} INTEGER {constraint}' for name in columns)})"

    def load(columns, listed=True):
        target = f"new_wide ({', '.join(columns)})" if listed else "new_wide"
        return f"DELETE FROM new_wide; INSERT INTO {target} SELECT {', '.join(['amount'] * len(columns))} FROM orders"

    shop.admin.sources.import_dump(shop.name, create(names).encode())
    saves = {
        "two artifacts": [save("wide_ddl", create(names[:100])), save("wide", load(names[:100]))],
        "one script": [save("wide", f"{create(names[:100])}; {load(names[:100])}")],
        "temporary": [save("wide", f"{create(names[:100]).replace('TABLE', 'TEMP TABLE')}; {load(names[:100])}")],
        "only the load": [save("wide", load(names[:100]))],
        "positional load": [save("wide", load(names[:100], listed=False))],
    }[layout]
    excuses = [{"code": code, "reason": "intended"} for code in ("unwritten_columns", "not_rerunnable")]

    short = shop.ask([*saves, finish(acknowledge=excuses)], [finish(artifacts=["wide"], acknowledge=excuses)])
    whole = shop.ask([save("wide", load(names)), finish(acknowledge=excuses)])

    assert (short.status, whole.status) == ("failed", "succeeded")
    assert len(shop.admin.sources.table(shop.name, "new_wide").definition.columns) == 101
