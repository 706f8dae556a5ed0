"""What a person, or another agent, does with reports directly. Revising and searching are those of any artifact."""

from collections.abc import Callable

from counterfoil.errors import Conflict, Forbidden
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.holding import hold, release
from counterfoil.platform.artifacts.models import Artifact, Revision
from counterfoil.platform.artifacts.reading import reported_revision, visible_artifact, visible_revision
from counterfoil.platform.artifacts.saving import Save
from counterfoil.platform.commands.reading import was_delivered
from counterfoil.platform.config import Config
from counterfoil.platform.querying.queries import require_rows
from counterfoil.platform.querying.results import Export
from counterfoil.platform.reports.charts import draw_chart
from counterfoil.platform.reports.citing import Citer, outside_attempts
from counterfoil.platform.reports.exports import export
from counterfoil.platform.reports.models import CitedResult, ExportFormat, NewChart, NewReport
from counterfoil.platform.reports.pins import Pin, split_pins
from counterfoil.platform.reports.reading import OpenReport, open_report, require_report, source_of
from counterfoil.platform.results.reading import visible_result
from counterfoil.platform.store.database import Store
from counterfoil.platform.store.idempotency import IdempotencyKey, once


class Reports:
    def __init__(self, store: Store, citer: Citer, config: Callable[[], Config]) -> None:
        self._store = store
        self._config = config
        self._citer = citer

    def create(self, actor: Actor, request: NewReport, key: IdempotencyKey | None = None) -> Revision:
        actor.require("author")
        body, written = split_pins(request.text)
        given = {name: Pin(result_id) for name, result_id in request.results.items()}
        cited = self._citer.cite(outside_attempts(actor, request.source), body, lambda own: own | written | given, ())
        save = Save(actor, cited.as_revision())
        with self._store.write() as db:
            return reported_revision(db, once(db, key, lambda: save.as_new_artifact(db, request.name).report_id))

    def make_chart(self, actor: Actor, request: NewChart, key: IdempotencyKey | None = None) -> CitedResult:
        caller = outside_attempts(actor, request.source)
        drawn = draw_chart(self._store, caller, request.name, request.result, request.chart)
        with self._store.write() as db:
            return source_of(visible_result(db, actor, once(db, key, lambda: drawn.save(db, request.name).id)))

    def open(self, actor: Actor, artifact_id: str, number: int | None = None) -> OpenReport:
        with self._store.read() as db:
            revision = visible_revision(db, actor, artifact_id, number)
            require_rows(actor, revision.source, self._config())
            return open_report(db, actor, revision)

    def export(self, actor: Actor, artifact_id: str, number: int | None, format_: ExportFormat) -> Export:
        report = self.open(actor, artifact_id, number)
        if errors := [finding for finding in report.revision.report.findings if finding.severity == "error"]:
            cause = f"line {errors[0].line}: {errors[0].message}"
            raise Conflict("checks_failed", f"a report that fails its check cannot be exported ({cause})")
        with self._store.read() as db:
            if report.revision.provenance and not was_delivered(db, artifact_id, report.revision.revision):
                cause = "this revision is a model's draft, which has not passed the gate and any critic"
                raise Conflict("not_delivered", f"{cause}; wait for its command, or edit it and save it as your own")
        return export(report, format_)

    def set_held(self, actor: Actor, artifact_id: str, held: bool) -> Artifact:
        with self._store.write() as db:
            artifact = visible_artifact(db, actor, artifact_id)
            require_report(artifact)
            if actor.name != artifact.author:
                raise Forbidden(
                    "author_required", f"only {artifact.author} can hold or share {artifact.name}; ask them"
                )
            if not held:
                actor.require_person("share a report that is held")
            (hold if held else release)(db, artifact_id)
            return visible_artifact(db, actor, artifact_id)
