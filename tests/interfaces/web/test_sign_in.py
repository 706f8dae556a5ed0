from datetime import timedelta

import pytest
from typer.testing import CliRunner

from counterfoil.interfaces.cli import remote
from counterfoil.interfaces.cli.main import app
from counterfoil.interfaces.web.app import PAGES
from counterfoil.platform.accounts import sessions
from tests.service import LOAD


def is_signed_in(visitor):
    return visitor.get("/artifacts").status_code == 200


def test_the_link_that_open_prints_signs_in_once(service, visitor):
    user = service.user("author")
    remote.client.cache_clear()
    link = CliRunner().invoke(app, ["open"], env={"COUNTERFOIL_URL": service.url, "COUNTERFOIL_TOKEN": user.token})
    remote.client.cache_clear()
    first, second = visitor(), visitor()

    assert user.token not in link.output
    assert user.name in first.get(link.stdout.strip()).text
    assert "has been used" in second.get(link.stdout.strip()).text
    assert not is_signed_in(second)


def test_a_pasted_token_signs_in_under_a_new_cookie_that_scripts_cannot_read(service, visitor):
    user, browser = service.user("viewer"), visitor()
    assert browser.send_form("/sign-in", token="cf_wrong").status_code == 401
    before = dict(browser.cookies)

    response = browser.send_form("/sign-in", token=f" {user.token}\n", to="/jobs")
    cookie = response.history[0].headers["set-cookie"]
    assert response.url.path == "/jobs"
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and user.token not in cookie
    assert dict(browser.cookies) != before


@pytest.mark.parametrize("to", ["//elsewhere.invalid", "/\\elsewhere.invalid", "https://elsewhere.invalid", "/a\r\nb"])
def test_signing_in_never_leads_to_another_site(service, visitor, to):
    browser = visitor()
    browser.follow_redirects = False
    assert browser.send_form("/sign-in", token=service.user("viewer").token, to=to).headers["location"] == "/"


def test_a_session_and_an_unused_link_end_with_their_token(shop, visitor):
    browser, link = visitor(shop.author), shop.author.access.sign_in_link()
    assert is_signed_in(browser)
    [token] = shop.author.access.tokens()
    shop.admin.access.revoke_token(token.id)

    assert not is_signed_in(browser)
    browser.get(link)
    assert not is_signed_in(browser)


def test_signing_out_ends_the_session_even_for_a_copy_of_its_cookie(service, visitor):
    browser, copy = visitor(service.user("viewer")), visitor()
    copy.cookies.update(browser.cookies)
    assert is_signed_in(copy)
    browser.send_form("/sign-out")
    assert not is_signed_in(copy)


@pytest.mark.parametrize("kind", ["link", "session"])
def test_links_and_sessions_expire(service, visitor, monkeypatch, kind):
    monkeypatch.setitem(sessions.LIFETIMES, kind, timedelta(0))
    assert not is_signed_in(visitor(service.user("viewer")))


def test_a_session_has_no_more_than_its_token(shop, visitor):
    approver = shop.user("approver")
    saved = shop.author.artifacts.create(shop.name, "load", LOAD)
    confirm, job = list(saved.report.levels), f"{shop.name}_daily"
    shop.author.operations.request("create", job, artifact=saved.artifact, confirm=confirm, wait=30)
    operation = shop.author.operations.request("start", job)

    for token, cause in ({"role": "approver", "agent": True}, "an agent cannot"), ({"role": "author"}, "approver role"):
        browser = visitor(shop.service.user(name=approver.name, **token))
        response = browser.send_form(f"/approvals/{operation.id}/approve")
        assert (response.status_code, cause in response.text) == (403, True)
    assert shop.author.operations.get(operation.id).status == "awaiting_approval"


def test_the_api_takes_no_cookie(service, visitor):
    assert visitor(service.user("admin")).get("/v1/me").status_code == 401


def test_every_change_needs_the_pages_own_csrf_token(service, visitor):
    browser, other = visitor(service.user("admin")), visitor()
    own, foreign = browser.csrf(), other.csrf()
    routes = [(method, route) for page in PAGES for route in page.router.routes for method in route.methods - {"GET"}]
    assert len(routes) > 20
    for method, route in routes:
        path = route.path.format(**dict.fromkeys(route.param_convertors, 1))
        for csrf, site in ("", "same-origin"), (foreign, "same-origin"), (own, "same-site"):
            headers = {"X-CSRF-Token": csrf, "Sec-Fetch-Site": site, "X-Requested-With": "fetch"}
            response = browser.request(method, path, data={"csrf": csrf}, headers=headers)
            assert (path, response.status_code, "reload it" in response.text) == (path, 403, True)


def test_every_page_needs_a_session_and_comes_under_the_policy(visitor):
    browser = visitor()
    routes = (route for page in PAGES for route in page.router.routes if "GET" in route.methods)
    for route in (route for route in routes if not route.path.endswith(".css")):
        response = browser.get(route.path.format(**dict.fromkeys(route.param_convertors, 1)))
        assert 'action="/sign-in"' in response.text, route.path
        assert "default-src 'none'" in response.headers["content-security-policy"]
        assert "unsafe" not in response.headers["content-security-policy"]
