"""`counterfoil init` and `counterfoil doctor`."""

from typing import Annotated

import typer

from counterfoil import bundled
from counterfoil.errors import Conflict
from counterfoil.home import Home
from counterfoil.interfaces.cli.output import Format, show, styled

_MARKS = {"ok": ("✓", "green"), "warning": ("!", "yellow"), "failed": ("✗", "red")}


def init() -> None:
    """Write a commented counterfoil.yaml into the home folder."""
    home = Home.from_environment()
    home.create()
    try:
        home.config.touch(mode=0o600, exist_ok=False)
    except FileExistsError:
        raise Conflict("config_exists", f"{home.config} exists; edit it, or move it away first") from None
    home.config.write_bytes((bundled.ROOT / "ops/counterfoil.yaml").read_bytes())
    show(f"Wrote {home.config}\nSet a model and a source in it, then run `counterfoil doctor`.")


def doctor(
    warehouse: Annotated[
        str | None,
        typer.Option(metavar="SOURCE", help="Instead, try all that Counterfoil does on this source's warehouse."),
    ] = None,
    schema: Annotated[
        str | None, typer.Option(help="Where --warehouse makes its table. By default, the source's scratch_schema.")
    ] = None,
    format_: Format = "text",
) -> None:
    """Test the configuration, store, models, sources, schedulers, toolsets and sandbox. Exits 1 if one fails.

    It makes one small call to each model. With --warehouse it calls none, and loads and drops a table of its own.
    """
    import io

    from counterfoil.interfaces.doctor.examination import examine, examine_warehouse
    from counterfoil.platform.logs import configure_logs

    configure_logs(io.StringIO())
    if schema and not warehouse:
        raise typer.BadParameter("it goes with --warehouse", param_hint="--schema")
    home = Home.from_environment()
    diagnoses = examine_warehouse(home, warehouse, schema) if warehouse else examine(home)
    for each in diagnoses:
        mark, colour = _MARKS[each.status]
        if format_ == "json":
            print(each.model_dump_json())
        else:
            show(styled(f"{mark} {each.part}", colour) + styled(f": {each.message}", "default"))
    raise typer.Exit(any(each.status == "failed" for each in diagnoses))
