import re

import pytest

from tests.service import QUERY


def assert_problem(response, status, code, detail=""):
    assert response.headers["content-type"] == "application/problem+json"
    assert (response.status_code, response.json()["code"]) == (status, code)
    assert detail in response.json()["detail"]


def test_every_route_needs_a_token(shop):
    paths = shop.author.http.get("/openapi.json").json()["paths"]
    routes = [(method, re.sub(r"\{\w+\}", "1", path)) for path in paths for method in paths[path] if path != "/health"]

    assert len(routes) > 30
    for method, path in routes:
        response = shop.author.http.request(method, path, headers={"Authorization": "Bearer wrong"})
        assert_problem(response, 401, "invalid_token")


@pytest.mark.parametrize(
    ("body", "detail"),
    [
        (b'{"source": "s", "text": "x", "contarct": "chat"}', "contarct: unknown key"),
        (b'{"source": "s", "text": "  "}', "text: is empty"),
        (b'{"source": "s", "text": "a\\u0000"}', "NUL"),
        (b'{"source": "s", "text": "\\ud800"}', "text"),
        (b'{"source": ', "JSON"),
    ],
)
def test_a_malformed_body_names_its_fault(shop, body, detail):
    response = shop.author.http.post("/v1/commands", content=body, headers={"Content-Type": "application/json"})

    assert_problem(response, 422, "invalid_request", detail)


@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversized_body_is_refused_with_the_limit(shop, chunked):
    body = b" " * (9 * 2**20)

    response = shop.author.http.post("/v1/artifacts", content=iter([body]) if chunked else body)

    assert_problem(response, 413, "too_large", "8 MiB")


def test_half_a_character_in_sql_is_refused(shop):
    artifact = shop.author.artifacts.create(shop.name, "totals", QUERY).artifact

    for change in '"sql": "SELECT \\ud800"', '"edits": [{"old": "SUM", "new": "\\ud800"}]':
        body, headers = f'{{"base": 1, {change}}}', {"Content-Type": "application/json"}
        response = shop.author.http.post(f"/v1/artifacts/{artifact}/revisions", content=body, headers=headers)
        assert_problem(response, 422, "invalid_request")


def test_lists_are_paged(shop):
    created = [shop.author.artifacts.create(shop.name, f"a{number}", QUERY).artifact for number in range(5)]

    first = shop.author.http.get("/v1/artifacts", params={"limit": 3}).json()
    second = shop.author.http.get("/v1/artifacts", params={"limit": 3, "after": first["next"]}).json()

    assert [item["id"] for item in first["items"] + second["items"]] == created[::-1]
    assert second["next"] is None
