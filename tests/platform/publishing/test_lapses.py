"""An approval holds only if all that it rested on still does when a worker takes the operation up."""

from contextlib import closing
from itertools import count
from types import SimpleNamespace

import pytest

from counterfoil.errors import NotFound
from counterfoil.home import Home
from counterfoil.platform.access.models import NewGrant, UserChange
from counterfoil.platform.operations.executor import Executor
from counterfoil.platform.operations.models import Decision
from counterfoil.platform.operations.tables import approvals, operations
from counterfoil.platform.store.columns import now
from tests.platform.publishing.by_hand import ByHand
from tests.platform.publishing.desk import APPENDS

_numbers = count(1)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = ByHand(Home(tmp_path_factory.mktemp("lapses")))
    with closing(site.platform.store):
        create = site.request(site.actor("admin"), "create", job="log", artifact=site.save(APPENDS).artifact)
        site.platform.services[Executor].execute(create.id)
        yield site


@pytest.fixture
def approved(site):
    """Its requester is an admin who came with an author's token."""
    number = next(_numbers)
    requester, approver = f"requester{number}", f"approver{number}"
    for name, role in (requester, "admin"), (requester, "author"), (approver, "approver"):
        site.add_user(name, role)
    grants = {"requester": site.grant(requester), "approver": site.grant(approver)}
    operation = site.request(site.actor(requester), "overwrite", job="log", timeout_seconds=60 + number)
    site.platform.approvals.approve(site.actor(approver), operation.id, Decision())
    return SimpleNamespace(id=operation.id, approver=approver, grants=grants)


def ending(site, approved):
    site.platform.services[Executor].execute(approved.id)
    return site.operation(approved.id).status


def test_it_runs_if_nothing_has_changed(site, approved):
    assert ending(site, approved) == "succeeded"


def test_it_expires_while_no_worker_takes_it_up(site, approved):
    with site.platform.store.write() as db:
        db.execute(operations.update().filter_by(id=approved.id).values(expires_at=now()))
    assert ending(site, approved) == "expired"


@pytest.mark.parametrize(
    "change", [{"digest": "of other terms"}, {"used_at": now()}, {"decision": "rejected"}], ids=min
)
def test_it_takes_an_unused_approval_of_these_terms(site, approved, change):
    with site.platform.store.write() as db:
        db.execute(approvals.update().filter_by(operation=approved.id).values(change))
    assert ending(site, approved) == "void"


def test_it_is_void_once_its_approver_is_disabled(site, approved):
    site.platform.accounts.change_user(site.actor("admin"), approved.approver, UserChange(enabled=False))
    assert ending(site, approved) == "void"


def test_it_is_hidden_from_an_approver_who_is_masked_since_and_so_void(site, approved):
    mask = NewGrant(subject=approved.approver, source="log", tables=[], mask={"new_log.mark": "hash"})
    site.platform.grants.add(site.actor("admin"), mask)
    with pytest.raises(NotFound):
        site.platform.operations.get(site.actor(approved.approver), approved.id)
    assert ending(site, approved) == "void"


def test_it_never_runs_with_more_than_the_token_that_requested_it(site, approved):
    site.platform.grants.revoke(site.actor("admin"), approved.grants["requester"])
    assert ending(site, approved) == "failed"
