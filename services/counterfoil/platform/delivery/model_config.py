"""One entry under `models` in counterfoil.yaml."""

import os

from pydantic import Field

from counterfoil.errors import Invalid
from counterfoil.harness.providers import PROVIDERS, Endpoint, ProviderName
from counterfoil.harness.snapshot import ModelSettings
from counterfoil.platform.sections import Expanded, Secret, Section


class ModelConfig(Section):
    provider: ProviderName
    model: Expanded
    base_url: Expanded | None = None
    api_key: Secret | None = None
    temperature: float | None = None
    max_tokens: int | None = Field(None, gt=0)

    @property
    def address(self) -> str:
        return self.base_url or PROVIDERS[self.provider].address()

    def settings(self, name: str) -> ModelSettings:
        return ModelSettings(
            name=name,
            provider=self.provider,
            model=self.model,
            endpoint=ModelSettings.fingerprint(self.address),
            temperature=self.temperature,
            max_tokens=self.max_tokens,
        )

    def endpoint(self) -> Endpoint:
        """The provider's usual key goes only to the provider's own address."""
        variable = PROVIDERS[self.provider].key_variable
        usual = variable and self.address.rstrip("/") == PROVIDERS[self.provider].address().rstrip("/")
        key = self.api_key or Secret(f"${{{variable}}}" if usual else "")
        return Endpoint(self.provider, self.address, key.reveal())


def model_from_environment() -> ModelConfig | None:
    if not (choice := os.environ.get("COUNTERFOIL_MODEL")):
        return None
    provider, _, model = choice.partition(":")
    if provider not in PROVIDERS or not model:
        raise Invalid("invalid_model", f"COUNTERFOIL_MODEL must be provider:model, with one of {', '.join(PROVIDERS)}")
    return ModelConfig.model_validate({"provider": provider, "model": model})
