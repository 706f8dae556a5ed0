"""The model providers: where each is found, and how it behaves."""

import os
import re
from dataclasses import dataclass, field, replace
from typing import Literal
from urllib.parse import parse_qsl, urlsplit

from counterfoil.harness.snapshot import FREE, Prices, Quirks

ProviderName = Literal["openai", "azure", "anthropic", "gemini", "deepseek", "qwen", "ollama", "vllm"]


@dataclass(frozen=True)
class Provider:
    default_address: str
    """This is empty if each customer has an address of their own."""
    key_variable: str | None
    address_variable: str | None = None
    quirks: Quirks = field(default_factory=Quirks)
    context_tokens: int = 128_000
    stall_seconds: float = 120
    prices: Prices | None = None

    def address(self) -> str:
        return os.environ.get(self.address_variable or "") or self.default_address

    def key_variable_for(self, address: str) -> str | None:
        """The provider's usual key goes only to the provider's own address."""
        return self.key_variable if address.rstrip("/") == self.address().rstrip("/") else None

    @property
    def settings(self) -> dict[str, object]:
        """The provider's defaults for `ModelSettings`."""
        return {name: getattr(self, name) for name in ("quirks", "context_tokens", "stall_seconds", "prices")}


_OPENAI = Quirks(responses=True, writes_calls=False, takes_reasoning=False, max_completion_tokens=True)

PROVIDERS: dict[ProviderName, Provider] = {
    "openai": Provider("https://api.openai.com/v1", "OPENAI_API_KEY", "OPENAI_BASE_URL", _OPENAI),
    "azure": Provider("", "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_ENDPOINT", _OPENAI),
    # Anthropic, Gemini and Ollama hold a call's arguments back until they are whole, so a healthy stream pauses longer.
    "anthropic": Provider(
        "https://api.anthropic.com",
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_BASE_URL",
        Quirks(writes_calls=False),
        context_tokens=200_000,
        stall_seconds=300,
    ),
    "gemini": Provider(
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "GEMINI_API_KEY",
        quirks=Quirks(takes_reasoning=False, needs_signature=True),
        stall_seconds=300,
    ),
    "deepseek": Provider("https://api.deepseek.com", "DEEPSEEK_API_KEY", quirks=Quirks(needs_reasoning=True)),
    "qwen": Provider(
        "https://dashscope.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY", quirks=Quirks(throttles_as_quota=True)
    ),
    "ollama": Provider(
        "http://127.0.0.1:11434/v1",
        None,
        quirks=Quirks(cuts_prompts=True),
        context_tokens=32_768,
        stall_seconds=600,
        prices=FREE,
    ),
    "vllm": Provider("http://127.0.0.1:8000/v1", None, context_tokens=32_768, prices=FREE),
}

_KNOWN_SERVERS: dict[str, Provider] = {
    r"(.+\.)?api\.openai\.com(:443)?": PROVIDERS["openai"],
    r"api\.anthropic\.com(:443)?": PROVIDERS["anthropic"],
    r"generativelanguage\.googleapis\.com(:443)?": PROVIDERS["gemini"],
    r"api\.deepseek\.com(:443)?": PROVIDERS["deepseek"],
    r"dashscope(-\w+)?\.aliyuncs\.com(:443)?": PROVIDERS["qwen"],
    # Azure also hosts other makers' models, which may know only chat completions.
    r".+\.azure\.com(:443)?": Provider("", None, quirks=Quirks(max_completion_tokens=True)),
    r".+:11434": Provider("", None, quirks=Quirks(cuts_prompts=True)),
}
"""By the pattern of their host and port."""


def behaviour(name: ProviderName, address: str) -> Provider:
    """`openai` also names the protocol, so its address decides whose server it is."""
    url, provider = urlsplit(address), PROVIDERS[name]
    if name == "azure" and "/deployments/" in url.path:
        # Azure serves the Responses API for a whole resource, and not under the address of one deployment.
        return replace(provider, quirks=provider.quirks.model_copy(update={"responses": False}))
    if name != "openai":
        return provider
    known = (server for host, server in _KNOWN_SERVERS.items() if re.fullmatch(host, url.netloc.lower()))
    return next(known, Provider(address, None))


@dataclass(frozen=True)
class ModelEndpoint:
    provider: ProviderName
    address: str = field(repr=False)
    key: str = field(repr=False)
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    @property
    def base_url(self) -> str:
        """The address that routes are added to. A provider's console often shows it with a route already there."""
        url = urlsplit(self.address)
        path = url.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/responses")
        if self.provider == "azure" and (not path or (path == "/openai" and not url.query)):
            path = "/openai/v1"
        return url._replace(path=path, query="", fragment="").geturl()

    @property
    def query(self) -> dict[str, str]:
        """Sent with every request, as Azure's `api-version` must be."""
        return dict(parse_qsl(urlsplit(self.address).query))

    def redact(self, text: str) -> str:
        in_query = (value for name, value in self.query.items() if name != "api-version")
        in_headers = (value for _, value in self.headers)
        for secret in filter(None, (self.key, *in_headers, self.address, urlsplit(self.address).netloc, *in_query)):
            text = text.replace(secret, "***")
        return text
