import json
import threading

import pytest
import yaml

from counterfoil.errors import TooMany
from tests.scripted_model import Raw, ScriptedModel, call, finish, save, stream
from tests.service import QUERY, configure, model_entry

DELIVER = [save("totals", QUERY), finish()]
WANDER = [[call("search_tables", query=f"word{n}")] for n in range(24)]
PRICES = {"input": 10, "output": 1000}
"""A scripted reply costs 0.011."""
COSTLY = {"prompt_tokens": 10_000, "completion_tokens": 20_000}
"""0.55 at the assumed prices."""


@pytest.fixture
def home(service):
    home = service.platform.home
    yield home
    configure(home, "models", None, {"default": model_entry(service.model)})
    configure(home, "user_limits", None, {})
    (home.path / "contracts/tight.yaml").unlink(missing_ok=True)


def change_model(shop, home, **changes):
    configure(home, "models", "default", model_entry(shop.service.model) | changes)


def limit(shop, home, **limits):
    configure(home, "user_limits", "overrides", {shop.author.name: limits})


def tight(home, **budget):
    (home.path / "contracts").mkdir(exist_ok=True)
    contract = {"description": "Deliver.", "outcomes": ["delivered"], "budget": budget}
    (home.path / "contracts/tight.yaml").write_text(yaml.safe_dump(contract))
    return "tight"


def test_the_fallback_takes_over_in_mid_attempt_and_is_recorded(shop, home):
    with ScriptedModel().serving() as spare:
        spare.scripts, spare.requests = {"Fall back": [None, DELIVER]}, {"Fall back": []}
        configure(home, "models", "spare", {"provider": "anthropic", "model": "b", "base_url": spare.anthropic_url})
        change_model(shop, home, fallback="spare", retries=0)
        shop.service.model.plays("Fall back", [call("read_table", name="orders")], 500)

        command = shop.author.commands.submit(shop.name, "Fall back", wait=60)

    turns = [event.data for event in shop.author.commands.events(command.id) if event.data.type == "turn"]
    assert (command.outcome, command.attempts[0].model) == ("delivered", "b")
    assert [(turn.model, len(turn.setbacks)) for turn in turns] == [("scripted", 0), ("b", 1)]


def test_a_fallback_that_has_moved_gets_no_request(shop, home):
    with ScriptedModel().serving() as old, ScriptedModel().serving() as new:
        configure(home, "models", "spare", model_entry(old))
        change_model(shop, home, fallback="spare", retries=0)
        waiting = shop.ask([call("ask_user", question="Net?")], 500)
        configure(home, "models", "spare", model_entry(new))

        failed = shop.author.commands.answer(waiting.id, "yes", wait=60)

    assert "answered 500" in failed.reason
    assert "spare has changed; retry with the latest" in failed.reason
    assert old.headers == new.headers == []


def test_calls_written_as_text_deliver(shop):
    written = (json.dumps({"name": made["name"], "arguments": json.loads(made["arguments"])}) for made in DELIVER)

    command = shop.ask("\n".join(f"<tool_call>{each}</tool_call>" for each in written))

    assert (command.outcome, command.attempts[0].usage.model_calls) == ("delivered", 1)


def test_what_was_cut_off_neither_runs_nor_answers(shop):
    cut_call = stream([{"tool_calls": [{"index": 0, "id": "c", "function": save("cut", QUERY)}]}], "length")

    command = shop.ask(cut_call, stream([{"content": "It has"}], "length"), "It has four columns.", contract="chat")

    assert (command.summary, command.artifacts) == ("It has four columns.", [])
    assert shop.heard(command).count("cut off") == 2


def test_an_attempt_stays_within_its_tokens_when_the_server_reports_none(shop, home):
    turns = [stream([{"tool_calls": [{"id": "c", "function": made}]}], usage=None) for [made] in WANDER]

    command = shop.ask(*turns, contract=tight(home, tokens=20_000))

    assert "20,000 tokens ended" in command.reason
    assert "Still open: This command must end as delivered" in command.reason
    usage = command.attempts[0].usage
    last_reply = usage.output_tokens / usage.model_calls
    assert 10_000 < usage.tokens - last_reply <= 20_000


def test_an_attempt_stays_within_its_cost(shop, home):
    change_model(shop, home, prices=PRICES)

    command = shop.ask(*WANDER, contract=tight(home, cost=0.1))

    assert "cost budget of 0.1 ended" in command.reason
    assert 0.03 < command.attempts[0].usage.cost <= 0.1


def test_a_model_with_no_prices_is_held_to_the_cost_budget_at_assumed_ones(shop, home):
    turns = [stream([{"tool_calls": [{"id": "c", "function": made}]}], usage=COSTLY) for [made] in WANDER]

    command = shop.ask(*turns, contract=tight(home, cost=1))

    assert "cost budget of 1 ended" in command.reason
    assert "give the model default its own `prices`" in command.reason
    assert (command.attempts[0].usage.model_calls, command.attempts[0].usage.cost) == (2, 0)


@pytest.mark.parametrize(
    ("changes", "is_stopped"),
    [({}, True), ({"prices": {"input": 0, "output": 0}}, False), ({"provider": "vllm"}, False)],
)
def test_daily_cost_holds_for_a_model_with_no_prices_but_not_for_a_free_one(shop, home, changes, is_stopped):
    change_model(shop, home, **changes)
    limit(shop, home, daily_cost=0.5)
    shop.ask(stream([{"content": "Four columns."}], usage=COSTLY), contract="chat")

    command = shop.ask(DELIVER)

    assert command.attempts[0].usage.model_calls == (0 if is_stopped else 1)
    assert ("give `prices` to scripted" in (command.reason or "")) == is_stopped


def test_an_attempt_stays_within_its_time(shop, home):
    assert "0.3 seconds ended" in shop.ask(Raw([30]), contract=tight(home, seconds=0.3), wait=20).reason


def test_replies_that_never_finished_are_still_counted(shop, home):
    change_model(shop, home, retries=0)

    usage = shop.ask(stream([{"content": "half " * 60}], None)).attempts[0].usage

    assert (usage.model_calls, usage.output_tokens) == (0, 100)


def test_a_repeating_model_is_told_once_and_fails_with_its_gaps(shop):
    command = shop.ask([save("totals", "SELECT amout FROM orders")], [call("read_table", name="orders")])

    assert (command.attempts[0].usage.model_calls, shop.heard(command).count("repeating yourself")) == (5, 1)
    assert "kept repeating" in command.reason
    assert "Still open: totals failed the structure check" in command.reason


def test_the_same_claim_may_be_refused_four_times(shop):
    assert shop.ask(*[[finish()]] * 4, DELIVER).outcome == "delivered"


def test_long_sql_is_paged_and_edited_by_what_a_later_page_shows(shop):
    sql = (
        "SELECT\r\n"
        + ",\r\n".join(f"\tamount + {n} AS c{n}  /* {'列' * 60} */" for n in range(400))
        + "\r\nFROM orders"
    )
    artifact = shop.author.artifacts.create(shop.name, "wide", sql).artifact
    old = sql[sql.index("\tamount + 398") : sql.index("AS c399")]
    edit = call("edit_sql", name="wide", edits=[{"old": old, "new": "\t0 "}])

    command = shop.ask([call("read_result", id="prefetched", find="c398")], [edit, finish()], revise=artifact)

    first, second = (request["messages"] for request in shop.service.model.requests[command.text])
    assert "c398" not in str(first)
    assert "The request is to revise wide" in first[-2]["content"]
    assert old in second[-1]["content"]
    assert shop.author.artifacts.revision(artifact).sql == sql.replace(old, "\t0 ")


def test_an_early_answer_outlives_a_long_conversation(shop, home):
    contract = tight(home, context_tokens=8_000)
    first = shop.ask([call("ask_user", question="Which zone?")], [save("first", QUERY), finish()], text="Start here")
    shop.author.commands.answer(first.id, "Shanghai time", wait=60)
    for _ in range(12):
        shop.ask(DELIVER, text="Again, " * 60, conversation=first.conversation, contract=contract)

    last = shop.ask([call("read_result", id="history")], DELIVER, conversation=first.conversation, contract=contract)

    before, after = (str(request["messages"]) for request in shop.service.model.requests[last.text])
    assert 'asked "Which zone?" and was told "Shanghai time"' in before
    assert "delivered first revision 1" in before
    assert before.count("Again, " * 60) <= 6, "at most half of them are told whole"
    assert f"Request 1: {first.text}" in after


def test_attempts_beyond_a_users_places_wait_and_beyond_the_queue_are_refused(shop, home):
    limit(shop, home, attempts_at_once=2, queue_depth=3)
    reached, release = threading.Semaphore(0), threading.Event()

    def held():
        reached.release()
        release.wait(60)
        return DELIVER

    running = [shop.ask(held, wait=0) for _ in range(2)]
    assert all(reached.acquire(timeout=60) for _ in running)
    waiting = [shop.ask(DELIVER, wait=0) for _ in range(3)]
    with pytest.raises(TooMany, match="3 commands in the queue"):
        shop.ask(DELIVER, wait=0)
    assert shop.ask(DELIVER, user=shop.user()).status == "succeeded"
    assert {shop.author.commands.get(command.id).status for command in waiting} == {"queued"}
    shop.author.commands.cancel(waiting.pop(0).id)

    release.set()

    assert {shop.author.commands.get(command.id, wait=60).status for command in running + waiting} == {"succeeded"}


def test_by_default_one_user_runs_64_attempts_at_once(shop):
    together = threading.Barrier(64, timeout=60)

    def once_all_are_here():
        together.wait()
        return "Four columns."

    commands = [shop.ask(once_all_are_here, contract="chat", wait=0) for _ in range(64)]

    assert {shop.author.commands.get(command.id, wait=90).status for command in commands} == {"succeeded"}


@pytest.mark.parametrize("most", [{"daily_tokens": 300}, {"daily_cost": 0.03}])
def test_a_users_daily_limit_stops_the_attempt_and_refuses_the_next_until_it_is_raised(shop, home, most):
    change_model(shop, home, prices=PRICES)
    limit(shop, home, **most)
    shop.ask(DELIVER)

    stopped = shop.ask(*WANDER[:2], DELIVER)

    assert (stopped.status, stopped.attempts[0].usage.model_calls) == ("failed", 2)
    assert "today's limit" in stopped.reason
    refused = shop.author.http.post("/v1/commands", json={"source": shop.name, "text": "More"})
    assert (refused.status_code, refused.json()["code"]) == (429, "spending_limit")
    assert shop.ask(DELIVER, user=shop.user()).status == "succeeded"
    limit(shop, home)
    assert shop.author.commands.retry(stopped.id, wait=60).status == "succeeded"
