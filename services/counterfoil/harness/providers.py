"""The model providers, and where each is found."""

import os
from dataclasses import dataclass, field
from typing import Literal

ProviderName = Literal["openai", "deepseek", "qwen", "ollama"]


@dataclass(frozen=True)
class Provider:
    default_address: str
    key_variable: str | None
    address_variable: str | None = None

    def address(self) -> str:
        return os.environ.get(self.address_variable or "") or self.default_address


PROVIDERS: dict[ProviderName, Provider] = {
    "openai": Provider("https://api.openai.com/v1", "OPENAI_API_KEY", "OPENAI_BASE_URL"),
    "deepseek": Provider("https://api.deepseek.com", "DEEPSEEK_API_KEY"),
    "qwen": Provider("https://dashscope.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY"),
    "ollama": Provider("http://127.0.0.1:11434/v1", None),
}


@dataclass(frozen=True)
class Endpoint:
    provider: ProviderName
    address: str = field(repr=False)
    key: str = field(repr=False)

    def redact(self, text: str) -> str:
        for secret in filter(None, (self.key, self.address)):
            text = text.replace(secret, "***")
        return text
