"""What the platform uses of DBOS and Casbin beyond their public interfaces. Run these before widening either pin."""

import threading
from dataclasses import replace

from counterfoil.platform.access.models import Grant
from counterfoil.platform.access.policy import AccessPolicy
from counterfoil.platform.store.claims import WorkClaim, holders, was_taken_over
from tests.scripted_model import finish, save
from tests.service import QUERY


def test_dbos_keeps_the_holder_and_the_token_of_taken_work_where_we_read_them(service, shop, monkeypatch):
    claims, current, asked, checked = [], WorkClaim.current, threading.Event(), threading.Event()

    def recorded():
        claims.append(current())
        return claims[-1]

    def reply():
        asked.set()
        checked.wait(60)
        return [save("totals", QUERY), finish()]

    monkeypatch.setattr(WorkClaim, "current", recorded)
    command = shop.ask(reply, wait=0)
    assert asked.wait(60)
    with service.platform.store.read() as db:
        holding = holders(db)
        is_ours_lost = claims[-1].context().run(was_taken_over, db)
        is_older_lost = replace(claims[-1], token="older").context().run(was_taken_over, db)
    checked.set()

    assert claims[-1].token
    assert (holding, is_ours_lost, is_older_lost) == ({service.platform.store.name}, False, True)
    assert shop.author.commands.get(command.id, wait=60).outcome == "delivered"


def test_casbin_reads_the_rules_that_are_put_straight_into_its_model():
    grant = Grant(id="grant", subject="ann", source="shop", tables=["orders"], write=["daily"])
    policy = AccessPolicy((), [grant])

    assert policy.patterns("ann", "author", "shop", "read") == {"orders", "daily"}
    assert policy.includes("admin", "author")
    assert not policy.includes("author", "admin")
