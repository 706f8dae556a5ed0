"""From stored bytes to what the engine gets. The preview and the run both come here."""

from collections.abc import Mapping
from datetime import date

from counterfoil.connectors.schedulers.scheduler import JobDefinition, Value
from counterfoil.errors import Conflict
from counterfoil.platform.artifacts.reading import stored_revision
from counterfoil.platform.catalog.tables import sources
from counterfoil.platform.operations.steps import Subject
from counterfoil.platform.store.columns import sha256
from counterfoil.platform.store.database import Db
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.footprint.trace import trace
from counterfoil.sql.parameters import Parameter, substitute
from counterfoil.sql.script import Script, Statement, parse_script


def definition_of(db: Db, subject: Subject) -> JobDefinition:
    """What the subject puts on a scheduler, with the SQL read from the store and hashed again."""
    sql = stored_revision(db, subject.artifact, subject.revision).sql
    if sha256(sql) != subject.sha256:
        raise Conflict("hash_mismatch", "the stored SQL no longer has its hash; run `counterfoil audit`")
    dialect = db.execute(sources.select().filter_by(name=subject.source)).one().dialect
    # The platform watches a deadline itself, so it holds on every scheduler.
    settings = {name: value for name, value in subject.settings if name != "deadline"}
    return JobDefinition(subject.name, subject.source, dialect, sql, subject.sha256, **settings)


def statements_of(
    job: JobDefinition, parameters: Mapping[str, Value], bizdate: date, *, only_definitions: bool
) -> tuple[str, ...]:
    """Slices of the stored text, in which only placeholders are replaced."""
    values: dict[str, Parameter] = {**parameters, "bizdate": bizdate}
    script = parse_script(job.sql, job.dialect, values)
    chosen = _defining(script) if only_definitions else script.statements
    return tuple(substitute(statement.text, job.dialect, values) for statement in chosen)


def _defining(script: Script) -> tuple[Statement, ...]:
    statements = trace(script, Catalog.of(script.dialect, ())).statements
    permanent = [
        traced
        for traced in statements
        if any(use.action != "read" and use.origin != "temporary" for use in traced.uses)
    ]
    if any(traced.kind == "create_table" and not traced.only_defines for traced in permanent):
        how = "write a CREATE TABLE that lists its columns, and load it with a job"
        raise Conflict("nothing_to_apply", f"apply only defines tables, and this SQL creates one from a query; {how}")
    if defining := {traced.statement.start for traced in permanent if traced.only_defines}:
        # A USE decides where the tables are made, so it goes with them.
        return tuple(each.statement for each in statements if each.kind == "use" or each.statement.start in defining)
    raise Conflict("nothing_to_apply", "this revision defines no table; to run it, create a job")
