"""Users, tokens, groups and grants."""

from collections.abc import Callable
from functools import partial

from fastapi import Response

from counterfoil.interfaces.named_values import named_values
from counterfoil.interfaces.web.pages.sources import Named
from counterfoil.interfaces.web.routing import page_router
from counterfoil.interfaces.web.visit import Fields, Form, Paged, SignedIn, Visit, every
from counterfoil.platform.access.models import Members, NewGrant, NewToken, UserChange, WithStops
from counterfoil.platform.access.roles import ROLES

router = page_router("/access")


@router.get("")
def users(visit: Visit, paging: Paged) -> Response:
    return visit.render("access/users.html", page=visit.platform.accounts.users(visit.actor, paging), roles=ROLES)


@router.post("/users/{name}")
def change_user(visit: Visit, form: Form, name: str) -> Response:
    change = partial(visit.platform.accounts.change_user, visit.actor, name, form.read(UserChange))
    return _changed(visit, form, change, "/access")


@router.get("/tokens")
def tokens(visit: Visit, paging: Paged) -> Response:
    return visit.render("access/tokens.html", page=visit.platform.accounts.tokens(visit.actor, paging), roles=ROLES)


@router.post("/tokens")
def issue_token(visit: Visit, form: Form) -> Response:
    token = visit.platform.accounts.issue_token(visit.actor, form.read(NewToken))
    return visit.render("access/issued.html", token=token)


@router.post("/tokens/{id}/revoke")
def revoke_token(visit: Visit, _: Form, id: str) -> Response:
    visit.platform.accounts.revoke_token(visit.actor, id)
    return visit.go("/access/tokens")


@router.get("/groups")
def groups(visit: Visit, paging: Paged) -> Response:
    return visit.render("access/groups.html", page=visit.platform.grants.groups(visit.actor, paging))


@router.post("/groups")
def set_group(visit: Visit, form: Form) -> Response:
    members = form.read(Members, members=form.listed("members"))
    change = partial(visit.platform.grants.set_group, visit.actor, form.read(Named).name, members)
    return _changed(visit, form, change, "/access/groups")


@router.get("/grants")
def grants(visit: Visit, paging: Paged, subject: str = "") -> Response:
    page = visit.platform.grants.page(visit.actor, paging)
    sources = list(every(partial(visit.platform.sources.page, visit.actor)))
    return visit.render(
        "access/grants.html", page=page, sources=sources, toolsets=visit.platform.grants.toolsets(), subject=subject
    )


@router.post("/grants")
def add_grant(visit: Visit, form: Form) -> Response:
    hidden = {name: named_values(form[name].splitlines(), name) for name in ("mask", "rows")}
    request = form.read(NewGrant, tables=form.listed("tables"), write=form.listed("write"), **hidden)
    change = partial(visit.platform.grants.add, visit.actor, request, form.key(visit.actor))
    return _changed(visit, form, change, "/access/grants")


@router.post("/grants/{id}/revoke")
def revoke_grant(visit: Visit, form: Form, id: str) -> Response:
    return _changed(visit, form, partial(visit.platform.grants.revoke, visit.actor, id), "/access/grants")


def _changed(visit: SignedIn, form: Fields, change: Callable[..., WithStops], then: str) -> Response:
    """If the change would stop work, the form first shows that, with a button that sends it again."""
    if "anyway" not in form and (stops := change(dry_run=True).stops):
        return visit.render("access/stops.html", 409, stops=stops)
    change()
    return visit.go(then)
