"""A job outlasts the person who published it, and a change to access says what it stops."""

import pytest

from counterfoil.errors import Conflict, Forbidden, Invalid
from counterfoil.platform.access.models import Members, NewGrant, UserChange
from counterfoil.platform.operations.models import Decision
from tests.platform.publishing.layers import layers

__all__ = ["layers"]

OFF = UserChange(enabled=False)


@pytest.fixture
def team(layers):
    """ann has started `ods`. She and bob may write its table, and cyd may only read it."""
    for name in "ann", "bob", "cyd":
        layers.add_user(name, "author")
    layers.granted = {"ann": layers.grant("ann"), "bob": layers.grant("bob"), "cyd": layers.grant("cyd", write=())}
    layers.platform.grants.set_group(layers.admin, "data", Members(members=["ann", "bob", "cyd"]))
    layers.finish(layers.approve(layers.request(layers.actor("ann"), "start", job="ods")))
    return layers


def disable(team, name, **options):
    return [
        (it.kind, it.name, it.owner)
        for it in team.platform.accounts.change_user(team.admin, name, OFF, **options).stops
    ]


def ticks(team):
    team.tick("ods")
    return team.job("ods").runs[0].status == "succeeded"


def test_a_dry_run_lists_what_would_stop_and_changes_nothing(team):
    grants, admin, stopped = team.platform.grants, team.admin, ["ods"]
    mask = NewGrant(subject="data", source="log", tables=["*"], mask={"new_log.day": "hash"})
    backfill = team.approve(team.request(team.actor("ann"), "backfill", job="dwd", from_="2024-03-01", to="2024-03-02"))

    assert disable(team, "ann", dry_run=True) == [("job", "ods", "ann"), ("operation", backfill.id, "ann")]
    team.platform.controls.cancel(admin, backfill.id)
    team.work()
    assert disable(team, "bob", dry_run=True) == []
    assert [it.name for it in grants.revoke(admin, team.granted["ann"], dry_run=True).stops] == stopped
    assert [it.name for it in grants.add(admin, mask, dry_run=True).stops] == stopped
    demoted = team.platform.accounts.change_user(admin, "ann", UserChange(role="viewer"), dry_run=True)
    assert [it.reason for it in demoted.stops] == ["ann lacks the author role; ask an admin"]
    assert ticks(team)


def test_a_disabled_owners_job_says_why_it_fails_and_runs_again_once_it_is_transferred(team):
    assert disable(team, "ann") == [("job", "ods", "ann")]
    assert (ticks(team), team.job("ods").stalled.startswith("ann is disabled")) == (False, True)
    assert disable(team, "cyd") == []

    transfer = team.request(team.actor("bob"), "transfer", job="ods", owner="bob")
    assert (team.finish(transfer).status, team.job("ods").owner) == ("awaiting_approval", "ann")
    team.finish(team.approve(transfer))
    assert (team.job("ods").owner, team.job("ods").stalled, ticks(team)) == ("bob", None, True)


def test_a_groups_job_runs_while_any_one_member_may_run_it(team):
    team.do("transfer", "ods", owner="data")
    assert (disable(team, "ann"), ticks(team), team.job("ods").owner) == ([], True, "data")

    without_bob = team.platform.grants.set_group(team.admin, "data", Members(members=["ann", "cyd"]))
    assert ([(it.name, it.owner) for it in without_bob.stops], ticks(team)) == ([("ods", "data")], False)


def test_a_group_keeps_its_job_and_any_member_can_hold_it(team):
    team.do("transfer", "ods", owner="data")
    assert team.finish(team.request(team.actor("cyd"), "hold", job="ods")).status == "succeeded"
    team.do("start", "ods")
    team.do("overwrite", "ods", retries=1)
    assert (team.job("ods").owner, ticks(team)) == ("data", True)

    team.platform.grants.set_group(team.admin, "data", Members(members=["cyd"]))
    assert not ticks(team), "it must not run with the permissions of the admin who started it"
    with pytest.raises(Forbidden, match="no member of data can run it: cyd has no write grant"):
        team.ask("start", "ods")


@pytest.mark.parametrize(
    ("owner", "error", "message"),
    [
        ("cyd", Conflict, "ods would stop, because cyd has no write grant"),
        ("ann", Conflict, "ann already owns ods"),
        ("nobody", Invalid, "there is no user or group nobody"),
        (None, Invalid, "transfer needs `owner`"),
    ],
)
def test_a_job_goes_only_to_someone_who_can_run_it(team, owner, error, message):
    with pytest.raises(error, match=message):
        team.ask("transfer", "ods", owner=owner)


def test_a_transfer_is_void_once_its_new_owner_cannot_run_the_job_or_another_came_first(team):
    to_bob, to_data, to_admin = (team.ask("transfer", "ods", owner=owner) for owner in ("bob", "data", "admin"))
    disable(team, "bob")
    for transfer in to_bob, to_data, to_admin:
        team.platform.approvals.approve(team.admin, transfer.id, Decision())
    statuses = [team.finish(transfer).status for transfer in (to_bob, to_data, to_admin)]
    assert (statuses, team.job("ods").owner) == (["void", "succeeded", "void"], "data")


def test_a_job_that_takes_a_retired_ones_name_has_its_own_owner_and_history(desk):
    group = f"group_{desk.job}"
    desk.shop.admin.access.set_group(group, [desk.author.name])
    desk.create()
    desk.do("run")
    desk.do("transfer", owner=group)
    desk.do("hold")
    desk.do("retire")
    assert len(desk.state().runs) == 1

    desk.create()
    job = desk.state()
    assert (job.runs, list(desk.author.jobs.runs(desk.job)), job.owner, job.held) == ([], [], desk.author.name, None)
    assert [each.action for each in desk.author.operations.list(job=desk.job)] == ["create"]
