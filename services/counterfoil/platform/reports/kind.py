"""A report as a kind of artifact. It holds data, so it has a stricter rule than SQL on who may read it."""

from counterfoil.checks.changes import Changes, text_diff
from counterfoil.errors import NotFound
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.checker import CheckedRevision, Checker
from counterfoil.platform.artifacts.kinds import ArtifactKind
from counterfoil.platform.artifacts.models import Artifact, Revision
from counterfoil.platform.artifacts.reading import ArtifactRecord, stored_revision, visible_revision
from counterfoil.platform.delivery.tools.wording import describe_report
from counterfoil.platform.reports.markdown import as_markdown
from counterfoil.platform.reports.models import REPORT, UNQUOTED
from counterfoil.platform.reports.reading import open_report
from counterfoil.platform.reports.sharing import may_read
from counterfoil.platform.reports.wording import describe_sources, describe_text
from counterfoil.platform.store.database import Db


class ReportKind(ArtifactKind):
    name = REPORT
    language = "markdown"
    noun = "report"
    described = "a report"
    agent = "analyst"
    cites_results = True

    def check(self, checker: Checker, actor: Actor, artifact: Artifact, text: str, base: int) -> CheckedRevision:
        with checker.store.read() as db:
            revision = visible_revision(db, actor, artifact.id, base)
        return checker.check_report(actor, revision, text)

    def changes(self, checker: Checker, actor: Actor, old: Revision, new: Revision) -> Changes:
        return Changes(text_diff(old.sql, new.sql))

    def is_visible(self, db: Db, actor: Actor, artifact: ArtifactRecord) -> bool:
        return may_read(db, actor, artifact.view(), stored_revision(db, artifact.id, artifact.revision))

    def as_seen_by(self, db: Db, actor: Actor, artifact: Artifact, revision: Revision) -> Revision:
        if not may_read(db, actor, artifact, revision):
            cause = f"revision {revision.revision} of {artifact.name} is not yours to see"
            raise NotFound("unknown_revision", f"{cause}; ask an admin")
        return revision

    def text_for_model(self, db: Db, actor: Actor, revision: Revision, *, shows_rows: bool) -> str:
        return describe_text(open_report(db, actor, revision), shows_rows)

    def text_for_review(self, db: Db, actor: Actor, revision: Revision) -> tuple[str, list[str]]:
        report = open_report(db, actor, revision)
        return as_markdown(report.document, report.fillings), [
            *describe_sources(report),
            describe_report(revision.report),
        ]

    def kept_question(self, question: str) -> str:
        return UNQUOTED
