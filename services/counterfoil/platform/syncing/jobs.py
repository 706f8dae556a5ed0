"""A sync as a job: what its preview says, and the two connections of its run."""

from collections.abc import Iterator, Sequence

from counterfoil.connectors.schedulers.scheduler import JobDefinition
from counterfoil.connectors.sync.transfer import Side, Transfer
from counterfoil.errors import Conflict, Unavailable
from counterfoil.platform.catalog.trusted import current_version
from counterfoil.platform.config import Config, SourceConfig
from counterfoil.platform.store.database import Db
from counterfoil.sql.sync.definition import Sync, read_header
from counterfoil.sql.sync.names import split_name


def sync_notes(config: Config, job: JobDefinition) -> list[str]:
    """Empty for a job that is no sync."""
    if (header := read_header(job.sql)) is None:
        return []
    lacking = (
        f"{source} has no {setting} in counterfoil.yaml" for source, setting in _lacking(config, job, header.sync)
    )
    return [_effect(job, header.sync), *(f"{cause}. Runs fail until it has one." for cause in lacking)]


def transfer_of(db: Db, config: Config, job: JobDefinition, approved_writes: Sequence[str]) -> Transfer | None:
    """None for a job that is no sync. The target is the table that was approved, whatever its name has come to mean."""
    if (header := read_header(job.sql)) is None:
        return None
    for source, setting in _lacking(config, job, header.sync):
        raise Unavailable(f"no_{setting}", f"{source} has no {setting}; add one to counterfoil.yaml")
    (written,) = approved_writes
    source, name = split_name(written, job.source)
    if (version := current_version(db, source, name)) is None:
        raise Conflict("unknown_table", f"{written} is no longer a trusted table; import its definition again")
    origin, target, table = config.sources[job.source], config.sources[source], version.definition
    sides = Side(job.dialect, origin.reading() or ""), Side(target.dialect, target.writing() or "")
    return Transfer(header.sync, *sides, (*table.namespace, table.name))


def _lacking(config: Config, job: JobDefinition, sync: Sync) -> Iterator[tuple[str, str]]:
    for source, setting in (job.source, "url"), (split_name(sync.into, job.source)[0], "write_url"):
        entry: SourceConfig | None = config.sources.get(source)
        if not getattr(entry, setting, None):
            yield source, setting


def _effect(job: JobDefinition, sync: Sync) -> str:
    if sync.mode == "upsert":
        effect = f"adds its rows to {sync.into}, and overwrites those that have the same {', '.join(sync.key)}"
    elif window := sync.window:
        days = "the bizdate" if window.days == 1 else f"the {window.days} days that end with the bizdate"
        effect = f"replaces the rows of {sync.into} whose {window.column} falls on {days}"
    else:
        effect = f"replaces every row of {sync.into}"
    return f"Each run reads this query in {job.source} and, in one transaction, {effect}."
