"""Teams in the service. The model is scripted."""

import json
import threading

import pytest
import yaml

from counterfoil.errors import Forbidden, Invalid
from counterfoil.platform.audit.audit import audit
from counterfoil.platform.commands.models import Event
from tests.scripted_model import call, finish, save, tries
from tests.service import QUERY, configure, model_entry

APPROVES = [call("finish", objections=[])]
PLANS = [
    call(
        "finish",
        question="Daily totals",
        steps=[{"name": name, "agent": "reader", "task": f"Read {name}"} for name in ("orders", "salaries")],
    )
]
SCRIPT = {
    "You plan.": [PLANS],
    "You judge.": [APPROVES],
    "You write.": [[save("totals", QUERY), finish()]],
    "task:\nRead orders": [[call("read_table", name="orders")], "It has amounts."],
    "task:\nRead salaries": [[call("read_table", name="salaries")], "It is unknown."],
}


@pytest.fixture(scope="module", autouse=True)
def crew(service):
    def agent(prompt, *tools, **more):
        return {"description": prompt, "prompt": prompt, "tools": list(tools), "skills": [], **more}

    configure(service.platform.home, "models", "small", model_entry(service.model) | {"model": "small"})
    team = {
        "description": "Plans, reads and writes.",
        "stages": [{"agent": "planner", "plans": ["reader"]}, {"agent": "writer"}],
        "critic": "judge",
        "agents": {
            "planner": agent("You plan."),
            "reader": agent("You read.", "read_table", "ask_user", model="small", budget={"model_calls": 5}),
            "writer": agent("You write.", "save_sql"),
            "judge": agent("You judge."),
        },
    }
    file = service.platform.home.path / "contracts/teams/crew.yaml"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(yaml.safe_dump(team))
    yield file
    file.unlink()


def events(shop, command, kind):
    found = (item for item in shop.author.commands.events(command.id) if isinstance(item, Event))
    return [event for event in found if event.data.type == kind]


def test_each_member_has_its_own_model_and_tools_and_only_the_requesters_rights(shop):
    command = shop.ask(SCRIPT, agent="crew")
    assert (command.status, command.outcome, command.attempts[0].usage.model_calls) == ("succeeded", "delivered", 7)
    offered = {
        body["messages"][0]["content"][:9]: (body["model"], [tool["function"]["name"] for tool in body["tools"]])
        for body in shop.service.model.requests[command.text]
    }
    assert offered["You read."] == ("small", ["read_table", "ask_user", "read_result", "finish"])
    assert offered["You write"] == ("scripted", ["save_sql", "read_result", "finish"])
    failed = {event.step: event.data.failed for event in events(shop, command, "result")}
    assert failed == {"planner/orders": False, "planner/salaries": True, "writer": False}
    with shop.service.platform.store.read() as db:
        assert [fault for fault in audit(db) if command.attempts[0].id in str(fault)] == []


def test_an_answer_goes_to_the_step_that_asked_and_no_finished_step_runs_again(shop, crew):
    def asks_once_the_other_has_finished():
        for item in shop.author.commands.events(next(shop.author.commands.list()).id):
            if isinstance(item, Event) and (item.step, item.data.type) == ("planner/orders", "handoff"):
                break
        return [call("ask_user", question="Which table?")]

    waiting = shop.ask(SCRIPT | {"task:\nRead salaries": [asks_once_the_other_has_finished, "None."]}, agent="crew")
    assert waiting.question == "Which table?"
    written = crew.read_text()
    crew.write_text(written.replace("You write.", "You have changed."))
    command = shop.author.commands.answer(waiting.id, "Skip it", wait=60)
    crew.write_text(written)
    assert command.status == "succeeded"
    assert len(shop.service.model.requests[command.text]) == 7
    assert [event.step for event in events(shop, command, "answered")] == ["planner/salaries"]
    assert "The user answered: Skip it" in json.dumps(shop.service.model.requests[command.text][-2])


def test_two_steps_that_both_ask_each_get_their_own_answer(shop):
    asking = {f"task:\nRead {name}": [[call("ask_user", question=name)], "Read."] for name in ("orders", "salaries")}
    command = shop.ask(SCRIPT | asking, agent="crew")
    for _ in asking:
        command = shop.author.commands.answer(command.id, f"planner/{command.question}", wait=60)
    assert command.status == "succeeded"
    assert [event.step == event.data.text for event in events(shop, command, "answered")] == [True, True]


def test_a_worker_that_takes_over_goes_on_from_the_unfinished_step(shop):
    reached, released = threading.Event(), threading.Event()

    def hangs():
        reached.set()
        released.wait(60)
        return "Too late."

    writes = tries(hangs, [save("totals", QUERY), finish()])
    script = SCRIPT | {"You write.": [lambda: turn() if callable(turn := writes()) else turn]}
    command = shop.ask(script, agent="crew", wait=0)
    assert reached.wait(60)
    platform = shop.service.platform
    with platform.store.write() as db:
        platform.queues.enqueue(db, "attempts", command.attempts[0].id, partition="another worker")
    command = shop.author.commands.get(command.id, wait=60)
    released.set()
    assert command.status == "succeeded"
    steps = sorted(event.step for event in events(shop, command, "handoff"))
    assert steps == ["planner", "planner/orders", "planner/salaries", "writer/review.1"]
    assert len(shop.service.model.requests[command.text]) == 8


def test_only_a_person_passes_a_checkpoint(shop):
    waiting = shop.ask(SCRIPT, agent="crew", checkpoints=["plan", "result"])
    assert "orders: Read orders" in waiting.question
    assert len(shop.service.model.requests[waiting.text]) == 1
    with pytest.raises(Forbidden, match="an agent cannot answer at a checkpoint"):
        shop.service.user("author", name=shop.author.name, agent=True).commands.answer(waiting.id, "Approve")
    waiting = shop.author.commands.answer(waiting.id, "Approve", wait=60)
    assert QUERY in waiting.question
    assert not waiting.artifacts[0].delivered
    command = shop.author.commands.answer(waiting.id, "Approve", wait=60)
    assert (command.status, command.attempts[0].usage.model_calls) == ("succeeded", 7)
    with pytest.raises(Invalid, match="sql has no checkpoint for a plan"):
        shop.ask("Unheard", checkpoints=["plan"])


def test_a_worker_whose_model_fails_is_a_warning(shop):
    command = shop.ask(SCRIPT | {"task:\nRead salaries": [400]}, agent="crew")
    assert command.outcome == "delivered"
    assert [warning.partition(":")[0] for warning in command.warnings] == ["the step planner/salaries did not finish"]


def test_a_retry_runs_only_the_steps_that_did_not_finish(shop):
    salaries, writes = tries(400, "It is unknown."), tries(400, 400, [save("totals", QUERY), finish()])
    command = shop.ask(SCRIPT | {"task:\nRead salaries": [salaries], "You write.": [writes]}, agent="crew")
    for _ in range(2):
        assert command.status == "failed"
        shop.author.commands.retry(command.id)
        command = shop.author.commands.get(command.id, wait=60)
    assert command.outcome == "delivered"
    assert [attempt.usage.model_calls for attempt in command.attempts] == [3, 1, 2]
    assert "the step planner/orders was kept from an earlier attempt" in command.warnings
    told_the_writer = json.dumps(shop.service.model.requests[command.text][-2])
    assert all(text in told_the_writer for text in ("It has amounts.", "It is unknown.", "From read_table"))
