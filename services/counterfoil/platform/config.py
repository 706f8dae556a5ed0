"""The operator's `counterfoil.yaml`: the only place where connection URLs and keys live."""

import os
import re
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr, ValidationInfo, model_validator
from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from counterfoil.errors import Invalid, Unavailable
from counterfoil.harness.providers import PROVIDERS, Endpoint, ProviderName
from counterfoil.harness.snapshot import ModelSettings
from counterfoil.home import Home
from counterfoil.platform.models import Name
from counterfoil.sql.dialects import Dialect
from counterfoil.validation import read_yaml


def expand(text: str) -> str:
    def variable(match: re.Match[str]) -> str:
        if not (value := os.environ.get(match[1])):
            raise Unavailable("missing_variable", f"the environment variable {match[1]} is not set; set it and restart")
        return value

    return re.sub(r"\$\{(\w+)\}", variable, text)


Expanded = Annotated[str, AfterValidator(expand)]


class Secret(SecretStr):
    """Its `${NAME}` is read at each use, so a command that needs no secret runs without one."""

    def reveal(self) -> str:
        return expand(self.get_secret_value())


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")
    _folder: Path = Path()

    @model_validator(mode="after")
    def _remember_folder(self, info: ValidationInfo) -> Self:
        self._folder = info.context.parent if info.context else self._folder
        return self

    def _database_url(self, secret: Secret) -> str:
        """A relative file is beside the configuration, wherever the process was started."""
        try:
            url = make_url(secret.reveal())
        except (ArgumentError, ValueError):
            raise Unavailable("invalid_url", "counterfoil.yaml has a URL that is not a SQLAlchemy URL") from None
        if url.get_backend_name() in ("sqlite", "duckdb") and url.database:
            url = url.set(database=str(self._folder / Path(url.database).expanduser()))
        return url.render_as_string(hide_password=False)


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


class SourceConfig(Section):
    dialect: Dialect
    url: Secret | None = None
    write_url: Secret | None = None

    def reading(self) -> str | None:
        return self._database_url(self.url) if self.url else None

    def writing(self) -> str | None:
        return self._database_url(self.write_url) if self.write_url else None


class Config(Section):
    database_url: Secret = Secret("sqlite:///counterfoil.db")
    models: dict[Name, ModelConfig] = {}
    sources: dict[Name, SourceConfig] = {}

    def store_url(self) -> str:
        return self._database_url(self.database_url)


class ConfigFile:
    """Read again when it changes, so a rotated key or a mended URL needs no restart."""

    def __init__(self, home: Home) -> None:
        self._path = home.config
        self._loaded: tuple[int | None, Config] | None = None

    def __call__(self) -> Config:
        changed = self._path.stat().st_mtime_ns if self._path.exists() else None
        if self._loaded is None or self._loaded[0] != changed:
            config = read_yaml(self._path, Config) if changed else Config.model_validate({}, context=self._path)
            self._loaded = changed, _with_model_from_environment(config)
        return self._loaded[1]


def _with_model_from_environment(config: Config) -> Config:
    if "default" in config.models or not (choice := os.environ.get("COUNTERFOIL_MODEL")):
        return config
    provider, _, model = choice.partition(":")
    if provider not in PROVIDERS or not model:
        raise Invalid("invalid_model", f"COUNTERFOIL_MODEL must be provider:model, with one of {', '.join(PROVIDERS)}")
    default = ModelConfig.model_validate({"provider": provider, "model": model})
    return config.model_copy(update={"models": {**config.models, "default": default}})
