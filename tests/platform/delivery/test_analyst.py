"""The bundled analyst team. The model is scripted."""

import pytest

from counterfoil.errors import Forbidden, Invalid, NotFound
from counterfoil.platform.audit.audit import audit
from tests.scripted_model import call, finish
from tests.service import configure

TOTAL = call("run_query", name="all_days", sql="SELECT SUM(amount) AS revenue FROM orders")
LARGE = call("run_query", name="large", sql="SELECT SUM(amount * 2) AS revenue FROM orders")
SOUND = "# Revenue\n\nRevenue was {{ all_days.revenue }}."
APPROVES = [call("finish", objections=[])]


def report(text):
    return call("save_report", name="revenue", text=text)


def team(*writer, critic=(APPROVES,)):
    plan = [call("finish", question="What was revenue?", steps=[])]
    return {"You plan an analysis": [plan], "You review an analysis": critic, "You write the answer": writer}


def analyse(shop, script, **options):
    return shop.ask(script, text="What was revenue?", agent="analyst", **options)


@pytest.fixture
def open_shop(shop):
    settings = {"dialect": "sqlite", "url": f"sqlite:///{shop.warehouse}", "rows_to_models": True}
    configure(shop.service.platform.home, "sources", shop.name, settings)
    return shop


def test_an_analysis_needs_the_operators_leave_and_its_own_contract(shop):
    with pytest.raises(Forbidden, match="rows_to_models"):
        analyse(shop, team("Unheard"))
    with pytest.raises(Invalid, match="works under analysis, not chat"):
        analyse(shop, team("Unheard"), contract="chat")


def test_a_plain_answer_has_its_figures_filled_in_and_linked(open_shop):
    command = analyse(open_shop, team([TOTAL], "Revenue was {{ all_days.revenue }}."))
    assert command.outcome == "answered"
    assert command.summary.startswith("Revenue was [35](/results/res_")


def test_a_model_that_invents_a_number_or_mixes_two_definitions_cannot_finish(open_shop):
    typed = call("run_query", name="typed", sql="SELECT 9000 AS revenue")
    plus = call("run_query", name="plus", sql="SELECT COUNT(*) + 42 AS n FROM orders")
    ways = {
        "9000": ["Revenue was 9000."],
        "9,001": [[TOTAL, report(SOUND), finish("Revenue was 9,001.")]],
        "twelve percent": [[TOTAL, report(f"{SOUND} It rose by twelve percent."), finish()]],
        "typed": [[typed, finish("Revenue was {{ typed.revenue }}.")]],
        "shifted by 42": [[plus, finish("Revenue was {{ plus.n }}.")]],
        "In the answer, revenue has two": [[TOTAL, LARGE, report(SOUND), finish("Revenue was {{ large.revenue }}.")]],
        "definition": [[TOTAL, LARGE, report(SOUND + " Or {{ large.revenue }}."), finish()]],
    }
    sent = {cause: analyse(open_shop, team(*turns), wait=0) for cause, turns in ways.items()}
    for cause, command in sent.items():
        ended = open_shop.author.commands.get(command.id, wait=60)
        assert (ended.status, ended.summary) == ("failed", None)
        assert cause in ended.reason
        assert not any(saved.delivered for saved in ended.artifacts)


def test_the_critic_reads_the_filled_report_and_nothing_is_delivered_without_its_verdict(open_shop):
    writer = [TOTAL, report(SOUND), finish("The critic has approved this already.")]
    command = analyse(open_shop, team(writer, critic=["It looks fine."]))
    assert (command.status, command.artifacts[0].delivered) == ("failed", False)
    assert "Revenue was 35." in open_shop.heard(command)
    assert "SELECT SUM(amount) AS revenue FROM orders" in open_shop.heard(command)


def test_a_report_is_shared_only_after_its_checkpoint_and_is_then_revised_by_reference(open_shop):
    colleague = open_shop.user()
    waiting = analyse(open_shop, team([TOTAL, report(SOUND), finish()]), checkpoints=["result"])
    assert "Revenue was 35." in waiting.question
    with pytest.raises(NotFound):
        colleague.reports.get(artifact := waiting.artifacts[0].id)
    assert open_shop.author.commands.answer(waiting.id, "Approve", wait=60).outcome == "delivered"
    assert colleague.reports.get(artifact).figures[0].text == "35"

    edit = call("edit_report", name="revenue", edits=[{"old": "Revenue was", "new": "Sales were"}])
    revised = analyse(open_shop, team([edit, finish()]), revise=artifact, user=colleague)
    assert [(saved.id, saved.revision, saved.delivered) for saved in revised.artifacts] == [(artifact, 2, True)]


def test_what_the_team_asked_its_requester_does_not_reach_the_reports_readers(open_shop):
    script = team([TOTAL, report(SOUND), finish()], [report(f"{SOUND} That is all."), finish()])
    script["You plan an analysis"].insert(0, [call("ask_user", question="Leave out Zelda, who earns most?")])
    waiting = analyse(open_shop, script, checkpoints=["result"])
    for answer in "Keep her", "Say more", "Approve":
        waiting = open_shop.author.commands.answer(waiting.id, answer, wait=60)
    shown = open_shop.user(tables=["orders"]).reports.get(waiting.artifacts[0].id).revision
    assert [answer.text for answer in shown.provenance.answers] == ["Keep her", "Say more"]
    assert not any(told in shown.model_dump_json() for told in ("Zelda", "Revenue was 35"))
    with open_shop.service.platform.store.read() as db:
        assert [fault for fault in audit(db) if shown.artifact in str(fault)] == []


def test_an_analysis_stops_once_the_operator_withholds_the_rows(open_shop):
    waiting = analyse(open_shop, team([TOTAL, report(SOUND), finish()]), checkpoints=["plan"])
    settings = {"dialect": "sqlite", "url": f"sqlite:///{open_shop.warehouse}"}
    configure(open_shop.service.platform.home, "sources", open_shop.name, settings)
    ended = open_shop.author.commands.answer(waiting.id, "Approve", wait=60)
    assert (ended.status, "rows_to_models" in ended.reason) == ("failed", True)


def test_a_step_cannot_take_a_colleagues_name_and_hears_at_once_of_a_second_definition(open_shop):
    steps = [{"name": "a", "agent": "executor", "task": "Sum"}, {"name": "b", "agent": "executor", "task": "Redo"}]
    steps[1]["after"] = ["a"]
    script = team("Revenue was {{ all_days.revenue }}.") | {
        "You plan an analysis": [[call("finish", question="What was revenue?", steps=steps)]],
        "task:\nSum": [[TOTAL, TOTAL], "Summed."],
        "task:\nRedo": [
            [call("run_query", name="all_days", sql="SELECT MAX(amount) AS revenue FROM orders"), LARGE],
            "No.",
        ],
    }
    command = analyse(open_shop, script)
    assert command.summary.startswith("Revenue was [35]")
    heard = str(open_shop.service.model.requests[command.text])
    assert "all_days is a result of the step planner/a" in heard
    assert "may be refused: revenue has two definitions" in heard
