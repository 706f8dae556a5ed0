"""An inspection outlasts the person who made it, and nobody can make it run as someone else."""

import pytest

from counterfoil.errors import Conflict, Forbidden
from tests.platform.inspections.test_inspections import BY_CITY, SELDOM, site

__all__ = ["site"]


@pytest.fixture
def name(site):
    return site.author.inspections.create(site.name, f"watch_{site.name}", SELDOM, check=BY_CITY).name


def test_a_colleague_takes_over_or_removes_what_a_disabled_owner_left(site, name):
    colleague = site.user()
    spare = site.author.inspections.create(site.name, f"spare_{site.name}", SELDOM, check=BY_CITY).name
    with pytest.raises(Forbidden, match="ask them or an admin"):
        colleague.inspections.transfer(name, colleague.name)

    stops = site.admin.access.change_user(site.author.name, enabled=False).stops
    assert [(it.kind, it.name) for it in stops] == [("inspection", spare), ("inspection", name)]
    assert "is disabled" in colleague.inspections.get(name).stalled
    assert colleague.inspections.remove(spare).name == spare
    taken = colleague.inspections.transfer(name, colleague.name)
    assert (taken.owner, taken.stalled, colleague.inspections.run(name).status) == (colleague.name, None, "anomalous")


def test_a_groups_inspection_runs_as_a_member_from_whom_nothing_is_hidden(site, name):
    group, masked, colleague = f"group_{site.name}", site.user(), site.user()
    site.admin.access.grant(masked.name, site.name, ["orders"], rows={"orders": "amount > 500"})
    site.admin.access.set_group(group, [site.author.name, masked.name, colleague.name])
    assert site.author.inspections.transfer(name, group).owner == group

    assert site.admin.access.change_user(site.author.name, enabled=False).stops == []
    assert colleague.inspections.run(name).findings[0].value == 417
    assert [it.owner for it in site.admin.access.change_user(colleague.name, enabled=False).stops] == [group]
    assert site.admin.inspections.run(name).status == "failed"


def test_only_an_admin_gives_it_to_someone_else_and_only_to_one_who_can_run_it(site, name):
    group = f"admins_{site.name}"
    site.admin.access.set_group(group, [site.admin.name])
    for owner in site.admin.name, group:
        with pytest.raises(Forbidden, match="only to yourself or to a group that you are in"):
            site.author.inspections.transfer(name, owner)
    with pytest.raises(Conflict, match="has no grant on all that it reads"):
        site.admin.inspections.transfer(name, site.user(tables=["items"]).name)
    colleague = site.user()
    assert site.admin.inspections.transfer(name, colleague.name).owner == colleague.name
