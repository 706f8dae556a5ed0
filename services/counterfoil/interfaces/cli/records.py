"""`counterfoil record`."""

import hashlib
import sys
from pathlib import Path
from typing import Annotated

import typer

from counterfoil.interfaces.cli.output import show
from counterfoil.interfaces.cli.remote import client, group, write_new

app = group("Export a counterfoil: who asked, what was checked, who allowed it and what ran.")

Output = Annotated[Path | None, typer.Option("--output", "-o", help="A new file, or - for standard output.")]


@app.command()
def job(name: str, output: Output = None) -> None:
    """Export a job's whole history."""
    _save(client().records.job(name), output or Path(f"{name}.counterfoil.json"))


@app.command()
def run(run_id: str, output: Output = None) -> None:
    """Export one run, with all that led to it."""
    _save(client().records.run(run_id), output or Path(f"{run_id}.counterfoil.json"))


def _save(record: bytes, path: Path) -> None:
    if str(path) == "-":
        sys.stdout.buffer.write(record)
        return
    write_new(path, record)
    show(f"Wrote {path}. Keep its SHA-256 somewhere else:\n{hashlib.sha256(record).hexdigest()}")
