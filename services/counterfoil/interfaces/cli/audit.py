"""`counterfoil audit`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import typer

from counterfoil.interfaces.cli.output import Format, harmless, show

if TYPE_CHECKING:
    from counterfoil.platform.audit.models import Fault


def audit(format_: Format = "text") -> None:
    """Recompute every hash, and confirm that every success has its receipts. Exits 1 if it finds a fault."""
    from counterfoil.bootstrap import open_store
    from counterfoil.home import Home
    from counterfoil.platform.audit.audit import audit, counts

    with open_store(Home.from_environment()).read() as db:
        checked = ", ".join(f"{count:,} {name}" for name, count in counts(db).items())
        _report(audit(db), checked, format_)


def _report(faults: Iterable["Fault"], checked: str, format_: str) -> None:
    found = 0
    for fault in faults:
        found += 1
        print(fault.model_dump_json() if format_ == "json" else harmless(f"{fault.subject}: {fault.message}"))
    show(f"{found or 'No'} fault{'s' * (found != 1)} in {checked}.", err=format_ == "json")
    raise typer.Exit(1 if found else 0)
