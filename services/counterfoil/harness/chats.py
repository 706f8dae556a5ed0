"""Open a chat with a provider. Each client takes a second to import, so it loads when it is first wanted."""

from functools import partial
from typing import TYPE_CHECKING

from counterfoil.harness.protocols import Model
from counterfoil.harness.providers import ModelEndpoint
from counterfoil.harness.snapshot import ModelSettings
from counterfoil.harness.whole_prompts import WholePrompts

if TYPE_CHECKING:
    import httpx2


def connection_pool() -> "httpx2.AsyncClient":
    import httpx2
    from openai import DefaultAioHttpClient

    # A redirect could carry a key to another address. The users' limits bound the connections.
    unbounded = httpx2.Limits(max_connections=100_000, keepalive_expiry=5)
    return DefaultAioHttpClient(follow_redirects=False, limits=unbounded)


def open_chat(endpoint: ModelEndpoint, settings: ModelSettings, pool: "httpx2.AsyncClient") -> Model:
    return WholePrompts(settings, partial(_protocol, endpoint, pool))


def _protocol(endpoint: ModelEndpoint, pool: "httpx2.AsyncClient", settings: ModelSettings) -> Model:
    if endpoint.provider == "anthropic":
        from counterfoil.harness.anthropic_chat import AnthropicChat

        return AnthropicChat(endpoint, settings, pool)
    if settings.quirks.responses:
        from counterfoil.harness.openai_responses import OpenAIResponses

        return OpenAIResponses(endpoint, settings, pool)
    from counterfoil.harness.openai_chat import OpenAIChat

    return OpenAIChat(endpoint, settings, pool)
