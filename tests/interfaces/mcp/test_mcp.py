import asyncio
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from counterfoil.platform.receipts import receipts
from tests.processes import COMMAND
from tests.scripted_model import call, finish, save
from tests.service import LOAD, QUERY


@asynccontextmanager
async def connected(shop, transport, mode):
    if transport == "stdio":
        variables = {"COUNTERFOIL_URL": shop.service.url, "COUNTERFOIL_TOKEN": shop.author.token}
        async with Client(StdioServerParameters(command=COMMAND, args=["mcp"], env=variables), mode=mode) as client:
            yield client
        return
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {shop.author.token}"}, timeout=60) as http,
        Client(streamable_http_client(f"{shop.service.url}/mcp", http_client=http), mode=mode) as client,
    ):
        yield client


@pytest.mark.parametrize(("transport", "mode"), [("http", "auto"), ("http", "legacy"), ("stdio", "auto")])
def test_the_official_client_saves_edits_and_requests_publication(shop, transport, mode):
    async def work():
        async with connected(shop, transport, mode) as client:
            calls = [
                ("read_table", {"name": "orders"}),
                ("save_sql", {"name": "load", "sql": LOAD}),
                ("edit_sql", {"name": "load", "edits": [{"old": "SUM", "new": "MAX"}]}),
                ("operate_job", {"action": "create", "job": shop.name, "artifact": "load"}),
                ("operate_job", {"action": "run", "job": shop.name, "from": "2024-03-01"}),
                ("read_table", {"name": "salaries"}),
            ]
            return (await client.list_tools()).tools, [await client.call_tool(*made) for made in calls]

    tools, results = asyncio.run(work())

    assert [result.is_error for result in results] == [False] * 5 + [True], results
    assert not [tool for tool in tools if "approve" in tool.name or "confirm" in tool.name + str(tool.input_schema)]
    job = shop.author.jobs.get(shop.name)
    assert shop.author.artifacts.revision(job.artifact, job.revision).sql == LOAD.replace("SUM", "MAX")
    run = next(shop.author.operations.list(job=shop.name))
    assert (run.action, run.status, run.by_agent, shop.rows("SELECT * FROM daily")) == (
        "run",
        "awaiting_approval",
        True,
        [],
    )
    with shop.service.platform.store.read() as db:
        kinds = {receipt.kind for receipt in db.execute(receipts.select().filter_by(user=shop.author.name))}
    assert kinds >= {"read_table", "save", "request_operation"}


@pytest.mark.parametrize("method", ["POST", "GET"])
def test_mcp_needs_a_token(shop, method):
    assert shop.author.http.request(method, "/mcp", headers={"Authorization": ""}).status_code == 401


def test_checking_saves_nothing(shop):
    result = shop.author.tools.call("check_sql", {"sql": "SELECT amout FROM orders"})

    assert "structure failed" in result.text
    assert list(shop.author.artifacts.search(source=shop.name)) == []


def test_an_agent_never_saves_over_a_change_that_it_has_not_seen(shop):
    shop.author.tools.call("save_sql", {"name": "totals", "sql": QUERY})
    [artifact] = shop.author.artifacts.search(source=shop.name)
    shop.author.artifacts.revise(artifact.id, 1, sql=f"{QUERY} ORDER BY day")

    stale = shop.author.tools.call("save_sql", {"name": "totals", "sql": f"{QUERY} LIMIT 1"})

    assert stale.failed
    assert shop.author.artifacts.revision(artifact.id).sql == f"{QUERY} ORDER BY day"


def test_an_agent_revises_a_colleagues_artifact_once_it_has_read_it(shop):
    artifact = shop.user().artifacts.create(shop.name, "totals", QUERY).artifact

    shop.author.tools.call("read_artifact", {"name": "totals"})
    shop.author.tools.call("save_sql", {"name": "totals", "sql": f"{QUERY} ORDER BY day"})

    assert shop.author.artifacts.get(artifact).revision == 2


def test_an_agent_sends_a_command_and_passes_on_the_answer(shop):
    shop.service.model.plays("Sum for an agent", [call("ask_user", question="Net?")], [save("totals", QUERY), finish()])

    asked = shop.author.tools.call("send_command", {"text": "Sum for an agent"})
    done = shop.author.tools.call("follow_command", {"command": next(shop.author.commands.list()).id, "answer": "yes"})

    assert "It asks: Net?" in asked.text
    assert "Delivered: totals revision 1" in done.text


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("save_sql", {"name": "x", "sql": QUERY}, "author role"),
        ("read_table", {"name": "orders", "source": "other"}, "give `source`"),
        ("operate_job", {"action": "start", "job": "j", "confirm": ["fan_out"]}, "confirm: unknown key"),
    ],
)
def test_a_refusal_is_a_result_that_names_its_cause(shop, tool, arguments, cause):
    result = shop.user("viewer").tools.call(tool, arguments)

    assert result.failed
    assert cause in result.text
