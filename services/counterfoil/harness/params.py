"""A skill's typed `params`, and the model that validates a call with them."""

import keyword
from collections.abc import Mapping
from datetime import date
from typing import Any, Literal, Self, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    FiniteFloat,
    JsonValue,
    TypeAdapter,
    ValidationError,
    create_model,
    field_validator,
    model_validator,
)

Scalar = Literal["string", "integer", "number", "boolean", "date"]
M = TypeVar("M", bound=BaseModel)

_TYPES: dict[str, Any] = {"string": str, "integer": int, "number": FiniteFloat, "boolean": bool, "date": date}


class Param(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    type: Literal[Scalar, "array", "result"]
    """A `result` is given as the name of a stored result, and arrives as a DataFrame."""
    description: str = Field("", max_length=1_024)
    items: Scalar = "string"
    enum: tuple[str | int, ...] | None = Field(None, min_length=1)
    default: JsonValue = None
    required: bool = True
    """It is not, if it has a default."""

    @field_validator("default", mode="before")
    @classmethod
    def _dates_as_text(cls, default: object) -> object:
        if isinstance(default, list):
            return list(map(cls._dates_as_text, default))
        return default.isoformat() if isinstance(default, date) else default

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.enum and {type(choice) for choice in self.enum} != {_TYPES.get(self._of_each)}:
            raise ValueError(f"enum must list strings or integers, as the type says; this is {self._of_each}")
        if self.default is not None:
            try:
                TypeAdapter(self.annotation).validate_python(self.default)
            except ValidationError as error:
                raise ValueError(f"the default does not fit: {error.errors()[0]['msg']}") from None
        return self

    @property
    def annotation(self) -> Any:
        one: Any = Literal[self.enum] if self.enum else _TYPES.get(self._of_each, str)
        return list[one] if self.type == "array" else one

    @property
    def _of_each(self) -> str:
        return self.items if self.type == "array" else self.type

    @property
    def is_required(self) -> bool:
        return self.required and self.default is None


def is_param_name(name: str) -> bool:
    return name.isascii() and name.isidentifier() and not keyword.iskeyword(name)


def arguments_model(params: Mapping[str, Param], description: str, base: type[M]) -> type[M]:
    """Params go by alias, so that one may be called `schema` or `copy`."""
    fields: dict[str, Any] = {}
    for place, (name, param) in enumerate(params.items()):
        hints = [param.description, "The name of a stored result." if param.type == "result" else ""]
        hints += [] if param.default is None else [f"Default: {param.default}."]
        field = Field(... if param.is_required else None, alias=name, description=" ".join(filter(None, hints)) or None)
        fields[f"param_{place}"] = param.annotation if param.is_required else param.annotation | None, field
    return create_model("SkillArguments", __base__=base, __doc__=description, **fields)


def given(params: Mapping[str, Param], arguments: BaseModel) -> dict[str, Any]:
    """A value for every param: the caller's, or its default, or None."""
    values = arguments.model_dump(by_alias=True)
    for name, param in params.items():
        if values[name] is None and param.default is not None:
            values[name] = TypeAdapter(param.annotation).validate_python(param.default)
    return {name: values[name] for name in params}
