"""One entry under `models` in counterfoil.yaml."""

import json
import os
import re
from collections.abc import Mapping
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, field_validator

from counterfoil.errors import Invalid, Unavailable
from counterfoil.harness.providers import PROVIDERS, ModelEndpoint, ProviderName, behaviour
from counterfoil.harness.snapshot import ModelSettings, Prices, Quirks
from counterfoil.platform.config.sections import Expanded, Secret, Section


class ModelConfig(Section):
    provider: ProviderName
    model: Expanded
    base_url: Expanded | None = None
    api_key: Secret | None = None
    headers: dict[Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]+$")], Secret] = {}
    fallback: str | None = None
    temperature: float | None = None
    max_tokens: int | None = Field(None, gt=0)
    extra_body: dict[str, JsonValue] = {}
    context_tokens: int | None = Field(None, ge=4_000)
    first_token_seconds: float | None = Field(None, gt=0, le=86_400)
    stall_seconds: float | None = Field(None, gt=0, le=86_400)
    retries: int | None = Field(None, ge=0, le=100)
    quirks: Quirks = Quirks()
    prices: Prices | None = None

    @field_validator("base_url")
    @classmethod
    def _web_address(cls, address: str | None) -> str | None:
        if address and not re.fullmatch(r"https?://[^\s/]+\S*", address):
            raise ValueError("it must begin with https:// or http://, and hold no space")
        if address and urlsplit(address).port == 0:
            raise ValueError("its port cannot be 0")
        return address

    @property
    def address(self) -> str:
        return self.base_url or PROVIDERS[self.provider].address()

    @property
    def known_prices(self) -> Prices | None:
        return self.prices or PROVIDERS[self.provider].prices

    def settings(self, name: str, fallback: ModelSettings | None = None) -> ModelSettings:
        usual = behaviour(self.provider, self.address)
        given = self.model_dump(include=set(ModelSettings.model_fields), exclude_none=True)
        return ModelSettings.model_validate(
            usual.settings
            | given
            | {
                "name": name,
                "endpoint": ModelSettings.fingerprint(self.address),
                "extra_body": json.dumps(self.extra_body),
                "quirks": usual.quirks.model_copy(update=self.quirks.model_dump(exclude_unset=True)),
                "fallback": fallback,
            }
        )

    def endpoint(self) -> ModelEndpoint:
        if not self.address:
            how = f"set {PROVIDERS[self.provider].address_variable}, or base_url of the model in counterfoil.yaml"
            raise Unavailable("no_model", f"the provider {self.provider} needs the address of your resource; {how}")
        variable = PROVIDERS[self.provider].key_variable_for(self.address)
        key = self.api_key or Secret(f"${{{variable}}}" if variable else "")
        headers = tuple((name, _header_value(name, value)) for name, value in self.headers.items())
        return ModelEndpoint(self.provider, self.address, _header_value("api_key", key), headers)


def frozen_settings(models: Mapping[str, ModelConfig], name: str, after: tuple[str, ...] = ()) -> ModelSettings:
    """The model's settings with its chain of fallbacks, which ends where it would repeat a model."""
    fallback = models[name].fallback
    if fallback is None or fallback in (*after, name):
        return models[name].settings(name)
    if fallback not in models:
        where = f"models.{name}.fallback in counterfoil.yaml"
        raise Unavailable("unknown_fallback", f'{where} names "{fallback}"; choose from {", ".join(sorted(models))}')
    return models[name].settings(name, frozen_settings(models, fallback, (*after, name)))


def model_from_environment() -> ModelConfig | None:
    if not (choice := os.environ.get("COUNTERFOIL_MODEL")):
        return None
    provider, _, model = choice.partition(":")
    if provider not in PROVIDERS or not model:
        raise Invalid("invalid_model", f"COUNTERFOIL_MODEL must be provider:model, with one of {', '.join(PROVIDERS)}")
    return ModelConfig.model_validate({"provider": provider, "model": model})


def _header_value(name: str, secret: Secret) -> str:
    """A key that was read from a file often ends in a newline."""
    value = secret.reveal().strip()
    if not (value.isascii() and value.isprintable()):
        raise Unavailable("invalid_key", f"the model's {name} holds a character that no header can; copy it again")
    return value
