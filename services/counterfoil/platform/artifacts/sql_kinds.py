"""The kinds whose text is SQL. One is visible to its author, and to anyone who is granted all its tables."""

from counterfoil.checks.changes import Changes, compare
from counterfoil.checks.report import Report, Verdict
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.checker import CheckedRevision, Checker
from counterfoil.platform.artifacts.disclosure import as_counted_for
from counterfoil.platform.artifacts.kinds import ArtifactKind, Publishing
from counterfoil.platform.artifacts.models import Artifact, Revision
from counterfoil.platform.artifacts.reading import ArtifactRecord, unknown_revision, with_each_report
from counterfoil.platform.store.database import Db
from counterfoil.sql.plan import Plan


class SqlKind(ArtifactKind):
    language = agent = "sql"
    noun = described = "SQL"
    action: Publishing = "create"
    takes_examples = True
    is_exported = True

    def check(self, checker: Checker, actor: Actor, artifact: Artifact, text: str, base: int) -> CheckedRevision:
        return checker.check(actor, artifact.source, text, artifact=artifact.id)

    def changes(self, checker: Checker, actor: Actor, old: Revision, new: Revision) -> Changes:
        return compare(old.sql, new.sql, *checker.setting(actor, new))

    def is_visible(self, db: Db, actor: Actor, artifact: ArtifactRecord) -> bool:
        return actor.name == artifact.author or actor.sees_all(artifact.source, artifact.tables)

    def as_seen_by(self, db: Db, actor: Actor, artifact: Artifact, revision: Revision) -> Revision:
        is_author = actor.name in (artifact.author, revision.author)
        if not (is_author or actor.sees_all(artifact.source, revision.evidence.tables)):
            raise unknown_revision(artifact, revision.revision)
        # A report and its plan tell of their tables' columns, which even an author may not be granted.
        granted = actor.granted(revision.source)
        if all(map(granted, revision.evidence.table_versions)):
            return as_counted_for(db, actor, revision)
        for earlier in with_each_report(db, revision):
            if all(map(granted, earlier.evidence.table_versions)):
                return as_counted_for(db, actor, earlier)
        withheld = Verdict("unchecked", "it uses tables that you are not granted")
        report = Report(dict.fromkeys(revision.report.levels, withheld), ())
        return revision.model_copy(update={"report": report, "plan": Plan()})

    def text_for_model(self, db: Db, actor: Actor, revision: Revision, *, shows_rows: bool) -> str:
        return f"<sql>\n{revision.sql}\n</sql>"

    def text_for_review(self, db: Db, actor: Actor, revision: Revision) -> tuple[str, list[str]]:
        return f"{revision.name}:\n\n````\n{revision.sql}\n````", []


class QueryKind(SqlKind):
    name = "query"
    gives_rows = True
    job_notes = ("This SQL writes no table, and a run discards its rows.",)


class WriteKind(SqlKind):
    name = "write"
    loads_own_source = True


class DdlKind(SqlKind):
    name = "ddl"
    action = "apply"
    only_defines = True
