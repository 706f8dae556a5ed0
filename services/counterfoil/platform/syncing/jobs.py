"""A sync as a job: what its preview says, and the two connections of its run."""

from collections.abc import Iterator, Sequence

from counterfoil.connectors.schedulers.scheduler import JobDefinition
from counterfoil.connectors.sync.transfer import Side, Transfer
from counterfoil.errors import Conflict, Unavailable
from counterfoil.platform.catalog.trusted import current_version
from counterfoil.platform.config import Config
from counterfoil.platform.store.database import Db
from counterfoil.sql.sync.definition import Sync
from counterfoil.sql.table_ref import TableRef


def sync_notes(config: Config, job: JobDefinition, sync: Sync) -> Iterator[str]:
    yield _effect(job, sync)
    for source, setting in _missing_settings(config, job, sync):
        yield f"{source} has no {setting} in counterfoil.yaml. Runs fail until it has one."


def transfer_of(db: Db, config: Config, job: JobDefinition, sync: Sync, approved_writes: Sequence[str]) -> Transfer:
    """The target is the table that was approved, whatever the name in the header has come to mean."""
    for source, setting in _missing_settings(config, job, sync):
        raise Unavailable(f"no_{setting}", f"{source} has no {setting}; add one to counterfoil.yaml")
    (written,) = approved_writes
    approved = TableRef.parse(written, job.source)
    if (version := current_version(db, approved.source, approved.name)) is None:
        raise Conflict("unknown_table", f"{written} is no longer a trusted table; import its definition again")
    origin, target, table = config.sources[job.source], config.sources[approved.source], version.definition
    reading, writing = Side(job.dialect, origin.reading() or ""), Side(target.dialect, target.writing() or "")
    return Transfer(sync, reading, writing, (*table.namespace, table.name))


def _missing_settings(config: Config, job: JobDefinition, sync: Sync) -> Iterator[tuple[str, str]]:
    origin, target = config.sources.get(job.source), config.sources.get(sync.target.source)
    if not (origin and origin.url):
        yield job.source, "url"
    if not (target and target.write_url):
        yield sync.target.source, "write_url"


def _effect(job: JobDefinition, sync: Sync) -> str:
    if sync.mode == "upsert":
        effect = f"adds its rows to {sync.into}, and overwrites those that have the same {', '.join(sync.key)}"
    elif window := sync.window:
        days = "the bizdate" if window.days == 1 else f"the {window.days} days that end with the bizdate"
        effect = f"replaces the rows of {sync.into} whose {window.column} falls on {days}"
    else:
        effect = f"replaces every row of {sync.into}"
    return f"Each run reads this query in {job.source} and, in one transaction, {effect}."
