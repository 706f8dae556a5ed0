"""`counterfoil init` and `counterfoil doctor`."""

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


def doctor(format_: Format = "text") -> None:
    """Test the configuration, store, models, sources, schedulers, toolsets and sandbox. Exits 1 if one fails.

    It makes one small call to each model.
    """
    import io

    from counterfoil.interfaces.doctor.examination import examine
    from counterfoil.platform.logs import configure_logs

    configure_logs(io.StringIO())
    diagnoses = examine(Home.from_environment())
    for each in diagnoses:
        mark, colour = _MARKS[each.status]
        if format_ == "json":
            print(each.model_dump_json())
        else:
            show(styled(f"{mark} {each.part}", colour) + styled(f": {each.message}", "default"))
    raise typer.Exit(any(each.status == "failed" for each in diagnoses))
