"""A form's inputs, from the fields of a model that have a title."""

from collections.abc import Collection
from datetime import date
from typing import NamedTuple, get_args

from pydantic import BaseModel

_TYPES = {bool: "checkbox", int: "number", date: "date"}


class FormInput(NamedTuple):
    name: str
    label: str
    type: str


def inputs_of(model: type[BaseModel], besides: Collection[str] = ()) -> list[FormInput]:
    inputs = []
    for name, field in model.model_fields.items():
        if field.title and name not in besides:
            kinds = get_args(field.annotation) or (field.annotation,)  # `date | None` is a date.
            input_type = next((_TYPES[kind] for kind in kinds if kind in _TYPES), "text")
            inputs.append(FormInput(field.alias or name, field.title, input_type))
    return inputs
