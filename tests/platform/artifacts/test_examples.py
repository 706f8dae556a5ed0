import pytest

from counterfoil.errors import Forbidden, Invalid, NotFound
from tests.processes import run
from tests.scripted_model import call, finish, save
from tests.service import FANS_OUT, QUERY

TWO_ORDERS = """
- name: a day's orders add up
  given:
    orders: [{day: 2024-03-01, amount: 10}, {day: 2024-03-01, amount: 32}]
  expect: [{day: 2024-03-01, total: 42}]
"""
LARGEST = QUERY.replace("SUM", "MAX")


@pytest.fixture
def totals(shop):
    return shop.author.artifacts.create(shop.name, "totals", QUERY).artifact


def status(revision):
    return revision.report.levels["examples"].status


def propose(yaml):
    return call("propose_examples", name="totals", yaml=yaml)


def test_examples_run_at_once_and_on_every_later_revision(shop, totals):
    assert status(shop.author.artifacts.add_examples(totals, TWO_ORDERS).revision) == "passed"

    wrong = shop.author.artifacts.revise(totals, 1, sql=LARGEST)

    assert status(wrong) == "failed"
    assert all(figure in wrong.report.findings[0].message for figure in ("42", "32"))


def test_a_model_sees_the_differing_rows_and_cannot_finish(shop, totals):
    shop.author.artifacts.add_examples(totals, TWO_ORDERS)

    command = shop.ask([save("totals", LARGEST), finish()], revise=totals)

    assert "failed the examples check" in command.reason
    assert "total: 42" in shop.heard(command)


def test_an_example_added_after_a_save_is_not_outrun(shop, totals):
    def after_an_example():
        shop.author.artifacts.add_examples(totals, TWO_ORDERS)
        return [finish()]

    assert shop.ask([save("totals", LARGEST)], after_an_example, [finish()], revise=totals).status == "failed"


def test_a_models_example_counts_only_once_a_person_accepts_it(shop):
    command = shop.ask([save("totals", QUERY), propose(TWO_ORDERS)], [finish()])
    totals = command.artifacts[0].id
    [proposed] = shop.author.artifacts.examples(totals)
    assert "examples passed" in shop.heard(command)
    assert (proposed.status, status(shop.author.artifacts.check(totals))) == ("proposed", "unchecked")
    with pytest.raises(Forbidden):
        shop.service.user("author", name=shop.author.name, agent=True).artifacts.accept_example(totals, proposed.id)

    assert status(shop.author.artifacts.accept_example(totals, proposed.id).revision) == "passed"


def test_no_agent_can_change_or_remove_an_accepted_example(shop, totals):
    [accepted] = shop.author.artifacts.add_examples(totals, TWO_ORDERS).examples
    agent = shop.service.user("author", name=shop.author.name, agent=True)

    command = shop.ask([propose(TWO_ORDERS.replace("42", "32"))], [save("totals", LARGEST), finish()], revise=totals)

    assert command.status == "failed"
    assert "only a person can change it" in shop.heard(command)
    with pytest.raises(Forbidden):
        agent.artifacts.remove_example(totals, accepted.id)
    assert list(shop.author.artifacts.examples(totals)) == [accepted]


def test_a_proposal_that_was_replaced_cannot_be_accepted(shop, totals):
    agent = shop.service.user("author", name=shop.author.name, agent=True)
    [reviewed] = agent.artifacts.add_examples(totals, TWO_ORDERS).examples
    agent.artifacts.add_examples(totals, TWO_ORDERS.replace("42", "32"))

    with pytest.raises(NotFound):
        shop.author.artifacts.accept_example(totals, reviewed.id)


def test_a_counterexample_becomes_an_example_that_only_mended_sql_passes(shop):
    artifact = shop.author.artifacts.create(shop.name, "total", FANS_OUT).artifact

    kept = shop.author.artifacts.keep_counterexample(artifact, "fan_out")
    mended = (
        "SELECT SUM(amount) AS total FROM orders o WHERE EXISTS (SELECT 1 FROM items i WHERE i.order_id = o.order_id)"
    )

    assert (status(kept.revision), status(shop.author.artifacts.revise(artifact, 1, sql=mended))) == (
        "failed",
        "passed",
    )


def test_a_malformed_example_names_its_case_and_stores_nothing(shop, totals):
    with pytest.raises(Invalid, match=r"a day's orders add up.*expct"):
        shop.author.artifacts.add_examples(totals, TWO_ORDERS.replace("expect", "expct"))

    assert list(shop.author.artifacts.examples(totals)) == []


def test_the_command_line_adds_examples_and_shows_what_a_revision_changed(shop, totals, tmp_path):
    def counterfoil(*arguments):
        return run(
            tmp_path, "artifact", *arguments, COUNTERFOIL_URL=shop.service.url, COUNTERFOIL_TOKEN=shop.author.token
        )

    (tmp_path / "cases.yaml").write_text(TWO_ORDERS)
    assert counterfoil("example", "add", "totals", tmp_path / "cases.yaml").returncode == 0
    [stored] = shop.author.artifacts.examples(totals)
    [again] = shop.author.artifacts.add_examples(totals, counterfoil("example", "show", "totals").stdout).examples
    shop.author.artifacts.revise(totals, 1, sql=LARGEST)

    shown = counterfoil("diff", "totals").stdout

    assert again.example.model_dump(exclude={"file"}) == stored.example.model_dump(exclude={"file"})
    for expected in f"+{LARGEST}", "column", "only before", "total: 42", "total: 32":
        assert expected in shown
