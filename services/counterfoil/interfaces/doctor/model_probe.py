"""Try a model with two calls. The second returns a tool's result, which is where many servers first refuse."""

import asyncio
import time

from counterfoil.errors import Unavailable
from counterfoil.harness.chats import connection_pool, open_chat
from counterfoil.harness.fallback import WithFallback
from counterfoil.harness.protocols import Model
from counterfoil.harness.snapshot import Budget, ModelSettings, Snapshot, ToolSchema
from counterfoil.harness.transcript import Entry, Prompt, Result, Turn
from counterfoil.interfaces.doctor.probes import ProbeWarning
from counterfoil.platform.config import Config
from counterfoil.platform.config.model_endpoints import frozen_settings

MODEL_SECONDS = 90
REQUEST = 'Call read_status for the part "store", then reply with exactly the word that it returns.'
STATUS = "tangerine"
_READ_STATUS = ToolSchema(
    name="read_status",
    description="Gives the status word of a part.",
    parameters={"type": "object", "properties": {"part": {"type": "string"}}, "required": ["part"]},
)


async def model(config: Config, name: str) -> str:
    if name not in config.models:
        raise Unavailable("no_model", "there is none; set COUNTERFOIL_MODEL=provider:model, or add it under `models`")
    settings = frozen_settings(config.models, name).model_copy(update={"fallback": None, "retries": 0})
    async with connection_pool() as pool:
        chat = open_chat(config.models[name].endpoint(), settings, pool)
        started = time.monotonic()
        first = await _reply(chat, settings, [Prompt(REQUEST)])
        if not first.calls:
            raise ProbeWarning(
                f"{settings.model} replied, but called no tool; choose a model, or a server setting, that can"
            )
        results = (Result(call.id, call.name, STATUS) for call in first.calls)
        second = await _reply(chat, settings, [Prompt(REQUEST), first, *results])
    if STATUS not in second.text.lower():
        raise ProbeWarning(f"{settings.model} called a tool, but ignored its result; check the server's chat template")
    if first.setbacks:
        raise ProbeWarning(f"{settings.model} works, but {first.setbacks[0]}")
    limits = config.user_limits, *config.user_limits.overrides.values()
    if not settings.prices and any(each.daily_cost is not None for each in limits):
        raise ProbeWarning(f"{settings.model} works, but daily_cost counts it at high assumed prices; give it `prices`")
    return f"{settings.model} called a tool and read its result in {time.monotonic() - started:.1f} s"


async def _reply(chat: Model, settings: ModelSettings, entries: list[Entry]) -> Turn:
    async def connect(_: ModelSettings) -> Model:
        return chat

    prompt = "This is a test of the connection."
    agent = Snapshot(model=settings, prompt=prompt, skills=(), tools=(_READ_STATUS,), budget=Budget())
    try:
        async with asyncio.timeout(MODEL_SECONDS):
            return await WithFallback(settings, connect).reply(agent, entries, lambda _: None)
    except TimeoutError:
        raise Unavailable("slow_model", f"no reply came in {MODEL_SECONDS} s; check its server") from None
