"""One model call over HTTP, from an entry of the configuration to a scripted endpoint."""

import asyncio
from contextlib import aclosing

from counterfoil import bundled
from counterfoil.harness.snapshot import Budget, Snapshot
from counterfoil.harness.tools import tool_schema
from counterfoil.harness.transcript import Prompt
from counterfoil.platform.config import Config
from counterfoil.platform.config.model_endpoints import frozen_settings
from counterfoil.platform.delivery.connections import ModelConnections
from counterfoil.platform.delivery.contracts import Library
from counterfoil.platform.delivery.gate import Claim
from counterfoil.platform.delivery.snapshots import Snapshots
from counterfoil.platform.delivery.tools.writing import EditSql, SaveSql
from tests.scripted_model import ScriptedModel

KEY = "sk-the-key"
TOOLS = tuple(map(tool_schema, ("save_sql", "edit_sql", "finish"), (SaveSql, EditSql, Claim)))


def entry(server, provider="openai", **options):
    address = server.anthropic_url if provider == "anthropic" else server.url
    return {"provider": provider, "model": "m", "base_url": address, "api_key": KEY, **options}


def ask(models, later=(), earlier=(), on_text=lambda _: None):
    config = Config.model_validate({"models": models})
    settings = frozen_settings(config.models, "default")
    snapshot = Snapshot(model=settings, prompt="Be brief.", skills=(), tools=TOOLS, budget=Budget())

    async def call():
        async with aclosing(ModelConnections(Snapshots(lambda: config, Library([bundled.ROOT]), {}))) as connections:
            return await connections.connect(settings).reply(snapshot, [*earlier, Prompt("go"), *later], on_text)

    return asyncio.run(call())


def exchange(turn, later=(), *, earlier=(), on_text=lambda _: None, **options):
    with ScriptedModel().serving() as model:
        model.plays("go", turn)
        return ask({"default": entry(model, **options)}, later, earlier, on_text), model
