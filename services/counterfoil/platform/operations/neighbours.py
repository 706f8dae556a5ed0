"""What other jobs mean for an operation. It is worked out for each reader and never stored, as it names jobs."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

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
    is_release = terms.action == "release"
    starting = {step.subject.name for step in terms.steps if isinstance(step, Start)}
    if is_release:
        notes += _promotions(chains, terms)
    for step in terms.steps:
        if isinstance(step, Publish) and not is_release:  # A release derives what each job waits for.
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
            notes += _idle_upstream(chains, step.subject, starting)
        if isinstance(step, Pause | Hold) and step.subject.name not in starting:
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


def _promotions(chains: Chains, terms: Terms) -> Iterator[str]:
    published = [step.subject for step in terms.steps if isinstance(step, Publish)]
    elsewhere = defaultdict[str, dict[str, str]](dict)
    for job in chains.live.values():
        if job.source != terms.source and chains.sees(job.name):
            elsewhere[job.source][job.sha256] = job.name
    for source, by_hash in sorted(elsewhere.items()):
        if same := [subject for subject in published if subject.sha256 in by_hash]:
            other = [subject.name for subject in published if subject.sha256 not in by_hash]
            listed = ", ".join(f"{each.name} ({each.sha256[:12]}, as {by_hash[each.sha256]})" for each in same[:20])
            yield f"{source} already runs the same SQL as {len(same):,} of these {len(published):,} jobs: {listed}."
            if other:
                yield f"{source} does not run the SQL of {', '.join(other[:20])}."


def _idle_upstream(chains: Chains, subject: Subject, starting: Collection[str]) -> Iterator[str]:
    for name in (name for name in subject.settings.after if name not in starting):
        if (job := chains.live.get(name)) and chains.sees(name) and (job.paused or not job.settings.cron):
            state = "is paused" if job.settings.cron else "has no cron"
            yield f"{name} {state}. A tick of {subject.job} fails unless {name} runs for its bizdate in time."
