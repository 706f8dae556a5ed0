import pytest

from counterfoil.errors import Conflict, Forbidden, Invalid, NotFound
from counterfoil.platform.artifacts.integrity import archiving_has_receipts
from counterfoil.platform.artifacts.tables import artifacts
from counterfoil.platform.audit.audit import audit
from counterfoil.platform.importing.models import ScriptFile
from counterfoil.platform.operations.actions.create import ACTION
from tests.platform.publishing.desk import ANYTHING, APPENDS, LOG
from tests.scripted_model import call, finish, save
from tests.service import QUERY


def listed(shop, **options):
    return [each.name for each in shop.author.artifacts.search(source=shop.name, **options)]


def bring(shop, sql, name="totals", **options):
    return shop.author.artifacts.import_scripts(shop.name, [ScriptFile(name=name, sql=sql)], **options)[0]


def test_an_archived_artifact_leaves_every_list_and_keeps_its_record(shop):
    client = shop.author.artifacts
    saved = client.create(shop.name, "totals", QUERY)
    assert client.archive(saved.artifact).archived and client.archive(saved.artifact).archived
    assert (listed(shop), listed(shop, archived=True), list(client.export_scripts(shop.name))) == ([], ["totals"], [])
    with pytest.raises(NotFound, match=f"totals is archived.*unarchive {saved.artifact}"):
        client.named("totals", source=shop.name)
    assert client.revision(saved.artifact) == saved.model_copy(update={"archived": True})
    with shop.service.platform.store.read() as db:
        assert [fault for fault in audit(db) if saved.artifact in fault.subject] == []

    assert not client.unarchive(saved.artifact).archived
    assert (listed(shop), client.revise(saved.artifact, 1, sql=f"{QUERY} -- more").revision) == (["totals"], 2)


def test_an_archived_artifact_cannot_be_changed_or_published(shop, desk):
    load, table = desk.save(), desk.save(LOG)
    client = shop.author.artifacts
    for artifact in load, table:
        client.archive(artifact)
    for attempt in (
        lambda: client.revise(load, 1, sql=QUERY),
        lambda: client.add_examples(load, "[{name: none, given: {orders: []}, expect: []}]"),
        lambda: client.accept(table, 1),
        lambda: desk.request("create", artifact=load),
        lambda: desk.request("apply", artifact=table),
        lambda: shop.ask("Never asked.", revise=load),
    ):
        with pytest.raises(Conflict, match="load is archived; bring it back"):
            attempt()


def test_an_operation_that_was_planned_before_the_archiving_is_not_recorded(shop, desk):
    artifact, platform = desk.save(), desk.platform
    with platform.store.read() as db:
        actor = platform.authenticator.actor(db, shop.author.name)
    request = ACTION.request(action="create", job=desk.job, artifact=artifact, confirm=list(ANYTHING))
    plan = platform.operations.plan(actor, request)
    shop.author.artifacts.archive(artifact)
    with pytest.raises(Conflict, match="is archived"), platform.store.write() as db:
        platform.operations.record(db, actor, plan)
    assert list(shop.author.operations.list(job=desk.job)) == []


def test_a_live_job_or_an_open_operation_keeps_its_artifact(shop, desk):
    artifact, table = desk.create(), desk.save(LOG)
    applying = desk.request("apply", artifact=table)
    with pytest.raises(Conflict, match=f"live jobs: {desk.job}"):
        shop.author.artifacts.archive(artifact)
    with pytest.raises(Conflict, match=f"open operations: {applying.id}"):
        shop.author.artifacts.archive(table)

    desk.do("retire")
    desk.approver.operations.reject(applying.id)
    assert all(shop.author.artifacts.archive(each).archived for each in (artifact, table))


def test_a_refusal_does_not_name_a_job_that_the_user_may_not_see(shop, desk):
    artifact = desk.create()
    desk.revise(artifact, "SELECT name FROM customers")
    with pytest.raises(Conflict, match="live jobs: some that you may not see") as refused:
        shop.user(tables=["customers"], write=[]).artifacts.archive(artifact)
    assert desk.job not in refused.value.message


def test_only_an_author_who_sees_it_may_archive_or_rename(shop):
    artifact = shop.author.artifacts.create(shop.name, "totals", QUERY).artifact
    for user, refusal in (shop.user("viewer"), Forbidden), (shop.user(tables=["customers"], write=[]), NotFound):
        with pytest.raises(refusal):
            user.artifacts.archive(artifact)
        with pytest.raises(refusal):
            user.artifacts.rename(artifact, "mine")


def test_an_archived_definition_proposes_no_table(shop, desk):
    table, load = desk.save(LOG), desk.save(APPENDS)
    client = shop.author.artifacts
    client.archive(table)
    assert "unknown_table" in [finding.code for finding in client.check(load).report.findings]
    client.unarchive(table)
    assert [proposal.artifact for proposal in client.check(load).evidence.proposals] == [table]

    desk.do("create", artifact=load, confirm=[*ANYTHING, "structure"])
    with pytest.raises(Conflict, match=f"live jobs: {desk.job}"):
        client.archive(table)


def test_the_model_finds_no_archived_artifact_and_may_use_its_name_again(shop):
    first = shop.ask([save("totals", QUERY), finish()])
    old = first.artifacts[0].id
    shop.author.artifacts.archive(old)
    looking = [call("search_artifacts", query="totals"), call("read_artifact", name="totals")]
    looking += [call("read_artifact", name=old), save(old, f"{QUERY} -- changed")]
    second = shop.ask(looking, [save("totals", QUERY), finish(artifacts=["totals"])], conversation=first.conversation)
    heard = str(shop.heard(second))
    for reply in "No artifact holds", "there is no artifact", "It is archived", "totals is archived; bring it back":
        assert reply in heard
    assert (second.status, second.artifacts[0].revision) == ("succeeded", 1)
    assert second.artifacts[0].id != old


def test_importing_its_file_brings_an_artifact_back(shop):
    artifact = bring(shop, QUERY).artifact
    for sql, status in (QUERY, "unchanged"), (f"{QUERY} -- edited", "revised"):
        shop.author.artifacts.archive(artifact)
        assert bring(shop, sql, dry_run=True).brought_back and listed(shop) == []
        outcome = bring(shop, sql)
        assert (outcome.artifact, outcome.status, outcome.brought_back) == (artifact, status, True)
        assert listed(shop) == ["totals"]


def test_the_audit_finds_an_archiving_without_a_receipt(shop, desk):
    artifact = desk.save()
    desk.alter(artifacts, {"id": artifact}, archived=True)
    with desk.platform.store.read() as db:
        assert [fault.subject for fault in archiving_has_receipts(db)] == [f"artifacts[{artifact}]"]
    desk.alter(artifacts, {"id": artifact}, archived=False)


def test_a_rename_voids_no_approval_and_takes_no_name_in_use(shop, desk):
    artifact, client = desk.create(), shop.author.artifacts
    waiting, other = desk.request("run"), client.create(shop.name, "totals", QUERY).artifact
    with pytest.raises(Conflict, match=other):
        client.rename(artifact, "totals")
    with pytest.raises(Invalid):
        client.rename(artifact, " ")
    client.archive(other)
    client.rename(artifact, "totals")
    assert (client.named("totals", source=shop.name).id, desk.approve(waiting).status) == (artifact, "succeeded")


@pytest.mark.parametrize("name", ["totals", "daily_totals"])
def test_a_conversation_knows_a_renamed_artifact_by_both_names(shop, name):
    first = shop.ask([save("totals", QUERY), finish()])
    artifact = first.artifacts[0].id
    shop.author.artifacts.rename(artifact, "daily_totals")
    turn = [save(name, f"{QUERY} -- more"), finish(artifacts=[name])]
    second = shop.ask(turn, conversation=first.conversation, revise=artifact)
    assert second.status == "succeeded"
    assert [(each.id, each.name, each.revision) for each in second.artifacts] == [(artifact, "daily_totals", 2)]
    assert "totals and daily_totals are the same one" in str(shop.heard(second))


def test_a_file_stands_for_its_renamed_artifact_until_it_is_renamed_too(shop):
    artifact = bring(shop, QUERY).artifact
    shop.author.artifacts.rename(artifact, "dws/totals")
    old = bring(shop, f"{QUERY} -- edited")
    assert (old.artifact, old.status, old.renamed_to) == (artifact, "revised", "dws/totals")
    moved = bring(shop, f"{QUERY} -- moved and edited", "dws/totals")
    assert (moved.artifact, moved.status, moved.renamed_to) == (artifact, "revised", None)
    assert bring(shop, "SELECT name FROM customers").status == "created"
