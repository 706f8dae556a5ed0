"""From stored bytes to what the engine gets. The preview and the run both come here."""

from collections.abc import Mapping
from datetime import date

from counterfoil.connectors.schedulers.scheduler import JobDefinition, Value
from counterfoil.errors import Conflict
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.artifacts.reading import stored_revision
from counterfoil.platform.catalog.sources import find_source
from counterfoil.platform.operations.steps import Subject
from counterfoil.platform.store.columns import sha256
from counterfoil.platform.store.database import Db
from counterfoil.sql.parameters import Parameter, parameter_names, substitute
from counterfoil.sql.script import split


def definition_of(db: Db, subject: Subject, revision: Revision | None = None) -> JobDefinition:
    """What the subject puts on a scheduler, with the SQL hashed again. By default that is read from the store."""
    sql = (revision or stored_revision(db, subject.artifact, subject.revision)).sql
    if sha256(sql) != subject.sha256:
        raise Conflict("hash_mismatch", "the stored SQL no longer has its hash; run `counterfoil audit`")
    source = find_source(db, subject.source)
    assert source, "a source that a job uses is never removed"
    # The platform watches a deadline itself, so it holds on every scheduler.
    settings = {name: value for name, value in subject.settings if name != "deadline"}
    return JobDefinition(subject.name, subject.source, source.dialect, sql, subject.sha256, **settings)


def sample_statements(job: JobDefinition, parameters: Mapping[str, Value]) -> tuple[str, ...]:
    """For a question about which tables they name, whose answer no day and no value changes."""
    unset = dict.fromkeys(parameter_names(job.sql, job.dialect), "0")
    return statements_of(job, {**unset, **parameters}, date(2000, 1, 1))


def statements_of(job: JobDefinition, parameters: Mapping[str, Value], bizdate: date) -> tuple[str, ...]:
    """Slices of the stored text, in which only placeholders are replaced."""
    values: dict[str, Parameter] = {**parameters, "bizdate": bizdate}
    texts = (job.sql[tokens[0].start : tokens[-1].end + 1] for tokens in split(job.sql, job.dialect, values))
    return tuple(substitute(text, job.dialect, values) for text in texts)
