"""`counterfoil job days`."""

from collections import defaultdict
from typing import TYPE_CHECKING, Annotated

import typer

from counterfoil.errors import Invalid
from counterfoil.interfaces.cli.jobs import First, Last
from counterfoil.interfaces.cli.output import Format, grid, show_result
from counterfoil.interfaces.cli.remote import client

if TYPE_CHECKING:
    from collections.abc import Iterator

    from counterfoil.platform.jobs.models import Day, JobDays


def days(
    job: Annotated[str | None, typer.Argument(help="Without one: what is amiss in any job's last week.")] = None,
    first: First = None,
    to: Last = None,
    format_: Format = "text",
) -> None:
    """Show which days are loaded, and by which revision, and which are stale, failed or missing."""
    if job:
        found = client().jobs.days(job, first=first, last=to)
        table = grid(("days", "state", "revision", "rows", "note"), _stretches(found.days))
        show_result(found, format_, table if found.days else "It has not run, and no day is due.")
        return
    if first or to:
        raise Invalid("invalid_request", "--from and --to go with one job; name it")
    jobs = list(client().jobs.recent_days())
    amiss = [row for each in jobs for row in _amiss(each)]
    show_result(jobs, format_, grid(("job", "state", "days"), amiss) if amiss else "Nothing is amiss in the last week.")


def _stretches(days: "list[Day]") -> "Iterator[tuple[object, ...]]":
    """Days in a row that are alike share a line, so that years of them fit on a screen."""
    stretches: list[list[Day]] = []
    for day in days:
        before = stretches[-1][-1] if stretches else None
        is_next = before is not None and (day.bizdate - before.bizdate).days == 1
        if (
            before
            and is_next
            and (before.state, before.revision, _note(before)) == (day.state, day.revision, _note(day))
        ):
            stretches[-1].append(day)
        else:
            stretches.append([day])
    for first, *others in stretches:
        counts = [day.rows for day in (first, *others) if day.rows is not None]
        span = f"{first.bizdate} to {others[-1].bizdate}" if others else first.bizdate
        yield span, first.state, first.revision, f"{sum(counts):,}" if len(counts) > len(others) else None, _note(first)


def _note(day: "Day") -> str:
    notes = [f"out of date after {', '.join(day.stale_after)}"] if day.stale_after else []
    notes += ["loaded before the day had ended"] if day.partial else []
    return "; ".join([*notes, "late"] if day.late else notes)


def _amiss(job: "JobDays") -> "Iterator[tuple[str, str, str]]":
    from counterfoil.platform.jobs.spans import spans_of, spelled

    by_state = defaultdict(list)
    for day in job.days:
        if day.state not in ("loaded", "running"):
            by_state[day.state].append(day.bizdate)
    return ((job.job, state, spelled(spans_of(found))) for state, found in by_state.items())
