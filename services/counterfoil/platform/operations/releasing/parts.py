"""The definitions and jobs of a release, as one reader is shown them."""

from collections.abc import Sequence

from counterfoil.checks.data.model import Rehearsal
from counterfoil.checks.report import Report
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.operations.models import Part, Review


def part_of(job: str | None, revision: Revision, review: Review, report: Report) -> Part:
    named = revision.model_dump(include={"artifact", "revision", "sha256"})
    return Part(name=job or revision.name, job=job, review=review, report=report, **named)


def joined_rehearsal(parts: Sequence[Part]) -> Rehearsal | None:
    """The rows that change in every target. Each part has the rest of its own."""
    rehearsals = [part.review.rehearsal for part in parts if part.review.rehearsal]
    if not rehearsals:
        return None
    against = tuple(change for each in rehearsals for change in each.against or ())
    targets = tuple(change for each in rehearsals for change in each.targets)
    return Rehearsal(rehearsals[0].bizdate, targets, against=against or None)
