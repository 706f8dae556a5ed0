"""An artifact's examples. Those that a person gave or accepted run on every later revision."""

from collections.abc import Callable, Sequence
from typing import Literal

import sqlalchemy as sa

from counterfoil.checks.examples.derived import example_from
from counterfoil.checks.examples.model import MAX_EXAMPLES, Example, read_examples
from counterfoil.errors import Conflict, Invalid, NotFound, TooLarge
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.archiving import require_unarchived
from counterfoil.platform.artifacts.checker import Checker
from counterfoil.platform.artifacts.kinds import handler_of
from counterfoil.platform.artifacts.models import (
    ExamplesChange,
    FromCounterexample,
    NewExamples,
    Revision,
    StoredExample,
)
from counterfoil.platform.artifacts.reading import visible_artifact, visible_revision
from counterfoil.platform.artifacts.saving import lock_artifact
from counterfoil.platform.artifacts.tables import examples
from counterfoil.platform.catalog.sources import visible_source
from counterfoil.platform.models import Page, Paging
from counterfoil.platform.store.columns import new_id
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.store.paging import page_rows

_IN_USE = examples.c.status != "removed"


class Examples:
    def __init__(self, store: Store, checker: Checker, recheck: Callable[[Actor, str], Revision]) -> None:
        self._store = store
        self._checker = checker
        self._recheck = recheck

    def add(self, actor: Actor, artifact_id: str, request: NewExamples) -> ExamplesChange:
        """A person's examples count at once. An agent's are only proposed."""
        given = request.examples or read_examples(request.yaml or "", "yaml")
        with self._store.write() as db:
            _require_editable(db, actor, artifact_id)
            added = add_examples(db, actor, artifact_id, given, "proposed" if actor.agent else "accepted")
        return ExamplesChange(examples=added, revision=self._recheck(actor, artifact_id))

    def add_counterexample(
        self, actor: Actor, artifact_id: str, number: int, request: FromCounterexample
    ) -> ExamplesChange:
        """Keep a finding's rows as an example, which fails until the fault is mended and guards against its return."""
        with self._store.read() as db:
            revision = visible_revision(db, actor, artifact_id, number)
            _require_editable(db, actor, artifact_id)
        for finding in revision.report.findings:
            if finding.counterexample and finding.code == request.code and request.line in (None, finding.line):
                catalog, _ = self._checker.setting(actor, revision)
                example = example_from(finding.counterexample, finding.code, revision.sql, catalog)
                name = request.name or f"{example.name} (revision {number}, line {finding.line})"
                return self.add(actor, artifact_id, NewExamples(examples=[example.model_copy(update={"name": name})]))
        raise NotFound("no_counterexample", f"revision {number} has no {request.code} finding with a counterexample")

    def decide(
        self, actor: Actor, artifact_id: str, example: str, status: Literal["accepted", "removed"]
    ) -> ExamplesChange:
        """`example` is an id. A model may replace its own proposal, so a name would not say what was reviewed."""
        with self._store.write() as db:
            _require_editable(db, actor, artifact_id)
            actor.require_person("accept or remove an example")
            lock_artifact(db, artifact_id)
            update = examples.update().where(examples.c.artifact == artifact_id, examples.c.id == example, _IN_USE)
            row = db.execute(update.values(status=status, decided_by=actor.name).returning(examples)).first()
        if row is None:
            raise NotFound("unknown_example", f"there is no example {example}; see `counterfoil artifact example list`")
        return ExamplesChange(examples=[StoredExample.model_validate(row)], revision=self._recheck(actor, artifact_id))

    def page(self, actor: Actor, artifact_id: str, paging: Paging) -> Page[StoredExample]:
        with self._store.read() as db:
            visible_artifact(db, actor, artifact_id)
            query = examples.select().where(examples.c.artifact == artifact_id, _IN_USE)
            return page_rows(db, query, examples.c.id, paging, StoredExample.model_validate, descending=False)


def add_examples(
    db: Db, actor: Actor, artifact_id: str, given: Sequence[Example], status: Literal["proposed", "accepted"]
) -> list[StoredExample]:
    """Each example replaces the one of its name, except that a proposal never displaces an accepted example."""
    names = {example.name for example in given}
    if len(names) < len(given) or not all(name.isprintable() for name in names):
        raise Invalid("malformed_example", "give each example a one-line name of its own")
    lock_artifact(db, artifact_id)
    in_use = (examples.c.artifact == artifact_id) & _IN_USE
    statuses = {row.name: row.status for row in db.execute(sa.select(examples.c.name, examples.c.status).where(in_use))}
    if status == "proposed" and (taken := sorted(name for name in names if statuses.get(name) == "accepted")):
        raise Conflict("example_accepted", f'"{taken[0]}" is accepted, so only a person can change it; fix the SQL')
    if len(names | set(statuses)) > MAX_EXAMPLES:
        raise TooLarge("too_large", f"an artifact can have {MAX_EXAMPLES:,} examples; remove some")
    decided_by = actor.name if status == "accepted" else None
    replaced = examples.update().where(in_use, examples.c.name.in_(names))
    db.execute(replaced.values(status="removed", decided_by=decided_by))
    added = [
        StoredExample(
            id=new_id("exm"), name=item.name, status=status, author=actor.name, decided_by=decided_by, example=item
        )
        for item in given
    ]
    db.execute(examples.insert(), [dict(item) | {"artifact": artifact_id} for item in added])
    return added


def replace_examples(db: Db, actor: Actor, artifact_id: str, given: Sequence[Example]) -> None:
    """Makes these all of its accepted examples. A person has approved that."""
    lock_artifact(db, artifact_id)
    accepted = examples.update().filter_by(artifact=artifact_id, status="accepted")
    db.execute(accepted.values(status="removed", decided_by=actor.name))
    if given:
        add_examples(db, actor, artifact_id, given, "accepted")


def _require_editable(db: Db, actor: Actor, artifact_id: str) -> None:
    artifact = visible_artifact(db, actor, artifact_id)
    visible_source(db, actor, artifact.source)
    actor.require("author")
    require_unarchived(artifact)
    handler_of(artifact).require_testable(artifact.name)
