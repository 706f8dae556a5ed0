import pytest

from counterfoil.errors import Conflict
from tests.scripted_model import call, finish, save
from tests.service import QUERY

FILTERED = QUERY.replace("GROUP BY", "WHERE amount > 0 GROUP BY")
THEIRS = f"{QUERY} ORDER BY day"


def edit(name, *pairs):
    return call("edit_sql", name=name, edits=[{"old": old, "new": new} for old, new in pairs])


ADD_FILTER = edit("totals", ("GROUP BY", "WHERE amount > 0 GROUP BY"))


@pytest.fixture
def totals(shop):
    return shop.author.artifacts.create(shop.name, "totals", QUERY).artifact


def test_a_follow_up_revises_the_conversations_artifact_in_one_call(shop):
    first = shop.ask([save("totals", QUERY), finish("Summed by day.")])
    second = shop.ask([ADD_FILTER, finish()], text="Leave out zeros", conversation=first.conversation)

    [artifact] = second.artifacts
    assert (artifact.id, artifact.revision, artifact.delivered) == (first.artifacts[0].id, 2, True)
    assert second.attempts[0].usage.model_calls == 1
    assert [shop.author.artifacts.revision(artifact.id, number).sql for number in (1, 2)] == [QUERY, FILTERED]
    assert "delivered totals revision 1" in shop.heard(second)


def test_work_can_be_handed_over_by_reference(shop, totals):
    colleague = shop.user()

    command = shop.ask([ADD_FILTER, finish()], user=colleague, revise=totals)

    assert command.outcome == "delivered"
    assert shop.author.artifacts.revision(totals).author == colleague.name


@pytest.mark.parametrize("turn", [[save("other", FILTERED), finish()], "It is fine as it is."])
def test_a_revision_must_deliver_the_artifact_asked_for(shop, totals, turn):
    command = shop.ask(turn, revise=totals, contract="chat")

    assert command.status == "failed"
    assert "asked to revise totals" in command.reason


@pytest.mark.parametrize("unchanged", [save("totals", QUERY), edit("totals")])
def test_identical_text_gives_a_new_report_and_no_new_revision(shop, totals, unchanged):
    before = shop.author.artifacts.revision(totals)

    command = shop.ask([unchanged, finish()], revise=totals)

    after = shop.author.artifacts.revision(totals)
    assert (command.outcome, after.revision) == ("delivered", 1)
    assert after.report_id != before.report_id


def test_a_failed_edit_changes_nothing(shop, totals):
    command = shop.ask([edit("totals", ("SUM", "MAX"), ("missing", "x")), finish()], revise=totals)

    assert command.status == "failed"
    assert shop.author.artifacts.get(totals).revision == 1
    assert "edit 2" in shop.heard(command)


def test_a_change_in_between_is_a_conflict_with_the_draft_kept(shop, totals):
    def after_a_colleague():
        shop.author.artifacts.revise(totals, 1, sql=THEIRS)
        return [ADD_FILTER, finish()]

    command = shop.ask(after_a_colleague, [finish()], revise=totals)

    assert command.status == "failed"
    assert "conflict" in command.reason
    assert shop.author.artifacts.revision(totals).sql == THEIRS
    assert [draft.sql for draft in shop.author.artifacts.drafts(totals)] == [FILTERED]


def test_reading_the_newest_revision_resolves_a_conflict(shop, totals):
    def after_a_colleague():
        shop.author.artifacts.revise(totals, 1, sql=THEIRS)
        return [ADD_FILTER]

    command = shop.ask(after_a_colleague, [call("read_artifact", name="totals")], [ADD_FILTER, finish()], revise=totals)

    assert command.outcome == "delivered"
    assert shop.author.artifacts.revision(totals).sql == f"{FILTERED} ORDER BY day"


def test_a_save_that_is_no_longer_the_newest_cannot_be_claimed(shop, totals):
    def after_a_colleague():
        shop.author.artifacts.revise(totals, 2, sql=THEIRS)
        return [finish()]

    assert shop.ask([ADD_FILTER], after_a_colleague, [finish()], revise=totals).status == "failed"


def test_a_save_is_stale_once_its_table_changes(shop):
    def after_an_import():
        shop.admin.sources.import_dump(shop.name, b"CREATE TABLE orders (day DATE, cents INTEGER)")
        return [finish()]

    command = shop.ask([save("totals", QUERY)], after_an_import)

    assert "definition of orders has changed" in command.reason


def test_a_request_about_an_outdated_revision_is_refused(shop, totals):
    shop.author.artifacts.revise(totals, 1, sql=THEIRS)

    with pytest.raises(Conflict, match="newest revision of totals is 2"):
        shop.ask([finish()], revise=totals, revision=1)


def test_earlier_work_is_found_read_and_then_revised(shop, totals):
    command = shop.ask(
        [call("search_artifacts", query="SUM amount"), ADD_FILTER],
        [call("read_artifact", name=totals)],
        [ADD_FILTER, finish()],
    )

    assert "you have not read it" in shop.heard(command)
    assert [(item.id, item.revision) for item in command.artifacts] == [(totals, 2)]


def test_a_change_that_is_only_shown_is_sent_back(shop, totals):
    assert shop.ask([edit("totals"), finish(f"Changed it:\n```sql\n{FILTERED}\n```")], revise=totals).status == "failed"


def test_the_user_is_told_of_an_unchanged_delivery_and_of_other_sql_in_the_summary(shop, totals):
    [unchanged] = shop.ask([edit("totals"), finish()], revise=totals).warnings
    [other_sql] = shop.ask([ADD_FILTER, finish(f"`{THEIRS}`")], revise=totals).warnings

    assert "totals is unchanged" in unchanged
    assert "not what was saved" in other_sql


def test_an_artifact_too_large_to_prefetch_is_still_revised_by_name(shop):
    first = shop.ask([save("totals", f"{QUERY} -- {'padding ' * 5_000}"), finish()])

    second = shop.ask([save("totals", FILTERED), finish()], conversation=first.conversation)

    assert (second.outcome, second.artifacts[0].revision) == ("delivered", 2)
