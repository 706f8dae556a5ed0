"""A revision that was rejected or rolled back is never the default again."""

import pytest

from counterfoil.errors import Conflict
from tests.interfaces.web.conftest import visitor
from tests.service import LOAD

__all__ = ["visitor"]

WORSE = LOAD.replace("SUM(", "MAX(")


@pytest.fixture
def load(desk):
    artifact = desk.create()
    desk.revise(artifact, WORSE)
    return artifact


def reject(desk, load, by=None, **fields):
    (by or desk.approver).operations.reject(
        desk.request("overwrite", artifact=load, **fields).id, comment="a sum, please"
    )


def roll_back_by_hand(desk, load):
    desk.do("overwrite", artifact=load)
    desk.do("overwrite", revision=1)


@pytest.mark.parametrize(("set_aside", "how"), [(reject, "rejected"), (roll_back_by_hand, "rolled back")])
def test_the_live_revision_is_the_default_and_the_approver_is_told(desk, load, visitor, set_aside, how):
    set_aside(desk, load)

    overwrite = desk.request("overwrite", artifact=load, cron="0 3 * * *")
    assert (overwrite.revision, overwrite.review.diff) == (1, "")
    assert any(f"revision 2 was {how} by" in note for note in overwrite.review.notes)
    assert desk.author.operations.request("preview", f"other_{desk.job}", artifact=load).revision == 1
    for query in f"job={desk.job}", f"artifact={load}":
        form = visitor(desk.author).get(f"/operations/new?{query}").text
        assert ('name="revision" value="1"' in form, f"Revision 2 was {how} by" in form) == (True, True)


def test_it_is_published_only_by_its_number_and_is_then_like_any_other(desk, load):
    reject(desk, load)
    assert any("publishes it all the same" in note for note in desk.do("overwrite", revision=2).review.notes)
    assert not any("rejected" in note for note in desk.request("overwrite", artifact=load).review.notes)


def test_a_later_revision_is_the_default_unless_it_has_the_same_text(desk, load):
    reject(desk, load)
    desk.revise(load, LOAD + " -- mended")
    assert desk.request("overwrite", artifact=load).revision == 3
    desk.revise(load, WORSE)
    assert desk.request("overwrite", artifact=load).revision == 1


def test_withdrawing_or_rejecting_only_a_setting_sets_nothing_aside(desk, load):
    reject(desk, load, by=desk.author)
    desk.do("overwrite", artifact=load)
    reject(desk, load, cron="* * * * *")
    again = desk.request("overwrite", artifact=load)
    assert (again.revision, [note for note in again.review.notes if "rejected" in note]) == (2, [])


def test_with_nothing_live_the_revision_must_be_named(desk):
    ddl = desk.save("CREATE TABLE new_thing (id INTEGER PRIMARY KEY)")
    desk.approver.operations.reject(desk.request("apply", artifact=ddl).id)
    with pytest.raises(Conflict, match=r"revision 1 was rejected by .* name the `revision`"):
        desk.request("apply", artifact=ddl)
    desk.do("apply", artifact=ddl, revision=1)
