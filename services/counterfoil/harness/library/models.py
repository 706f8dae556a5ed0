"""The models that a program can give an agent."""

import os
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import Any

from pydantic_core import to_json

from counterfoil.harness.chats import connection_pool, open_chat
from counterfoil.harness.fallback import WithFallback
from counterfoil.harness.library.functions import invoke
from counterfoil.harness.protocols import Model
from counterfoil.harness.providers import PROVIDERS, ModelEndpoint, behaviour
from counterfoil.harness.snapshot import ModelSettings, Snapshot
from counterfoil.harness.tokens import entry_tokens, request_tokens
from counterfoil.harness.transcript import Call, Entry, Turn, Usage


class ChatModel:
    """`provider:model`, with retries. `settings` are those of `ModelSettings`, such as `temperature` or `prices`."""

    def __init__(
        self,
        name: str,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        fallback: "ChatModel | None" = None,
        **settings: Any,
    ) -> None:
        provider, _, model = name.partition(":")
        if provider not in PROVIDERS or not model:
            raise ValueError(f"a model is named provider:model, with one of {', '.join(PROVIDERS)}")
        address = base_url or PROVIDERS[provider].address()
        if not address:
            raise ValueError(f"{name} needs an address; set {PROVIDERS[provider].address_variable}, or give base_url")
        variable = PROVIDERS[provider].key_variable_for(address)
        if not api_key and variable and not (api_key := os.environ.get(variable)):
            raise ValueError(f"{name} needs a key; set {variable}, or give api_key")
        identity = {"name": name, "provider": provider, "model": model, "endpoint": ModelSettings.fingerprint(address)}
        usual = behaviour(provider, address).settings | {"fallback": fallback.settings if fallback else None}
        self.settings: ModelSettings = ModelSettings.model_validate(usual | settings | identity)
        self._endpoints: dict[ModelSettings, ModelEndpoint] = dict(fallback._endpoints) if fallback else {}
        self._endpoints[self.settings] = ModelEndpoint(provider, address, (api_key or "").strip())

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[Model]:
        async with connection_pool() as pool:
            chats = {settings: open_chat(endpoint, settings, pool) for settings, endpoint in self._endpoints.items()}

            async def connect(settings: ModelSettings) -> Model:
                return chats[settings]

            yield WithFallback(self.settings, connect, place='ChatModel("{}")')


Said = str | Sequence[Call]


@dataclass(frozen=True)
class FunctionModel:
    """For tests. The function is given what a model would see, and returns a text or some calls."""

    function: Callable[[Sequence[Entry]], Said | Awaitable[Said]]
    settings = None

    @classmethod
    def playing(cls, *replies: Said) -> "FunctionModel":
        """One reply for each turn of a step. The last repeats."""
        return cls(lambda seen: replies[min(sum(isinstance(entry, Turn) for entry in seen), len(replies) - 1)])

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[Model]:
        yield self

    async def reply(self, snapshot: Snapshot, entries: Sequence[Entry], on_text: Callable[[str], None]) -> Turn:
        said: Said = await invoke(self.function, entries)
        calls = () if isinstance(said, str) else tuple(replace(each, id=f"call{n}") for n, each in enumerate(said))
        turn = Turn(said if isinstance(said, str) else "", calls, estimated=True)
        return replace(turn, usage=Usage(1, request_tokens(snapshot, entries), entry_tokens(turn)))


def call(tool: str, /, **arguments: Any) -> Call:
    """Makes a tool call for a `FunctionModel` to return."""
    return Call("", tool, to_json(arguments).decode())
