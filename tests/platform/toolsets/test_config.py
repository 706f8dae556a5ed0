import asyncio
import sys

import pytest
from pydantic import ValidationError

from counterfoil.connectors.toolsets.toolset import NotSent
from counterfoil.platform.config import Config
from tests.receiver import receiving


def read(**entry):
    return asyncio.run(Config.model_validate({"toolsets": {"a": entry}}).toolsets["a"].read())


def test_a_programs_credentials_are_hidden_wherever_they_are_given(monkeypatch):
    monkeypatch.setenv("GIVEN", "from-variable")
    complain = (
        "import os, sys; sys.exit(' '.join([*sys.argv[1:], os.environ['DSN'].split(':')[2], os.environ['A_DIR']]))"
    )
    command = [sys.executable, "-c", complain, "${GIVEN}", "--api-key=from-flag"]
    with pytest.raises(NotSent, match=r"\[secret\] --api-key=\[secret\] \[secret\]@db /plain/folder"):
        read(mcp=command, env={"DSN": "db://user:from-url@db", "A_DIR": "/plain/folder"})


def test_a_plugins_token_is_hidden_without_its_scheme_and_a_version_is_not():
    pages = {
        "/ai-plugin.json": {"api": {"url": "api.json"}},
        "/api.json": {"openapi": "3", "paths": {"/x": {"get": {}}}},
    }
    with receiving(lambda heard: (200, pages.get(heard.path, b"the-token 2024-03-01"))) as site:
        headers = {"Authorization": "Bearer the-token", "X-Api-Version": "2024-03-01"}
        toolset = read(plugin=f"{site.url}/ai-plugin.json", headers=headers)
        assert asyncio.run(toolset.call(toolset.listing.tools[0], {})).text == "[secret] 2024-03-01"


def test_a_host_or_a_plain_word_is_no_secret_and_spoils_no_path_or_answer(monkeypatch):
    monkeypatch.setenv("HOST", "127.0.0.1")
    paths = {"/billing/runs": {"get": {}}, "/keys/swordfish": {"get": {}}}
    pages = {"/api.json": {"openapi": "3", "servers": [{"url": "http://127.0.0.1:1"}], "paths": paths}}
    with receiving(lambda heard: (200, pages.get(heard.path, f"{heard.path} swordfish a1b2c3".encode()))) as site:
        headers = {"X-Project": "billing", "X-Api-Key": "swordfish", "X-Other": "a1b2c3"}
        toolset = read(openapi=site.url.replace("127.0.0.1", "${HOST}") + "/api.json", headers=headers)
        assert asyncio.run(toolset.call(toolset.listing.tools[0], {})).text == "/billing/runs [secret] [secret]"
    assert [omitted.name for omitted in toolset.listing.left_out] == ["GET /keys/[secret]"]


@pytest.mark.parametrize(
    ("name", "entry", "complaint"),
    [
        ("a", {}, "exactly one"),
        ("a", {"openapi": "x", "mcp": "y"}, "exactly one"),
        ("a", {"openapi": "x", "read_only": ["*"]}, "only for mcp"),
        ("a", {"mcp": ["server"], "headers": {"A": "b"}}, "from env"),
        ("a__b", {"openapi": "x"}, "single _"),
        ("counterfoil", {"openapi": "x"}, "not counterfoil"),
    ],
)
def test_an_entry_that_could_not_work_is_refused(name, entry, complaint):
    with pytest.raises(ValidationError, match=complaint):
        Config.model_validate({"toolsets": {name: entry}})
