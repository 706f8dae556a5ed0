import os
import re
import shutil

import httpx2
import pytest

from tests.chromium import chromium


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright is open, its event loop keeps other tests from running their own."""
    if not shutil.which("chromium") and os.environ.get("CI") != "true":
        pytest.skip("chromium is not on PATH")
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    with chromium() as launched:
        yield launched


@pytest.fixture
def window(browser, service):
    """Opens a window as a user. A script's error, a breach of the policy or a request elsewhere fails the test."""
    contexts, faults = [], []

    def open_as(user, path="/", url=service.url):
        contexts.append(browser.new_context(viewport={"width": 1360, "height": 860}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
        page.on("response", lambda response: response.status >= 500 and faults.append(response.url))
        page.goto(f"{user.access.sign_in_link().replace(service.url, url)}&to={path}")
        return page

    yield open_as
    for context in contexts:
        context.close()
    assert faults == []


class Visitor(httpx2.Client):
    """A browser without a script engine, for what needs none."""

    def csrf(self):
        return re.search(r'name="csrf" value="(\w+)"', self.get("/").text)[1]

    def send_form(self, path, **fields):
        return self.post(path, data={"csrf": self.csrf(), "nonce": os.urandom(4).hex(), **fields})


@pytest.fixture
def visitor(service):
    def visit(user=None):
        client = service.closing.enter_context(
            Visitor(base_url=service.url, follow_redirects=True, verify=False, timeout=60)
        )
        if user:
            client.get(user.access.sign_in_link())
        return client

    return visit
