"""Ask the model to mend a drifted job. It delivers a revision, and a person publishes that."""

from collections.abc import Iterator, Sequence
from itertools import islice

from counterfoil.errors import Conflict
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.reading import visible_artifact
from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.commands.commands import Commands
from counterfoil.platform.commands.models import NewCommand
from counterfoil.platform.drift.history import History
from counterfoil.platform.drift.published import Published, published_jobs
from counterfoil.platform.jobs.reading import visible_job
from counterfoil.platform.jobs.rechecks import table_drift
from counterfoil.platform.jobs.tables import jobs
from counterfoil.platform.operations.permissions import require_grants
from counterfoil.platform.store.database import Store
from counterfoil.platform.store.idempotency import IdempotencyKey
from counterfoil.platform.tools.models import RevisionReference
from counterfoil.sql.findings import Finding

MOST_CHANGES = 200
_TASK = (
    "Change as little as you can, so that the SQL fits today's definitions and computes what it did before. "
    "If it is unclear what replaces a column or a table, ask. Do not publish or operate the job."
)


class Mending:
    def __init__(self, store: Store, catalogs: Catalogs, commands: Commands) -> None:
        self._store = store
        self._catalogs = catalogs
        self._commands = commands

    def request(self, actor: Actor, name: str, key: IdempotencyKey | None = None) -> str:
        """Returns the id of an ordinary command, which revises the job's artifact."""
        with self._store.read() as db:
            job = visible_job(db, actor, name)
            require_grants(actor, job.source, (*job.reads, *job.writes), ())
            if not (findings := table_drift(db, actor, job)):
                cause = f"no changed definition affects {name}, so its SQL needs no mending"
                raise Conflict("no_drift", f"{cause}; see `counterfoil job show {name}`")
            (published,) = published_jobs(db, jobs.c.name == name)
            changes = list(islice(_changes(History(db, self._catalogs), published), MOST_CHANGES))
            newest = visible_artifact(db, actor, job.artifact).revision
        text = _request(name, job.revision, newest, findings, changes)
        revise = RevisionReference(artifact=job.artifact, revision=newest)
        return self._commands.submit(actor, NewCommand(source=job.source, text=text, revise=revise), key)


def _changes(history: History, job: Published) -> Iterator[str]:
    """Of its own tables only: the request stays with the revision, for everyone who sees that."""
    setting = history.setting(job)
    target = {job.evidence.writes[0]: setting.target[1]} if setting.target else {}
    for name, change in (setting.own | target).items():
        if change.old != change.new:
            yield from (f"- {name}: {sentence}" for sentence in change.describe())


def _request(job: str, live: int, newest: int, findings: Sequence[Finding], changes: Sequence[str]) -> str:
    opening = f"Mend the job {job}. Definitions have changed since revision {live} was published."
    if newest != live:
        opening += f" The newest revision is {newest}: keep its changes, and mend what still needs it."
    found = (f"- line {each.line}, {each.severity} {each.code}: {each.message}" for each in findings)
    sections = [f"Findings in revision {live}:", *found], ["What changed:", *(changes or ["- something behind a view"])]
    return "\n\n".join([opening, *map("\n".join, sections), _TASK])
