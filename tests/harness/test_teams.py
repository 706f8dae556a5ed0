"""Teams, run through the library. The models are functions."""

import asyncio

import pytest

from counterfoil.harness.library import Agent, Budget, Exhausted, FunctionModel, Stage, Team, call, tool
from counterfoil.harness.transcript import Turn

LONG = "Sales by region\n" + "north 10\n" * 200


@tool
def look() -> str:
    """Look at the sales."""
    return LONG


def finish(summary="Done."):
    return [call("finish", summary=summary)]


def verdict(*objections):
    return [call("finish", objections=objections)]


def plan(*steps, **more):
    """Each step is its name, then those that it comes after."""
    planned = [{"name": name, "agent": "worker", "task": f"do {name}", "after": after} for name, *after in steps]
    return [call("finish", question="Why did sales fall?", steps=planned, **more)]


def playing(name, *replies, heard=None, **options):
    def reply(seen):
        if heard is not None:
            heard.append("\n".join(entry.text for entry in seen))
        return FunctionModel.playing(*replies).function(seen)

    return Agent(name, f"You are the {name}.", model=FunctionModel(reply), tools=[look], **options)


def test_a_later_stage_gets_findings_and_references_and_reads_a_result_only_if_it_asks():
    heard = []
    first = playing("first", [call("look")], finish("North fell."))
    second = playing("second", [call("read_result", id="first:1")], "All told.", heard=heard)
    assert Team([first, second]).run("Why?").summary == "All told."
    assert "North fell." in heard[0]
    assert 'read_result "first:1", from look: Sales by region' in heard[0]
    assert "north 10" not in heard[0]
    assert LONG in heard[1]


def test_a_supervisor_routes_only_to_its_own_workers_and_each_sees_what_came_before():
    heard, told = [], []
    tasks = [call("delegate", agent=name, task=f"task {n}") for n, name in enumerate(["stranger", "worker", "worker"])]
    supervisor = playing("boss", tasks, [call("read_result", id="boss/task.2:1")], finish(), heard=heard)
    worker = playing("worker", [call("look")], finish("It is north."), heard=told)
    run = Team([Stage(supervisor, routes=[worker])]).run("Why?")
    assert list(run.steps) == ["boss", "boss/task.2", "boss/task.3"]
    assert "There is no worker stranger; use worker." in heard[1]
    assert LONG not in heard[1]
    assert LONG in heard[2]
    assert ["It is north." in text for text in told] == [False, False, True, True]


def test_independent_steps_run_side_by_side_and_a_dependent_one_waits_for_them():
    together, heard = asyncio.Barrier(3), {}

    async def work(seen):
        name = seen[-1].text.rpartition(" ")[2]
        heard[name] = "\n".join(entry.text for entry in seen)
        if name != "sum":
            await asyncio.wait_for(together.wait(), 20)
        return f"found {name}"

    worker = Agent("worker", "You work.", model=FunctionModel(work))
    planner = playing("planner", plan(("sum", "a", "b"), "a", "b", "c", definitions=["sales: paid orders"]))
    Team([Stage(planner, plans=[worker]), playing("writer", finish())]).run("Why?")
    assert [f"found {name}" in heard["sum"] for name in "abc"] == [True, True, False]
    assert all("sales: paid orders" in text and "Why?" in text for text in heard.values())


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (plan(("a", "b"), ("b", "a")), "wait for one another"),
        (plan(("a", "z")), "names z, which is no step"),
        (plan("a", "a"), "two steps have one name"),
        ([call("finish", question="?", steps=[{"name": "a", "agent": "writer", "task": "x"}])], "no worker writer"),
        ("Sales fell by half.", "A message is no plan"),
    ],
)
def test_a_plan_that_cannot_run_goes_back_to_the_planner(wrong, cause):
    heard = []
    planner = playing("planner", wrong, plan(), heard=heard)
    Team([Stage(planner, plans=[playing("worker", "x")]), playing("writer", finish())]).run("Why?")
    assert cause in heard[1]


def test_the_goal_and_definitions_outlast_compaction():
    heard = []

    @tool
    def page(number: int) -> str:
        """Read a page."""
        return f"page {number}\n" + "words " * 250

    def work(seen):
        heard.append("\n".join(entry.text for entry in seen))
        turns = sum(isinstance(entry, Turn) for entry in seen)
        return [call("page", number=turns)] if turns < 15 else "Read."

    worker = Agent("worker", "You work.", model=FunctionModel(work), tools=[page], budget=Budget(context_tokens=4_000))
    planner = playing("planner", plan("a", definitions=["sales: paid orders"]))
    Team([Stage(planner, plans=[worker]), playing("writer", finish())]).run("Explain the fall")
    assert "left out to save room" in heard[-1]
    assert all(part in heard[-1] for part in ("Explain the fall", "sales: paid orders", "do a"))


def test_a_workers_own_budget_is_a_warning_and_the_teams_is_the_end():
    heard = []
    worker = playing("worker", [call("look")], budget=Budget(model_calls=2))
    stages = [Stage(playing("planner", plan("a")), plans=[worker]), playing("writer", finish(), heard=heard)]
    assert Team(stages).run("Why?").warnings == (
        "the step planner/a did not finish: the budget of 2 model calls ended",
    )
    assert "Not finished" in heard[0]
    with pytest.raises(Exhausted, match="the team's budget of 2 model calls ended"):
        Team(stages, budget=Budget(model_calls=2)).run("Why?")


@pytest.mark.parametrize("claim", [finish("First try."), "First try."])
def test_no_kind_of_claim_gets_round_the_critic(claim):
    heard = []
    critic = Agent(
        "critic",
        "You judge.",
        model=FunctionModel(lambda seen: verdict("Name the region.") if "First try." in seen[-1].text else verdict()),
    )
    run = Team([playing("writer", claim, finish("North."), heard=heard)], critic=critic).run("Why?")
    assert (run.summary, run.warnings) == ("North.", ())
    assert "The critic sent this back:\n- Name the region." in heard[1]


def test_a_critic_sends_work_back_only_so_often_and_its_objection_is_then_shown():
    run = Team([playing("writer", finish())], critic=playing("critic", verdict("Too vague.")), send_backs=2).run("Why?")
    assert sum(isinstance(entry, Turn) for entry in run.steps["writer"]) == 3
    assert run.warnings == ("the critic still objects: Too vague.",)


def test_a_critic_without_a_verdict_is_no_approval():
    with pytest.raises(Exhausted, match="the critic gave no verdict"):
        Team([playing("writer", finish())], critic=playing("critic", "Looks fine to me.")).run("Why?")


def test_a_critic_cannot_make_a_gap_pass_and_is_not_asked_while_one_is_open():
    heard = []
    team = Team([playing("writer", finish())], critic=playing("critic", verdict(), heard=heard))
    with pytest.raises(Exhausted, match="without the receipts"):
        team.run("Why?", done=lambda claim: None if claim.of("look") else "Look first.")
    assert heard == []


def test_a_person_can_change_the_plan_before_any_step_runs_and_sees_the_result():
    answers, asked, heard = iter(["Leave out b", "approve", "Approve."]), [], []
    planner = playing("planner", plan("a", "b"), plan("a"), heard=heard)
    stages = [Stage(planner, plans=[playing("worker", "x")]), playing("writer", finish("North."))]
    run = Team(stages, checkpoints=["plan", "result"]).run("Why?", ask=lambda text: asked.append(text) or next(answers))
    assert list(run.steps) == ["planner", "planner/a", "writer"]
    assert "Leave out b" in heard[1]
    assert ["do b" in asked[0], "do b" in asked[1], "North." in asked[2]] == [True, False, True]


def test_what_the_user_told_the_planner_reaches_every_step():
    heard = []
    planner = playing("planner", [call("ask_user", question="Gross or net?")], plan("a"))
    stages = [Stage(planner, plans=[playing("worker", "x", heard=heard)]), playing("writer", finish(), heard=heard)]
    Team(stages).run("Why?", ask=lambda _: "Net")
    assert [text.count('"Gross or net?". The user answered: Net') for text in heard] == [1, 1]


def test_a_stage_is_given_whole_the_results_that_a_summary_names():
    @tool
    def query(name: str) -> str:
        """Query."""
        return f"Result {name}\n" + f"row of {name}\n" * 100

    heard, asks = [], [call("query", name=name) for name in ("drivers", "scratch")]
    first = Agent("first", "You query.", model=FunctionModel.playing(asks, finish("See drivers.")), tools=[query])
    Team([first, playing("second", finish(), heard=heard)]).run("Why?")
    assert ["row of drivers" in heard[0], "row of scratch" in heard[0]] == [True, False]


def test_steps_that_run_side_by_side_ask_one_question_at_a_time():
    moments = []

    async def ask(_):
        moments.append("asked")
        await asyncio.sleep(0.05)
        moments.append("answered")
        return "Net"

    worker = playing("worker", [call("ask_user", question="Gross or net?")], "Done.")
    Team([Stage(playing("planner", plan("a", "b")), plans=[worker]), playing("writer", finish())]).run("Why?", ask=ask)
    assert moments == ["asked", "answered"] * 2
