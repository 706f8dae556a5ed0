from counterfoil.platform.commands.models import Operated
from tests.platform.publishing.desk import DAY
from tests.scripted_model import call, finish, save
from tests.service import FANS_OUT, QUERY


def operate(action, job, **fields):
    return call("operate_job", action=action, job=job, **fields)


def test_create_it_but_do_not_run_it_does_exactly_that(desk, shop):
    command = shop.ask(
        [save("totals", QUERY), operate("create", desk.job, artifact="totals", cron="0 2 * * *"), finish()]
    )
    (operation,) = command.operations
    assert (command.outcome, desk.author.operations.get(operation.id, wait=30).status) == ("delivered", "succeeded")
    assert (desk.state().paused, desk.state().runs, desk.state().sha256) == (True, [], command.artifacts[0].sha256)


def test_the_result_returns_to_the_journal_and_to_the_models_history(desk, shop):
    artifact = desk.save(QUERY)
    turn = [operate("create", desk.job, artifact=artifact), operate("run", desk.job, **{"from": DAY})]
    command = shop.ask(turn, [finish()], contract="chat")
    assert (command.outcome, [item.status for item in command.operations]) == (
        "operated",
        ["succeeded", "awaiting_approval"],
    )
    assert "Nothing has been done yet" in shop.heard(command)
    desk.approve(command.operations[1])
    events = [event.data for event in desk.author.commands.events(command.id)]
    runs = [data.status for data in events if isinstance(data, Operated) and data.action == "run"]
    assert runs == ["awaiting_approval", "running", "succeeded"]
    later = shop.ask([finish()], contract="chat", conversation=command.conversation)
    assert f"run of {desk.job} (revision 1): succeeded" in shop.heard(later)


def test_a_model_chains_two_jobs_and_asks_for_their_backfill_in_one_reply(desk, shop):
    artifact, below = desk.save(QUERY), f"below_{desk.job}"
    turn = [
        operate("create", desk.job, artifact=artifact),
        operate("create", below, artifact=artifact, after=[desk.job]),
        operate("backfill", desk.job, downstream=True, to="2024-03-02", **{"from": DAY}),
    ]
    backfill = shop.ask(turn, [finish()], contract="chat").operations[-1]
    assert (backfill.status, desk.approve(backfill).progress.done) == ("awaiting_approval", 4)


def test_a_model_cannot_confirm_and_its_acknowledgement_is_no_confirmation(desk, shop):
    acknowledged = finish(acknowledge=[{"code": "fan_out", "reason": "Intended."}])
    tries = [operate("create", desk.job, artifact="t", confirm=["fan_out"]), operate("create", desk.job, artifact="t")]
    command = shop.ask([save("t", FANS_OUT), *tries], [acknowledged])
    assert [item.status for item in command.operations] == ["awaiting_confirmation"]
    assert "The user must confirm fan_out" in shop.heard(command)


def test_a_refused_operation_does_not_count_as_operating(desk, shop):
    command = shop.ask([operate("run", "nothing")], [finish("It ran.")], contract="chat")
    assert (command.outcome, command.operations) == ("answered", [])
    assert 'there is no job "nothing"' in shop.heard(command)


def test_a_model_proposes_expectations_for_the_approver_and_cannot_waive_a_guard(desk, shop):
    create = {"artifact": desk.save(), "expect": [{"not_null": ["total"]}]}
    turn = [
        operate("create", desk.job, waive=["shrink"], **create),
        operate("create", desk.job, **create),
        operate("run", desk.job, **{"from": DAY}),
    ]
    command = shop.ask(turn, [finish()], contract="chat")
    assert "waive a default guard" in shop.heard(command) and desk.state().waive == ()
    (tested,) = desk.approve(command.operations[-1]).run.expectations
    assert (tested.name, tested.status) == ("not_null(total)", "passed")
