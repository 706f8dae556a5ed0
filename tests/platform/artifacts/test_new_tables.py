import pytest

from counterfoil.errors import Conflict, Forbidden, NotFound
from tests.scripted_model import finish, save

DDL = "CREATE TABLE new_totals (day DATE PRIMARY KEY, total INTEGER)"
LOAD = "DELETE FROM new_totals; INSERT INTO new_totals (day, total) SELECT day, SUM(amount) FROM orders GROUP BY day"
BOTH = [save("totals_ddl", DDL), save("totals", LOAD)]


def structure(shop, artifact):
    return shop.author.artifacts.revision(artifact).report.levels["structure"]


def test_a_load_is_unchecked_until_a_person_accepts_its_target(shop):
    ddl, load = shop.ask([*BOTH, finish()]).artifacts
    assert (ddl.delivered, load.delivered) == (True, True)
    assert structure(shop, load.id).status == "unchecked"
    assert "target proposed" in structure(shop, load.id).reason
    with pytest.raises(NotFound):
        shop.author.sources.table(shop.name, "new_totals")

    shop.author.artifacts.accept(ddl.id, 1)

    assert shop.author.sources.table(shop.name, "new_totals").origin == "accepted"
    assert structure(shop, load.id).status == "passed"


def test_a_load_is_checked_against_the_proposal(shop):
    command = shop.ask([save("totals_ddl", DDL), save("totals", LOAD.replace("(day, total)", "(day, sum)")), finish()])

    assert command.status == "failed"


def test_a_load_is_not_delivered_without_its_definition(shop):
    assert "Deliver the two together" in shop.ask([*BOTH, finish(artifacts=["totals"])]).reason


def test_a_load_is_checked_again_when_its_proposal_changes(shop):
    command = shop.ask(BOTH, [save("totals_ddl", DDL.replace("total INTEGER", "cents INTEGER"))], [finish()])

    assert "earlier proposal of new_totals" in command.reason


def test_a_load_is_checked_again_when_its_proposed_target_is_defined_otherwise(shop):
    def after_an_import():
        shop.admin.sources.import_dump(shop.name, DDL.replace("total INTEGER", "cents INTEGER").encode())
        return [finish()]

    assert "earlier proposal of new_totals" in shop.ask(BOTH, after_an_import, [finish()]).reason


def test_another_conversations_proposal_is_no_evidence(shop):
    shop.ask([*BOTH, finish()])

    assert shop.ask([save("totals", LOAD), finish()]).status == "failed"


def test_accepting_takes_a_person_with_write_on_the_table(shop):
    ddl = shop.author.artifacts.create(shop.name, "totals_ddl", DDL).artifact
    reader = shop.user(tables=["*"], write=[])
    agent = shop.service.user("author", name=shop.author.name, agent=True)

    for user in reader, agent:
        with pytest.raises(Forbidden):
            user.artifacts.accept(ddl, 1)


def test_a_create_never_shadows_a_trusted_table(shop):
    ddl = shop.author.artifacts.create(shop.name, "totals_ddl", DDL).artifact
    shop.admin.sources.import_dump(shop.name, b"CREATE TABLE new_totals (day DATE, total INTEGER, tax INTEGER)")

    assert "destroys_data" in [risk.code for risk in shop.author.artifacts.revision(ddl).report.risks]
    with pytest.raises(Conflict):
        shop.author.artifacts.accept(ddl, 1)
    assert len(shop.author.sources.table(shop.name, "new_totals").definition.columns) == 3


def test_a_model_cannot_invent_its_input(shop):
    assert shop.ask([BOTH[0], save("sum", "SELECT SUM(total) FROM new_totals"), finish()]).status == "failed"
    assert shop.ask([*BOTH, save("sum", "SELECT SUM(total) FROM new_totals"), finish()]).status == "succeeded"


def test_a_load_gets_a_new_report_when_only_its_proposal_is_revised(shop):
    first = shop.ask([*BOTH, finish()])
    renamed = save("totals_ddl", DDL.replace("total INTEGER", "cents INTEGER"))

    second = shop.ask([renamed], [finish()], conversation=first.conversation)

    assert "totals relies on this definition" in shop.heard(second)
    assert structure(shop, first.artifacts[1].id).status == "failed"
