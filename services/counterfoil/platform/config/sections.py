"""What the sections of `counterfoil.yaml` are built from."""

import os
import re
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, SecretStr, ValidationInfo, model_validator

from counterfoil.connectors.warehouses.addresses import parse_address
from counterfoil.connectors.warehouses.registry import BY_SCHEME
from counterfoil.errors import Unavailable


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
            url = parse_address(secret.reveal(), "a URL in counterfoil.yaml")
        except ValueError as error:
            raise Unavailable("invalid_url", str(error)) from None
        warehouse = BY_SCHEME.get(url.get_backend_name())
        if warehouse and warehouse.has_own_url_syntax:
            return secret.reveal()
        if warehouse and warehouse.embedded and url.database:
            url = url.set(database=str(self._folder / Path(url.database).expanduser()))
        return url.render_as_string(hide_password=False)
