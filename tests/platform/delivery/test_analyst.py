"""The bundled analyst team. The model is scripted."""

import pytest

from counterfoil.errors import Forbidden, Invalid, NotFound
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
    ways = {
        "9000": ["Revenue was 9000."],
        "9,001": [[TOTAL, report(SOUND), finish("Revenue was 9,001.")]],
        "twelve percent": [[TOTAL, report(f"{SOUND} It rose by twelve percent."), finish()]],
        "typed": [[typed, finish("Revenue was {{ typed.revenue }}.")]],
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
