"""Connections to the configured models."""

from functools import cached_property
from typing import TYPE_CHECKING

from counterfoil.harness.protocols import Model
from counterfoil.harness.providers import Endpoint
from counterfoil.harness.snapshot import ModelSettings
from counterfoil.platform.delivery.snapshots import Snapshots

if TYPE_CHECKING:
    import httpx2


class ModelConnections:
    """All models share one connection pool, which belongs to the worker's event loop."""

    def __init__(self, snapshots: Snapshots) -> None:
        self._snapshots = snapshots
        self._models: dict[tuple[Endpoint, ModelSettings], Model] = {}

    def connect(self, settings: ModelSettings | None) -> Model:
        from counterfoil.harness.openai_chat import OpenAIChat

        endpoint = self._snapshots.endpoint(settings)
        assert settings is not None
        if (endpoint, settings) not in self._models:
            self._models[endpoint, settings] = OpenAIChat(endpoint, settings, self._http)
        return self._models[endpoint, settings]

    async def aclose(self) -> None:
        if self._models:
            await self._http.aclose()

    @cached_property
    def _http(self) -> "httpx2.AsyncClient":
        from openai import DefaultAioHttpClient

        return DefaultAioHttpClient()
