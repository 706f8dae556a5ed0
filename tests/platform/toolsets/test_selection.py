import json
import time

import pytest

from counterfoil.connectors.toolsets.mcp import McpToolset
from counterfoil.connectors.toolsets.toolset import Access, RemoteTool, ToolListing
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.access.policy import AccessPolicy
from counterfoil.platform.config import Config
from counterfoil.platform.toolsets.indexing import index_toolset
from counterfoil.platform.toolsets.selection import best
from counterfoil.platform.toolsets.toolsets import Toolsets

TOOLS = {
    "GET /invoices": "List invoices",
    "POST /invoices": "Create an invoice",
    "PATCH /invoices/{id}": "Update an invoice",
    "DELETE /invoices/{id}": "Delete an invoice",
    "GET /invoices/{id}/reminders": "List the reminders of an invoice",
    "GET /stock": "查询库存数量",
}


def stock_of(tools):
    return index_toolset("books", "", McpToolset("", (), Access(), ToolListing(tuple(tools))))


def tool(name, summary="", route=""):
    return RemoteTool(name, summary, "", {"properties": {}}, route.startswith("GET"), route)


@pytest.mark.parametrize(
    ("request_", "route"),
    [
        ("Which invoices do we have?", "GET /invoices"),
        ("Could you make a new invoice for Globex?", "POST /invoices"),
        ("Correct the date on invoice 12", "PATCH /invoices/{id}"),
        ("Get rid of invoice 12", "DELETE /invoices/{id}"),
        ("Were they reminded of invoice 12?", "GET /invoices/{id}/reminders"),
        ("What is left in the inventory?", "GET /stock"),
        ("库存还有多少", "GET /stock"),
        ("noise " * 30_000 + ". Remove the invoice", "DELETE /invoices/{id}"),
    ],
    ids=lambda text: text[:30],
)
def test_the_best_tool_has_the_requests_object_and_its_kind_of_action(request_, route):
    stock = stock_of(tool(f"op{number}", summary, route) for number, (route, summary) in enumerate(TOOLS.items()))
    assert stock.tools[best(request_, [stock.index], 1, {})[0]].route == route


def test_closeness_in_meaning_decides_when_no_word_matches():
    stock = stock_of([tool("refund"), tool("payout")])
    assert best("money back", [stock.index], 1, {"books__refund": 0.1, "books__payout": 0.5}) == ["books__payout"]


def test_every_tool_has_a_name_of_its_own_that_providers_accept():
    names = stock_of(map(tool, ["a.b", "a/b", "x" * 99, "x" * 100, "查询", "删除", "plain"])).tools
    assert (len(names), max(map(len, names)), all(map(str.isascii, names))) == (7, 64, True)
    assert "books__plain" in names


@pytest.mark.heavy
def test_with_embeddings_a_request_finds_a_tool_that_shares_no_word_with_it(tmp_path):
    paths = {f"/{thing}": {"get": {"operationId": thing}} for thing in ("weather", "refunds", "recipes")}
    (tmp_path / "api.json").write_text(json.dumps({"openapi": "3.1.0", "paths": paths}))
    entries = {"api": {"openapi": str(tmp_path / "api.json")}}
    config = Config.model_validate({"toolsets": entries, "tool_embeddings": "Xenova/all-MiniLM-L6-v2"})
    toolsets, admin = Toolsets(lambda: config, tmp_path), Actor("admin", "admin", False, AccessPolicy((), ()))
    while (summary := toolsets.summaries(admin)[0]).selected_by == "words":
        assert (summary.notes[1:], summary.fault) == ((), None)
        time.sleep(0.1)
    offered, _ = toolsets.offer(admin, "Who got their money back?")
    assert offered[0].name == "api__refunds"
