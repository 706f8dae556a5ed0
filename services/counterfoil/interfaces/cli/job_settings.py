"""One option for each field of a job's `Settings`, which is imported only when a command that takes them is used."""

from dataclasses import make_dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any, get_origin

import typer
from typer.core import TyperCommand

from counterfoil.errors import Invalid

_EXPECT = """Such as 'unique: [day, store_id]', or @FILE with a list. Repeat it; "" for none."""


class CommandWithSettings(TyperCommand):
    """The command's function finds the settings that were given in `context.obj`, by the names of their fields."""

    def get_params(self, ctx: Any) -> list[Any]:
        *own, help_option = super().get_params(ctx)
        return [*own, *_options().values(), help_option]

    def invoke(self, ctx: Any) -> Any:
        ctx.obj = {}
        for name, option in _options().items():
            value = ctx.params.pop(option.name)
            if not isinstance(value, list | tuple):
                ctx.obj[name] = value
            elif value and name == "expect":
                ctx.obj[name] = [item for given in value for item in _expectations(given)]
            elif value:
                ctx.obj[name] = [item for item in value if item]  # A single "" empties the list.
        return super().invoke(ctx)


def _expectations(given: str) -> list[object]:
    from counterfoil.interfaces.expectations import read_expectations

    try:
        return read_expectations(Path(given[1:]).read_text("utf-8-sig") if given.startswith("@") else given)
    except (OSError, UnicodeError) as error:
        raise Invalid("invalid_expectation", f"cannot read {given[1:]}: {error}") from None


@cache
def _options() -> dict[str, Any]:
    """Return the options by field name. `retry_delay_seconds` becomes `--retry-delay`."""
    from counterfoil.platform.jobs.models import Settings

    # Parameters have an option of their own, because runs take them too.
    fields: dict[str, Any] = {name: field for name, field in Settings.model_fields.items() if name != "parameters"}
    declared = []
    for name, field in fields.items():
        if name == "expect":
            kind, option = list[str], typer.Option(metavar="YAML", help=f"{field.description} {_EXPECT}")
        elif get_origin(field.annotation) is tuple:
            kind, option = list[str], typer.Option(metavar="NAME", help=f'{field.description} Repeat it; "" for none.')
        else:
            kind, option = field.annotation, typer.Option(help=field.description)
        declared.append((name.removesuffix("_seconds"), Annotated[kind | None, option], None))
    # Typer makes options only from a signature, and a dataclass has one.
    app = typer.Typer(add_completion=False)
    app.command()(make_dataclass("SettingOptions", declared))
    return dict(zip(fields, typer.main.get_command(app).params, strict=True))
