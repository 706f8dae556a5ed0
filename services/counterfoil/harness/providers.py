"""The model providers: where each is found, and how it behaves."""

import os
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

from counterfoil.harness.snapshot import Quirks

ProviderName = Literal["openai", "anthropic", "deepseek", "qwen", "ollama", "vllm"]


@dataclass(frozen=True)
class Provider:
    default_address: str
    key_variable: str | None
    address_variable: str | None = None
    quirks: Quirks = field(default_factory=Quirks)
    context_tokens: int = 128_000
    stall_seconds: float = 120

    def address(self) -> str:
        return os.environ.get(self.address_variable or "") or self.default_address

    def key_variable_for(self, address: str) -> str | None:
        """The provider's usual key goes only to the provider's own address."""
        return self.key_variable if address.rstrip("/") == self.address().rstrip("/") else None

    @property
    def settings(self) -> dict[str, object]:
        """Its defaults for `ModelSettings`."""
        return {"quirks": self.quirks, "context_tokens": self.context_tokens, "stall_seconds": self.stall_seconds}


PROVIDERS: dict[ProviderName, Provider] = {
    "openai": Provider(
        "https://api.openai.com/v1",
        "OPENAI_API_KEY",
        "OPENAI_BASE_URL",
        Quirks(writes_calls=False, takes_reasoning=False, max_completion_tokens=True),
    ),
    # Anthropic and Ollama hold a call's arguments back until they are whole, so a healthy stream pauses for longer.
    "anthropic": Provider(
        "https://api.anthropic.com",
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_BASE_URL",
        Quirks(writes_calls=False),
        context_tokens=200_000,
        stall_seconds=300,
    ),
    "deepseek": Provider("https://api.deepseek.com", "DEEPSEEK_API_KEY", quirks=Quirks(needs_reasoning=True)),
    "qwen": Provider("https://dashscope.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY"),
    "ollama": Provider("http://127.0.0.1:11434/v1", None, context_tokens=32_768, stall_seconds=600),
    "vllm": Provider("http://127.0.0.1:8000/v1", None, context_tokens=32_768),
}


def behaviour(name: ProviderName, address: str) -> Provider:
    """`openai` also names the protocol, so its address decides whose server it is."""
    if name != "openai":
        return PROVIDERS[name]
    hosted = {urlsplit(known.default_address).hostname: known for known in PROVIDERS.values() if known.key_variable}
    return hosted.get(urlsplit(address).hostname) or Provider(address, None)


@dataclass(frozen=True)
class Endpoint:
    provider: ProviderName
    address: str = field(repr=False)
    key: str = field(repr=False)
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    def redact(self, text: str) -> str:
        secrets = self.key, *(value for _, value in self.headers), self.address, urlsplit(self.address).netloc
        for secret in filter(None, secrets):
            text = text.replace(secret, "***")
        return text
