import pytest

from counterfoil.errors import Conflict, Forbidden, Invalid, NotFound, Unauthenticated
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.access.models import Grant, Group
from counterfoil.platform.access.policy import AccessPolicy
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.guard.shield import Shield
from counterfoil.sql.protection import Reach
from tests.service import QUERY


@pytest.mark.parametrize(
    ("pattern", "table", "granted"),
    [
        ("*", "db.hr.salaries", True),
        ("orders", "public.orders", True),
        ("public.orders", "orders", True),
        ("orders", "ORDERS", True),
        ("orders", "hr.orders", False),
        ("orders", "orders_private", False),
        ("ods_*", "ods_orders", True),
        ("ods_*", "ods_private.salaries", False),
        ("sales.*", "sales.orders", True),
        ("sales.*", "salesXorders", False),
        ("public.*", "hr.salaries", False),
        ("order[s]", "orders", False),
    ],
)
def test_what_a_pattern_grants(pattern, table, granted):
    policy = AccessPolicy([], [Grant(id="g", subject="u", source="s", tables=[pattern], write=[])])
    actor = Actor("u", "author", False, policy)

    assert actor.granted("s")(table) is granted
    assert not actor.granted("s", "write")(table)
    assert not actor.granted("other")(table)


def grant(subject="u", tables=(), **hidden):
    return Grant(id="g", subject=subject, source="s", tables=list(tables), write=[], **hidden)


@pytest.mark.parametrize(("pattern", "seen"), [("*", True), ("orders", False)])
def test_unknown_tables_take_a_grant_of_everything(pattern, seen):
    assert Actor("u", "author", False, AccessPolicy([], [grant(tables=[pattern])])).sees_all("s", None) is seen


def test_rows_of_unknown_origin_are_hidden_from_whoever_has_any_mask():
    policy = AccessPolicy([], [grant(tables=["*"], mask={"orders.amount": "hash"})])
    shields = {"s": Shield(Catalog.of("sqlite", ()), policy.protections("u")["s"])}

    assert Actor("u", "author", False, policy).may_see("s", Reach())
    assert not Actor("u", "author", False, policy, shields=shields).may_see("s", Reach())


def test_every_mask_holds_whether_it_is_the_users_or_a_groups():
    grants = [
        grant("team", mask={"orders.amount": "redact"}),
        grant(mask={"orders.amount": "hash", "orders.day": "hash"}),
    ]
    policy = AccessPolicy([Group(name="team", members=["u"])], grants)

    assert policy.protections("u")["s"]["orders"].masks == {"amount": "redact", "day": "hash"}


def test_a_revoked_token_and_a_disabled_user_are_refused_at_once(shop):
    second = shop.service.user("author", name=shop.author.name)
    shop.author.access.revoke_token(next(shop.author.access.tokens()).id)

    with pytest.raises(Unauthenticated):
        second.access.me()
    shop.admin.access.change_user(shop.author.name, enabled=False)
    with pytest.raises(Unauthenticated):
        shop.author.access.me()


def test_a_token_never_has_more_than_its_own_role_or_its_users(shop):
    limited = shop.service.user("viewer", name=shop.author.name)

    with pytest.raises(Forbidden):
        limited.artifacts.create(shop.name, "totals", QUERY)
    assert shop.author.access.me().role == "author"
    shop.admin.access.change_user(shop.author.name, role="viewer")
    assert shop.author.access.me().role == "viewer"


def test_a_group_passes_its_grants_to_its_members(shop):
    user, group = shop.service.user("viewer"), f"{shop.name}_team"
    shop.admin.access.set_group(group, [user.name])
    shop.admin.access.grant(group, shop.name, ["orders"])
    assert [table.name for table in user.sources.tables(shop.name)] == ["orders"]

    shop.admin.access.set_group(group, [])

    with pytest.raises(NotFound):
        user.sources.get(shop.name)


def test_a_user_named_after_a_role_gains_nothing(shop):
    with pytest.raises(Forbidden):
        list(shop.service.user("viewer", name="approver").access.grants())
    with pytest.raises(Invalid):
        shop.admin.access.issue_token("role:admin", "viewer")


def test_only_admins_manage_access(shop):
    approver = shop.user("approver")

    with pytest.raises(Forbidden):
        approver.access.grant(approver.name, shop.name, ["*"])
    with pytest.raises(Forbidden):
        approver.access.issue_token(approver.name, "admin")
    with pytest.raises(NotFound):
        approver.access.revoke_token(next(shop.author.access.tokens()).id)


def test_an_admins_agent_cannot_change_who_approves(shop):
    agent = shop.service.user("admin", agent=True).access

    with pytest.raises(Forbidden):
        agent.issue_token("someone", "approver")
    with pytest.raises(Forbidden):
        agent.change_user(shop.author.name, enabled=False)
    with pytest.raises(Forbidden):
        agent.revoke_grant(next(agent.grants()).id)


def test_a_grant_to_a_misspelt_name_is_refused(shop):
    with pytest.raises(Invalid, match="no user or group nobody"):
        shop.admin.access.grant("nobody", shop.name, ["*"])


def test_an_admin_cannot_lock_themselves_out(shop):
    with pytest.raises(Conflict):
        shop.admin.access.change_user("admin", enabled=False)

    assert shop.admin.access.me().role == "admin"
