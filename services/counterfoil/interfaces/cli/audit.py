"""`counterfoil audit`."""

import hashlib
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from counterfoil.errors import Invalid
from counterfoil.interfaces.cli.output import Format, harmless, show
from counterfoil.interfaces.cli.remote import read_bytes

if TYPE_CHECKING:
    from counterfoil.platform.integrity import Fault


def audit(
    file: Annotated[
        Path | None, typer.Argument(help="An exported counterfoil, to verify in place of the store.")
    ] = None,
    sha256: Annotated[str | None, typer.Option(help="The hash that the file had at its export.")] = None,
    format_: Format = "text",
) -> None:
    """Recompute every hash, and confirm that every success has its receipts. Exits 1 if it finds a fault."""
    if file:
        _audit_file(read_bytes(file), sha256, format_)
    elif sha256:
        raise Invalid("file_required", "--sha256 is the hash of an exported counterfoil; name that file")
    else:
        _audit_store(format_)


def _audit_store(format_: str) -> None:
    from counterfoil.bootstrap import open_store
    from counterfoil.home import Home
    from counterfoil.platform.audit.audit import audit, counts
    from counterfoil.platform.files.integrity import uploads_have_their_hashes

    home = Home.from_environment()
    with open_store(home).read() as db:
        checked = ", ".join(f"{count:,} {name}" for name, count in counts(db).items())
        _report(chain(audit(db), uploads_have_their_hashes(db, home)), checked, format_)


def _audit_file(content: bytes, expected: str | None, format_: str) -> None:
    from counterfoil.platform.audit.record import verify_record
    from counterfoil.platform.integrity import Fault

    header, faults = verify_record(content)
    actual = hashlib.sha256(content).hexdigest()
    if expected is not None and expected.lower() != actual:
        faults.insert(0, Fault(subject="file", message=f"its SHA-256 is not {expected}"))
    what = f"the counterfoil of {header.subject}" if header else "the file"
    _report(faults, f"{what}, whose SHA-256 is {actual}", format_)


def _report(faults: Iterable["Fault"], checked: str, format_: str) -> None:
    found = 0
    for fault in faults:
        found += 1
        print(fault.model_dump_json() if format_ == "json" else harmless(f"{fault.subject}: {fault.message}"))
    show(f"{found or 'No'} fault{'' if found == 1 else 's'} in {checked}.", err=format_ == "json")
    raise typer.Exit(1 if found else 0)
