import pytest

from counterfoil.errors import Conflict, Forbidden
from tests.platform.publishing.desk import LOG
from tests.service import FANS_OUT, QUERY, SHOP

ON_PROPOSED = "DELETE FROM new_log WHERE day = 'a'"


def open_codes(desk, artifact):
    preview = desk.do("preview", artifact=artifact, confirm=())
    return [concern.code for concern in preview.concerns if not concern.confirmation]


def test_a_failed_level_blocks_publishing_with_no_override(desk):
    with pytest.raises(Conflict, match="amout") as caught:
        desk.request("create", artifact=desk.save("SELECT amout FROM orders"), confirm=["structure", "unknown_column"])
    assert caught.value.code == "checks_failed"


def test_confirming_a_level_never_covers_a_risk(desk):
    artifact = desk.save(FANS_OUT)
    with pytest.raises(Conflict, match="fan_out") as caught:
        desk.request("create", artifact=artifact, confirm=["logic", "structure", "engine"])
    assert caught.value.code == "unconfirmed"
    (concern,) = desk.do("create", artifact=artifact, confirm=["fan_out"]).concerns
    assert (concern.code, concern.confirmation.user) == ("fan_out", desk.author.name)


def test_confirming_what_needs_no_confirmation_covers_nothing_later(desk):
    artifact = desk.create(QUERY, confirm=["fan_out"])
    desk.revise(artifact, FANS_OUT)
    assert open_codes(desk, artifact) == ["fan_out"]


def test_a_preview_confirms_nothing(desk):
    artifact = desk.save(FANS_OUT)
    desk.do("preview", artifact=artifact, confirm=["fan_out"])
    assert open_codes(desk, artifact) == ["fan_out"]


def test_a_risks_confirmation_lasts_while_its_sql_is_unchanged(desk):
    artifact = desk.create(FANS_OUT, confirm=["fan_out"])
    desk.revise(artifact, f"-- Reviewed.\nSELECT name FROM customers;\n\n{FANS_OUT}")
    (concern,) = desk.request("overwrite", artifact=artifact, confirm=()).concerns
    assert concern.confirmation.revision == 1
    for changed in (
        FANS_OUT.replace("o.amount", "o.amount * 2"),
        FANS_OUT.replace("i.order_id = o.order_id", "i.order_id = o.order_id AND i.line > 0"),
        f"{FANS_OUT};\n{FANS_OUT}",
    ):
        desk.revise(artifact, changed)
        assert open_codes(desk, artifact) == ["fan_out"], changed
    assert open_codes(desk, desk.save(FANS_OUT)) == ["fan_out"]


def test_a_confirmation_lapses_when_a_definition_changes(desk, shop):
    artifact = desk.create(FANS_OUT, confirm=["fan_out"])
    waiting = desk.request("run", confirm=())
    shop.admin.sources.import_dump(shop.name, SHOP.replace("sku TEXT", "sku TEXT, colour TEXT").encode())
    assert (open_codes(desk, artifact), desk.approve(waiting).status) == (["fan_out"], "void")


def test_a_levels_confirmation_lasts_through_comments_and_no_other_change(desk):
    desk.save(LOG)
    artifact = desk.save(ON_PROPOSED)
    levels = open_codes(desk, artifact)
    assert "structure" in levels
    desk.do("create", artifact=artifact, confirm=levels)
    desk.revise(artifact, "-- Reviewed.\n" + ON_PROPOSED.replace(" FROM", "\n  FROM"))
    assert open_codes(desk, artifact) == []
    desk.revise(artifact, ON_PROPOSED.replace("'a'", "'A'"))
    assert open_codes(desk, artifact) == levels


def test_a_confirmation_lapses_when_a_proposed_definition_changes(desk):
    ddl, artifact = desk.save(LOG), desk.save(ON_PROPOSED)
    levels = open_codes(desk, artifact)
    desk.do("create", artifact=artifact, confirm=levels)
    desk.revise(ddl, LOG.replace("mark INTEGER", "mark TEXT"))
    assert "structure" in open_codes(desk, artifact)


def test_a_setting_asks_for_missing_examples_to_be_confirmed(desk):
    artifact = desk.save(QUERY)
    assert open_codes(desk, artifact) == []
    desk.configure(exempt_levels=[])
    assert open_codes(desk, artifact) == ["examples"]


def test_an_agents_operation_waits_until_its_requester_confirms_in_person(desk, service):
    agent, artifact = service.user("author", name=desk.author.name, agent=True), desk.save(FANS_OUT)
    with pytest.raises(Forbidden, match="an agent cannot confirm"):
        desk.request("create", by=agent, artifact=artifact, confirm=["fan_out"])
    asked = desk.request("create", by=agent, artifact=artifact, confirm=())
    assert asked.status == "awaiting_confirmation"
    for user in (agent, desk.approver):
        with pytest.raises(Forbidden):
            user.operations.confirm(asked.id, ["fan_out"])
    with pytest.raises(Conflict, match="yet to confirm"):
        desk.approve(asked)
    with pytest.raises(Conflict, match="fan_out"):
        desk.author.operations.confirm(asked.id, ["logic"])
    for _ in range(2):
        assert desk.author.operations.confirm(asked.id, ["fan_out"], wait=30).status == "succeeded"


def test_a_confirmation_tells_a_placeholder_from_its_value(desk):
    artifact = desk.create(f"{FANS_OUT} AND i.sku = ${{sku}}", parameters={"sku": "a"}, confirm=["fan_out"])
    desk.revise(artifact, f"{FANS_OUT} AND i.sku = 'a'")
    assert open_codes(desk, artifact) == ["fan_out"]
