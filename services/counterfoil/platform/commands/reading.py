"""Read commands back. A conversation is private to its user, even from admins."""

from collections.abc import Iterable

import sqlalchemy as sa

from counterfoil.errors import NotFound
from counterfoil.harness.transcript import Usage
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.models import Answer
from counterfoil.platform.artifacts.tables import artifacts
from counterfoil.platform.commands.journal import happenings
from counterfoil.platform.commands.models import (
    Answered,
    Asked,
    Attempt,
    Awaited,
    Command,
    Operated,
    SavedArtifact,
)
from counterfoil.platform.commands.tables import attempts, commands, conversations, events
from counterfoil.platform.memory.reading import waiting_proposals
from counterfoil.platform.receipts import receipts
from counterfoil.platform.store.database import Db, Row
from counterfoil.platform.store.prepared import Prepared

SAVES = (
    sa.select(attempts.c.command, *receipts.c["subject", "version", "sha256", "evidence"], artifacts.c.name)
    .select_from(attempts.join(receipts).join(artifacts, artifacts.c.id == receipts.c.subject))
    .where(receipts.c.kind == "save")
    .order_by(receipts.c.id)
)

_OF_THE_COMMAND = "id", "conversation", "source", "text", "agent", "contract", "last_event", "created_at"
_OF_ITS_LAST_ATTEMPT = "status", "outcome", "reason", "summary", "acknowledged", "warnings"

_BY_ID = commands.select().where(commands.c.id == sa.bindparam("id"))
_COMMAND = Prepared(_BY_ID)
_LOCKED = Prepared(_BY_ID.with_for_update(key_share=True))
_STATUS = Prepared(sa.select(attempts.c.status).where(attempts.c.id == sa.bindparam("id")))
_ATTEMPTS = Prepared(attempts.select().where(attempts.c.command == sa.bindparam("id")).order_by(attempts.c.id))
_SAVES = Prepared(SAVES.where(attempts.c.command == sa.bindparam("id")))
_OPERATED = Prepared(
    sa.select(events.c.data)
    .where(events.c.command == sa.bindparam("id"), events.c.type == "operated")
    .order_by(events.c.id)
)
_ANSWERS = Prepared(
    sa.select(events.c.data)
    .where(events.c.command == sa.bindparam("id"), events.c.type == "answered")
    .where(events.c.attempt != sa.bindparam("before"))
    .order_by(events.c.id)
)


def own_command(db: Db, actor: Actor, command_id: str, *, lock: bool = False) -> Row:
    row = (_LOCKED if lock else _COMMAND).first(db, {"id": command_id})
    if row is None or row.user != actor.name:
        raise NotFound("unknown_command", f"you have no command {command_id}; see `counterfoil command list`")
    return row


def locked_command(db: Db, command_id: str) -> Row:
    return _LOCKED.one(db, {"id": command_id})


def own_conversation(db: Db, actor: Actor, conversation_id: str) -> Row:
    if row := db.execute(conversations.select().filter_by(id=conversation_id, user=actor.name)).first():
        return row
    raise NotFound("unknown_conversation", f"you have no conversation {conversation_id}; leave it out to start one")


def status_of(db: Db, command: Row) -> str:
    return str(_STATUS.scalar(db, {"id": command.attempt}))


def waited_for(db: Db, command: Row) -> Asked | Awaited | None:
    waits = (
        happenings(db, command.id, command.attempt, ["asked", "awaited"]) if status_of(db, command) == "waiting" else ()
    )
    return next((data for data in reversed(waits) if isinstance(data, Asked | Awaited)), None)


def answers(db: Db, command_id: str, *, before: str | None = None) -> tuple[Answer, ...]:
    """Those given in any attempt, or only in the attempts before one."""
    given: list[Answered] = [row.data for row in _ANSWERS.all(db, {"id": command_id, "before": before or ""})]
    return tuple(map(Answer.model_validate, given))


def was_delivered(db: Db, artifact: str, revision: int) -> bool:
    """Whether any attempt passed the gate with this revision."""
    saves = sa.select(receipts.c.evidence, attempts.c.delivered).join_from(attempts, receipts)
    of_it = saves.where(receipts.c.kind == "save", receipts.c.subject == artifact, receipts.c.version == revision)
    return any(save.evidence in save.delivered for save in db.execute(of_it).all())


def command_view(db: Db, command: Row) -> Command:
    tried = _ATTEMPTS.all(db, {"id": command.id})
    last = next(attempt for attempt in tried if attempt.id == command.attempt)
    wait = waited_for(db, command) if last.status == "waiting" else None
    asked = wait if isinstance(wait, Asked) else None
    newest_saves = {save.subject: save for save in _SAVES.all(db, {"id": command.id})}
    return Command(
        **{name: command._mapping[name] for name in _OF_THE_COMMAND},
        **{name: last._mapping[name] for name in _OF_ITS_LAST_ATTEMPT},
        question=asked.question if asked else None,
        options=asked.options if asked else [],
        waiting_for=wait.operation if isinstance(wait, Awaited) else None,
        artifacts=[_saved_artifact(save, last.delivered) for save in newest_saves.values()],
        operations=as_they_stand(row.data for row in _OPERATED.all(db, {"id": command.id})),
        proposed_memories=waiting_proposals(db, command.id),
        attempts=[_attempt(attempt) for attempt in tried],
    )


def as_they_stand(changes: Iterable[Operated]) -> list[Operated]:
    """Takes a journal's entries about operations, oldest first, and gives the last one of each operation."""
    return list({change.id: change for change in changes}.values())


def _saved_artifact(save: Row, delivered: list[str]) -> SavedArtifact:
    return SavedArtifact(
        id=save.subject, name=save.name, revision=save.version, sha256=save.sha256, delivered=save.evidence in delivered
    )


def _attempt(row: Row) -> Attempt:
    usage = Usage(row.model_calls, row.input_tokens, row.output_tokens, row.cached_tokens, row.cost)
    return Attempt(id=row.id, status=row.status, snapshot=row.snapshot, usage=usage, model=row.model, reason=row.reason)
