"""The list of commands, and how a refusal ends the process."""

import sys

import typer

from counterfoil.errors import CounterfoilError
from counterfoil.interfaces.cli.check import check
from counterfoil.interfaces.cli.ddl import ddl

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


@app.callback()
def counterfoil() -> None:
    """Warehouse SQL from a model: checked, versioned, and published behind approvals."""


app.command()(check)
app.command()(ddl)


def main() -> None:
    try:
        app()
    except CounterfoilError as error:
        print(f"error: {error.message}", file=sys.stderr)
        sys.exit(2)
