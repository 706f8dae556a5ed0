"""Tools that find and read earlier work. Reading an artifact pins the base of the caller's next change to it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from pydantic import Field

from counterfoil.errors import Conflict, NotFound
from counterfoil.platform.artifacts.kinds import handler_of
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.artifacts.reading import (
    ARTIFACTS,
    ArtifactRecord,
    is_visible,
    search_artifacts,
    visible_revision,
)
from counterfoil.platform.artifacts.tables import artifacts, revisions
from counterfoil.platform.commands.names import give_name, named_artifacts
from counterfoil.platform.commands.tables import events
from counterfoil.platform.config import Config
from counterfoil.platform.delivery.tools.wording import describe_revision
from counterfoil.platform.jobs.reading import live_jobs
from counterfoil.platform.models import Ordinal, Paging
from counterfoil.platform.receipts import Receipt, receipts
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.store.records import all_records
from counterfoil.platform.tools.tool import Arguments, Caller, Reading, Reply, Tool


class SearchArtifacts(Arguments):
    """Find SQL or a report that was saved earlier, by anyone, by words in its name, text or request."""

    query: str = Field(max_length=1_000, description="Every word must match. Empty lists the newest.")


class ReadArtifact(Arguments):
    """Read saved SQL, or a saved report, with its checks. Your next save under its name then revises it."""

    name: str = Field(description="Its name or id.")
    revision: Ordinal | None = Field(None, description="Default: the newest.")


@dataclass(frozen=True)
class ArtifactReading(Reading):
    revision: Revision
    take_name: bool

    def __call__(self, db: Db) -> Reply:
        if assignment := self.caller.assignment:
            revision = self.revision
            give_name(db, assignment.conversation, revision.name, revision.artifact, take_over=self.take_name)
        return super().__call__(db)


class RecallTools:
    def __init__(self, store: Store, config: Callable[[], Config]) -> None:
        self._store = store
        self._config = config

    def tools(self) -> list[Tool[Any]]:
        return [
            Tool("search_artifacts", SearchArtifacts, self._search),
            Tool("read_artifact", ReadArtifact, self._read),
        ]

    def _search(self, caller: Caller, arguments: SearchArtifacts) -> Reading:
        with self._store.read() as db:
            found = search_artifacts(db, caller.actor, arguments.query, caller.source, Paging(limit=15)).items
            live = {job.artifact: f", live as {job.name}" for job in live_jobs(db, caller.actor, [a.id for a in found])}
        lines = [
            f"{item.name} ({item.kind}), revision {item.revision}, by {item.author}, id {item.id}"
            + live.get(item.id, "")
            for item in found
        ]
        text = "\n".join(lines) or "No artifact holds all of those words."
        return Reading(caller, text, Receipt("search", "artifacts", evidence=arguments.query))

    def _read(self, caller: Caller, arguments: ReadArtifact) -> Reading:
        shows_rows = self._config().rows_to_models(caller.source)
        with self._store.read() as db:
            artifact_id = find_artifact(db, caller, arguments.name)
            return artifact_reading(db, caller, artifact_id, arguments.revision, shows_rows=shows_rows)


def artifact_reading(
    db: Db,
    caller: Caller,
    artifact_id: str,
    number: int | None = None,
    *,
    take_name: bool = False,
    shows_rows: bool = False,
) -> ArtifactReading:
    """`shows_rows` says whether a report is also shown with its figures filled in."""
    revision = visible_revision(db, caller.actor, artifact_id, number)
    # An artifact whose name the conversation uses for another one goes by its id.
    name = (
        revision.name if take_name or known_names(db, caller).get(revision.name) in (None, artifact_id) else artifact_id
    )
    is_todays = caller.assignment and revision.provenance and revision.provenance.request == caller.assignment.request
    shown = handler_of(revision).text_for_model(db, caller.actor, revision, shows_rows=shows_rows)
    text = describe_revision(revision, name, shown, with_request=not is_todays)
    for job in live_jobs(db, caller.actor, [artifact_id]):
        state = "runs on its schedule" if job.started else "is stopped"
        text += f"\nIt is live: revision {job.revision} is published as the job {job.name}, which {state}."
    if revision.archived:
        text += "\nIt is archived: it cannot be revised or published until the user brings it back."
    receipt = Receipt("read_artifact", artifact_id, revision.revision, revision.sha256)
    return ArtifactReading(caller, text, receipt, revision, take_name)


def known_names(db: Db, caller: Caller) -> dict[str, str]:
    """Ids by name: the conversation's artifacts or, outside one, those that the caller made or has read."""
    if caller.assignment:
        return named_artifacts(db, caller.assignment.conversation)
    is_own = artifacts.c.author == caller.actor.name
    was_read = _seen(caller, artifacts.c.id).exists()
    known = sa.select(artifacts.c.name, artifacts.c.id).where(artifacts.c.source == caller.source, is_own | was_read)
    known = known.where(~artifacts.c.archived).order_by(is_own, artifacts.c.updated_at)
    return {row.name: row.id for row in db.execute(known)}


def find_artifact(db: Db, caller: Caller, name: str) -> str:
    """By a known name first; then by id, or by a name that only one visible, unarchived artifact of the source has."""
    if known := known_names(db, caller).get(name):
        return known
    in_source = ARTIFACTS.where(artifacts.c.source == caller.source)
    has_name = (artifacts.c.name == name) & ~artifacts.c.archived
    named = in_source.where(has_name | (artifacts.c.id == name)).order_by(artifacts.c.id)
    found = [artifact for artifact in all_records(db, ArtifactRecord, named) if is_visible(db, caller.actor, artifact)]
    if not found:
        raise NotFound("unknown_artifact", f'there is no artifact "{name}"; use search_artifacts, or save_sql')
    if len(found) > 1:
        choices = ", ".join(f"{artifact.id} by {artifact.author}" for artifact in found[-10:])
        raise Conflict("ambiguous_artifact", f'several artifacts are named "{name}"; use an id: {choices}')
    return found[0].id


def pinned_base(db: Db, caller: Caller, artifact_id: str) -> int | None:
    """The newest revision that the caller has read or saved, in this attempt if there is one.

    For a conversation's artifact that was too large or too old to prefetch, it is the one that the attempt began with.
    """
    base: int | None = db.scalar(_seen(caller, artifact_id).with_only_columns(sa.func.max(receipts.c.version)))
    if base is None and caller.assignment and artifact_id in known_names(db, caller).values():
        of_attempt = {"command": caller.assignment.command, "attempt": caller.attempt, "type": "started"}
        began = sa.select(sa.func.min(events.c.created_at)).filter_by(**of_attempt).scalar_subquery()
        then = sa.select(sa.func.max(revisions.c.revision)).where(revisions.c.created_at <= began)
        base = db.scalar(then.where(revisions.c.artifact == artifact_id))
    return base


def _seen(caller: Caller, artifact: str | sa.Column[str]) -> sa.Select[Any]:
    # Outside an attempt, a save may be the person's own, in a browser, which their agent has never seen.
    kinds = ["read_artifact", "save"] if caller.assignment else ["read_artifact"]
    own = (receipts.c.user == caller.actor.name) & (receipts.c.attempt == caller.attempt)
    return sa.select(receipts.c.id).where(receipts.c.subject == artifact, own, receipts.c.kind.in_(kinds))
