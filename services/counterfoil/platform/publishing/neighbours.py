"""What other jobs mean for an operation. It is worked out for each reader and never stored, as it names jobs."""

from collections.abc import Iterable, Iterator

from counterfoil.platform.access.actor import Actor
from counterfoil.platform.publishing.chains import Chains
from counterfoil.platform.publishing.models import Review, Terms
from counterfoil.platform.publishing.requests import PLACING
from counterfoil.platform.store.database import Db, Row
from counterfoil.sql.catalog import table_key
from counterfoil.sql.sync.names import split_name


def with_neighbours(db: Db, actor: Actor, terms: Terms, review: Review) -> Review:
    chains = Chains(db, actor)
    suggested: list[str] = []
    notes: list[str] = []
    if terms.action in PLACING:
        for job, tables in _unawaited_writers(chains, terms, review):
            if job.scheduler == terms.scheduler:
                suggested.append(job.name)
                notes.append(f"It reads {tables}, which {job.name} writes. To wait for that job, add it to `after`.")
            else:
                notes.append(f"It reads {tables}, which {job.name} writes on {job.scheduler}. It cannot wait for that.")
        for job, tables in _writers(chains, terms, review.writes):
            notes.append(f"{job.name} also writes {tables}. Either job may undo or repeat the other's rows.")
    if terms.action in (*PLACING, "start") and terms.settings.cron:
        notes += _idle_upstream(chains, terms)
    if terms.action == "stop" and (waiters := list(filter(chains.sees, chains.waiters.get(str(terms.job), ())))):
        notes.append(f"While {terms.job} is paused, the ticks of {', '.join(waiters)} wait for it and then fail.")
    return review.model_copy(update={"suggested_after": tuple(suggested), "notes": (*review.notes, *notes)})


def _unawaited_writers(chains: Chains, terms: Terms, review: Review) -> Iterator[tuple[Row, str]]:
    """A job that is downstream is left out too: waiting for it would be a cycle."""
    ordered = chains.upstream(terms.settings.after) | chains.downstream(str(terms.job))
    inputs = [table for table in review.reads if table not in review.writes]
    return ((job, tables) for job, tables in _writers(chains, terms, inputs) if job.name not in ordered)


def _writers(chains: Chains, terms: Terms, tables: Iterable[str]) -> Iterator[tuple[Row, str]]:
    wanted = {_identity(table, terms.source): table for table in tables}
    for job in chains.live.values():
        shared = [wanted[key] for table in job.writes if (key := _identity(table, job.source)) in wanted]
        if shared and job.name != terms.job and chains.sees(job.name):
            yield job, ", ".join(shared)


def _idle_upstream(chains: Chains, terms: Terms) -> Iterator[str]:
    for name in terms.settings.after:
        if (job := chains.live.get(name)) and chains.sees(name) and (job.paused or not job.settings.cron):
            state = "is paused" if job.settings.cron else "has no cron"
            yield f"{name} {state}. A tick of {terms.job} fails unless {name} runs for its bizdate in time."


def _identity(name: str, own_source: str) -> tuple[str, str]:
    source, table = split_name(name, own_source)
    return source, table_key(table)
