"""What other jobs mean for an operation. It is worked out for each reader and never stored, as it names jobs."""

from collections.abc import Iterable, Iterator

from counterfoil.platform.access.actor import Actor
from counterfoil.platform.jobs.tables import JobRecord
from counterfoil.platform.operations.chains import Chains
from counterfoil.platform.operations.models import Review
from counterfoil.platform.operations.steps import Hold, Pause, Publish, RunStep, Start, Subject, Terms
from counterfoil.platform.store.database import Db
from counterfoil.sql.table_ref import TableRef


def with_neighbours(db: Db, actor: Actor, terms: Terms, review: Review) -> Review:
    chains = Chains(db, actor)
    suggested: list[str] = []
    notes: list[str] = []
    for step in terms.steps:
        if isinstance(step, Publish):
            for job, tables in _unawaited_writers(chains, step.subject, review):
                if job.scheduler == step.subject.scheduler:
                    suggested.append(job.name)
                    notes.append(
                        f"It reads {tables}, which {job.name} writes. To wait for that job, add it to `after`."
                    )
                else:
                    where = f"which {job.name} writes on {job.scheduler}"
                    notes.append(f"It reads {tables}, {where}. It cannot wait for that.")
            for job, tables in _writers(chains, step.subject, review.writes):
                notes.append(f"{job.name} also writes {tables}. Either job may undo or repeat the other's rows.")
        if isinstance(step, Publish | Start) and step.subject.settings.cron:
            notes += _idle_upstream(chains, step.subject)
        if isinstance(step, Pause | Hold):
            name = step.subject.name
            if waiters := ", ".join(filter(chains.sees, chains.waiters.get(name, ()))):
                notes.append(f"While {name} is paused, the ticks of {waiters} wait for it and then fail.")
        if isinstance(step, Start | RunStep):
            notes += _holds(chains, step.subjects)
    return review.model_copy(
        update={"suggested_after": tuple(suggested), "notes": (*review.notes, *dict.fromkeys(notes))}
    )


def _unawaited_writers(chains: Chains, subject: Subject, review: Review) -> Iterator[tuple[JobRecord, str]]:
    """A job that is downstream is left out too: waiting for it would be a cycle."""
    ordered = chains.upstream(subject.settings.after) | chains.downstream(subject.name)
    inputs = [table for table in review.reads if table not in review.writes]
    return ((job, tables) for job, tables in _writers(chains, subject, inputs) if job.name not in ordered)


def _writers(chains: Chains, subject: Subject, tables: Iterable[str]) -> Iterator[tuple[JobRecord, str]]:
    wanted = {TableRef.parse(table, subject.source).key: table for table in tables}
    for job in chains.live.values():
        shared = [wanted[key] for table in job.writes if (key := TableRef.parse(table, job.source).key) in wanted]
        if shared and job.name != subject.job and chains.sees(job.name):
            yield job, ", ".join(shared)


def _holds(chains: Chains, subjects: Iterable[Subject]) -> Iterator[str]:
    for subject in subjects:
        if (job := chains.live.get(subject.name)) and job.held and chains.sees(job.name):
            yield f"{job.held.by} has put {job.name} on hold{f': {job.held.reason}' if job.held.reason else '.'}"


def _idle_upstream(chains: Chains, subject: Subject) -> Iterator[str]:
    for name in subject.settings.after:
        if (job := chains.live.get(name)) and chains.sees(name) and (job.paused or not job.settings.cron):
            state = "is paused" if job.settings.cron else "has no cron"
            yield f"{name} {state}. A tick of {subject.job} fails unless {name} runs for its bizdate in time."
