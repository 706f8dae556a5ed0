"""`counterfoil toolset`."""

from typing import Annotated

import typer

from counterfoil.errors import NotFound
from counterfoil.interfaces.cli.output import Format, Limit, show_list, show_result
from counterfoil.interfaces.cli.remote import client, group

app = group("See the toolsets of the plugins agent, and grant them.")


@app.command("list")
def list_toolsets(limit: Limit = 200, format_: Format = "text") -> None:
    """List the toolsets that you are granted."""
    empty = "None. The operator adds them to counterfoil.yaml, and an admin grants them."
    show_list(client().tools.toolsets(), ("name", "kind", "tools", "fault"), format_, limit, empty)


@app.command("show")
def show_toolset(name: str, format_: Format = "text") -> None:
    """Show whether a toolset could be read, and each operation that was left out."""
    toolset = next((each for each in client().tools.toolsets() if each.name == name), None)
    if toolset is None:
        raise NotFound("unknown_toolset", f'you are granted no toolset "{name}"; see `counterfoil toolset list`')
    lines = [f"{name} ({toolset.kind}): {toolset.tools:,} tools, selected by {toolset.selected_by}", *toolset.notes]
    if toolset.fault:
        lines.append(f"It cannot be read: {toolset.fault}")
    lines += [f"Left out {omitted.name}: {omitted.reason}" for omitted in toolset.left_out]
    show_result(toolset, format_, "\n".join(lines))


@app.command()
def tools(
    toolset: Annotated[str | None, typer.Argument(help="By default, all that you are granted.")] = None,
    request: Annotated[str | None, typer.Option("--for", help="Only those that this request is offered.")] = None,
    limit: Limit = 100,
    format_: Format = "text",
) -> None:
    """List tools, by the names that `ask --tool` takes."""
    found = client().tools.list(toolset=toolset, query=request)
    outside = (tool for tool in found if toolset or tool.toolset != "counterfoil")
    show_list(
        outside, ("name", "needs_approval", "description"), format_, limit, "None. See `counterfoil toolset list`."
    )


@app.command()
def grant(
    subject: Annotated[str, typer.Argument(help="A user or group.")], toolset: str, format_: Format = "text"
) -> None:
    """Grant a toolset. `counterfoil grant revoke` takes it back."""
    granted = client().access.grant_toolset(subject, toolset)
    show_result(granted, format_, f"Granted as {granted.id}.")
