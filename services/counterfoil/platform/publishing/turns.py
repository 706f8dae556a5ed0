"""The runs that an operation asks for, in order: one for a run or an apply, and one a job and day for a backfill."""

from dataclasses import dataclass
from datetime import date, timedelta

from counterfoil.platform.publishing.models import Terms
from counterfoil.platform.store.database import Row


@dataclass(frozen=True)
class Turn:
    id: str
    """By which its scheduler knows the run. It starts with the operation's id."""
    terms: Terms
    """Of the job whose turn it is."""
    bizdate: date
    after: tuple[str, ...]
    """The jobs that it waits for. Those in the same backfill have had their turn."""


def turn_of(operation: Row) -> Turn:
    """The run that is due or under way, or at which the operation ended."""
    terms: Terms = operation.terms
    member, bizdate = place_of(terms, min(operation.runs_done, terms.run_count - 1))
    after = () if terms.ignore_upstream else tuple(job for job in member.settings.after if not terms.of(job))
    number = f"_{operation.runs_done + operation.runs_repeated:04}" if terms.action == "backfill" else ""
    return Turn(operation.id + number, member, bizdate, after)


def place_of(terms: Terms, number: int) -> tuple[Terms, date]:
    """All of a day comes before the next, so a job may read what any of them wrote for the day before."""
    assert terms.bizdate
    days, member = divmod(number, len(terms.members))
    return terms.members[member], terms.bizdate + timedelta(days)


def operation_id_in(turn_id: str) -> str:
    return "_".join(turn_id.split("_")[:2])


def was_asked(run: Row) -> bool:
    """As opposed to a tick."""
    return bool(operation_id_in(run.remote_id) == run.operation)
