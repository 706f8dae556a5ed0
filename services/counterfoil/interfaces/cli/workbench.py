"""`counterfoil open`."""

import typer

from counterfoil.interfaces.cli.remote import client


def open_workbench() -> None:
    """Print a link that signs you in to the workbench, once."""
    typer.echo(client().access.sign_in_link())
