"""`counterfoil source impact`, `counterfoil job drifted` and `counterfoil job mend`."""

from typing import TYPE_CHECKING, Annotated

import typer

from counterfoil.interfaces.cli.commands import follow
from counterfoil.interfaces.cli.jobs import JobName
from counterfoil.interfaces.cli.output import Format, grid, show, show_result, styled
from counterfoil.interfaces.cli.remote import client

if TYPE_CHECKING:
    from counterfoil.platform.drift.models import Affected, Impact


def impact(
    source: str, column: Annotated[str, typer.Argument(metavar="TABLE.COLUMN")], format_: Format = "text"
) -> None:
    """List the jobs and views that break, or give other results, if a column changes."""
    from rich.console import Group

    found = client().drift.impact(source, column)
    table = grid(("name", "effect", "through", "as", "lines", "affects"), map(_row, found.items))
    show_result(found, format_, Group(*([table, ""] if found.items else []), styled(_summary(found))))


def drifted(format_: Format = "text") -> None:
    """List the jobs that have drift, each with its gravest finding."""
    jobs = [job for job in client().jobs.list() if job.drift]
    gravest = (min(job.drift, key=lambda each: ("error", "risk", "note").index(each.severity)) for job in jobs)
    rows = [(job.name, each.severity, each.code, each.message) for job, each in zip(jobs, gravest, strict=True)]
    show_result(jobs, format_, grid(("name", "severity", "code", "message"), rows) if jobs else "No job has drift.")


def mend(
    job: JobName,
    run: Annotated[str | None, typer.Option(help="A failed run's id. Default: the last run, if it failed.")] = None,
    format_: Format = "text",
) -> None:
    """Ask the model about a job's drift or its failed run, and for a revision that mends it. It publishes nothing."""
    command = client().drift.mend(job, run=run)
    try:
        follow(command.id, format_)
    except typer.Exit as ending:
        if ending.exit_code == 0 and client().commands.get(command.id).outcome == "delivered":
            overwrite = f"counterfoil job overwrite {job} --artifact {client().jobs.get(job).artifact}"
            show(f"The job is unchanged. Review the revision, then publish it with `{overwrite}`.", err=True)
        raise


def _row(item: "Affected") -> tuple[object, ...]:
    name = item.name if item.kind == "job" else f"{item.name} (view)"
    return name, "breaks" if item.breaks else "results", item.through, item.roles, item.lines, item.affects


def _summary(found: "Impact") -> str:
    jobs = [item for item in found.items if item.kind == "job"]
    broken = sum(job.breaks for job in jobs)
    hidden = f" Affected jobs that you are not granted: {found.hidden_jobs}." if found.hidden_jobs else ""
    name = f"{found.table}.{found.column}"
    return f"Jobs that break if {name} is renamed: {broken}. Others that depend on it: {len(jobs) - broken}.{hidden}"
