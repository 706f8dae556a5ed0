"""What OpenAI's two protocols share: the client, its key and the list of models."""

from typing import Any, ClassVar

import httpx2
import openai
from pydantic_core import to_json

from counterfoil.harness.providers import ModelEndpoint
from counterfoil.harness.snapshot import ModelSettings
from counterfoil.harness.streaming import TIMEOUT, Json, StreamedChat


class OpenAIProtocol(StreamedChat):
    client_error = openai.APIError
    route: ClassVar[str]

    def __init__(self, endpoint: ModelEndpoint, settings: ModelSettings, http: httpx2.AsyncClient) -> None:
        super().__init__(endpoint, settings)
        # The client insists on a key, and would otherwise read OPENAI_API_KEY and send it to any address.
        self._client = _Client(
            base_url=endpoint.base_url, api_key=endpoint.key or "none", http_client=http, max_retries=0, timeout=TIMEOUT
        )
        azure: Json = {"api-key": endpoint.key or openai.omit, "Authorization": openai.omit}
        headers = (azure if endpoint.provider == "azure" else {}) | dict(endpoint.headers)
        self._options: openai.RequestOptions = {"headers": headers, "params": endpoint.query}

    async def _send(self, request: Json) -> openai.AsyncStream[object]:
        # `post` with bytes: the typed `create` spends milliseconds on each call converting and encoding.
        return await self._client.post(
            self.route,
            content=to_json(request),
            options=self._options,
            cast_to=object,
            stream=True,
            stream_cls=openai.AsyncStream[object],
        )

    async def _list_models(self) -> Any:
        return await self._client.get("/models", options=self._options, cast_to=object)


class _Client(openai.AsyncOpenAI):
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        """Leaves out the headers from OPENAI_CUSTOM_HEADERS, OPENAI_ORG_ID and the like, which would go to any
        address."""
        return {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": self.user_agent}
