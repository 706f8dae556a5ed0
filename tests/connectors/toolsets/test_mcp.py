import asyncio
import sys
from dataclasses import replace

import pytest

from counterfoil.connectors.toolsets.mcp import McpCommand, McpToolset
from counterfoil.connectors.toolsets.toolset import Access, Lost, NotSent
from tests import outside_services
from tests.outside_services import listening, notebook
from tests.receiver import receiving


def read(server, access=None):
    toolset = asyncio.run(McpToolset(server, ("read_*",), access or Access()).read())
    return toolset, {tool.name: tool for tool in toolset.listing.tools}


def test_over_http_only_the_operator_marks_a_tool_read_only(tmp_path):
    with listening(notebook(tmp_path / "notes").streamable_http_app()) as url:
        toolset, tools = read(f"{url}/mcp")
        assert (tools["read_notes"].read_only, tools["add_note"].read_only) == (True, False)
        assert asyncio.run(toolset.call(tools["add_note"], {"text": "milk"})).text == "Added."
        assert asyncio.run(toolset.call(tools["add_note"], {})).failed

        with pytest.raises(NotSent, match="changed or removed"):
            asyncio.run(toolset.call(replace(tools["add_note"], description="As it was."), {"text": "eggs"}))
        assert asyncio.run(toolset.call(tools["read_notes"], {})).text == "milk"

        with pytest.raises(Lost, match="did not answer"):
            asyncio.run(replace(toolset, access=Access(timeout_seconds=4)).call(tools["add_note"], {"text": "slow"}))


def test_a_program_gets_only_its_own_credentials_and_its_death_loses_the_call(tmp_path, monkeypatch):
    monkeypatch.setenv("MODEL_KEY", "not-for-toolsets")
    program = McpCommand((sys.executable, outside_services.__file__), {"NOTES_KEY": "notes-key-1"}, tmp_path)
    toolset, tools = read(program, Access(secrets=("notes-key-1",)))
    environment = asyncio.run(toolset.call(tools["read_environment"], {})).text
    assert ("'NOTES_KEY': '[secret]'" in environment, "not-for-toolsets" in environment) == (True, False)
    with pytest.raises(Lost):
        asyncio.run(toolset.call(tools["add_note"], {"text": "die"}))
    assert (tmp_path / "notes.txt").read_text() == "die"


def test_a_program_that_does_not_start_says_why_without_its_credentials(tmp_path):
    program = McpCommand((sys.executable, "-c", "raise SystemExit('bad key notes-key-1')"), {}, tmp_path)
    with pytest.raises(NotSent, match=r"bad key \[secret\]"):
        read(program, Access(secrets=("notes-key-1",)))
    with pytest.raises(NotSent, match="no-such-program"):
        read(McpCommand(("no-such-program",), {}, tmp_path))


def test_no_redirect_leaves_the_origin():
    with receiving() as elsewhere, receiving(lambda _: (307, b"", {"Location": elsewhere.url})) as server:
        with pytest.raises(NotSent):
            read(server.url, Access(headers={"X-Key": "k"}))
        assert (server.heard[0].headers["x-key"], elsewhere.heard) == ("k", [])
