"""`counterfoil notification`."""

from typing import Annotated

import typer

from counterfoil.interfaces.cli.output import Format, Limit, show_list, show_result
from counterfoil.interfaces.cli.remote import client, group

app = group("See what was sent to webhooks, and try one.")


@app.command("list")
def list_notifications(limit: Limit = 50, format_: Format = "text") -> None:
    """List notifications, newest first."""
    columns = "id", "webhook", "status", "tries", "error", "created_at"
    empty = "None. Webhooks go under `notifications` in counterfoil.yaml."
    show_list(client().notifications.list(), columns, format_, limit, empty)


@app.command()
def test(
    webhook: Annotated[str, typer.Argument(help="Its name in counterfoil.yaml.")], format_: Format = "text"
) -> None:
    """Send a test notice. Exits 1 if it was not delivered."""
    sent = client().notifications.test(webhook)
    show_result(sent, format_, f"Not delivered: {sent.error}." if sent.error else "Delivered.")
    raise typer.Exit(1 if sent.error else 0)
