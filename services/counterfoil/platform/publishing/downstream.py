"""Add a backfill's downstream jobs to its plan. Each is planned as if it had been asked for alone."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from counterfoil.errors import Conflict, Invalid
from counterfoil.platform.publishing.concerns import unconfirmed
from counterfoil.platform.publishing.models import Step
from counterfoil.sql.sync.names import full_name, split_name

if TYPE_CHECKING:
    from counterfoil.platform.publishing.planner import Planned

MOST_RUNS = 100_000


def require_few_enough(days: int, jobs: int) -> None:
    if days * jobs > MOST_RUNS:
        cause = f"{jobs:,} jobs for {days:,} days are more than {MOST_RUNS:,} runs"
        raise Invalid("range_too_long", f"{cause}; split the range into several backfills")


def including(first: "Planned", downstream: Sequence["Planned"]) -> "Planned":
    """The tables of all of them decide who may see, approve and go on running it."""
    reads, writes, notes = set(first.review.reads), set(first.review.writes), list(first.review.notes)
    for each in downstream:
        if codes := ", ".join(dict.fromkeys(concern.code for concern in unconfirmed(each.concerns))):
            how = "confirm that with an operation on that job, then request this again"
            raise Conflict("unconfirmed", f"the downstream job {each.terms.job} needs confirming ({codes}); {how}")
        reads |= {_seen_from(first.terms.source, each.terms.source, table) for table in each.review.reads}
        writes |= {_seen_from(first.terms.source, each.terms.source, table) for table in each.review.writes}
        notes += (f"{each.terms.job}: {note}" for note in each.review.notes if note not in first.review.notes)
    listed = "".join(f"\nthen {_listing(each)}" for each in downstream)
    step = Step(kind="backfill", description=first.terms.steps[0].description + listed)
    return replace(
        first,
        terms=first.terms.model_copy(update={"downstream": tuple(each.terms for each in downstream), "steps": (step,)}),
        review=first.review.model_copy(
            update={"reads": tuple(sorted(reads)), "writes": tuple(sorted(writes)), "notes": tuple(notes)}
        ),
        tables=tuple(sorted({*first.tables, *reads, *writes})),
        unreachable=next(filter(None, (each.unreachable for each in (first, *downstream))), None),
    )


def _listing(planned: "Planned") -> str:
    revision = planned.revision
    return f"{planned.terms.job} ({revision.name} revision {revision.revision}, sha256 {revision.sha256})"


def _seen_from(viewpoint: str, source: str, name: str) -> str:
    home, table = split_name(name, source)
    return table if home == viewpoint else full_name(home, table)
