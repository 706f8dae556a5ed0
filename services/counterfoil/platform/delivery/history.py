"""Earlier commands of a conversation: finished, and told from receipts."""

import json
from collections import defaultdict
from collections.abc import Sequence

import sqlalchemy as sa

from counterfoil.harness.recap import Past
from counterfoil.platform.commands.models import ENDED, Operated
from counterfoil.platform.commands.reading import OPERATED, SAVES
from counterfoil.platform.commands.reading import answers as answers_given
from counterfoil.platform.commands.tables import attempts, commands, events
from counterfoil.platform.publishing.tables import operations
from counterfoil.platform.store.database import Db, Row
from counterfoil.platform.store.prepared import Prepared
from counterfoil.platform.tools.tool import Assignment

_EARLIER = (commands.c.conversation == sa.bindparam("conversation")) & (commands.c.id < sa.bindparam("before"))
_COMMANDS = Prepared(
    sa.select(commands.c.id, commands.c.text, *attempts.c["status", "outcome", "summary", "delivered"])
    .join_from(commands, attempts, attempts.c.id == commands.c.attempt)
    .where(_EARLIER)
    .order_by(commands.c.id)
)
_SAVES = SAVES.join(commands, commands.c.id == attempts.c.command).where(_EARLIER)
_OPERATIONS = OPERATED.join(commands, commands.c.id == operations.c.command).where(_EARLIER)
_SENT = Prepared(
    operations.select()
    .where(operations.c.command == sa.bindparam("command"), operations.c.action == "call")
    .where((operations.c.status == "succeeded") | (operations.c.status == "unknown"))
    .order_by(operations.c.id)
)
_ANSWERS = (
    sa.select(events.c.command, events.c.data)
    .join_from(commands, events)
    .where(_EARLIER, events.c.type == "answered")
    .order_by(events.c.id)
)


def earlier_commands(db: Db, assignment: Assignment) -> list[Past]:
    """Oldest first, in four queries however many there are."""
    scope = {"conversation": assignment.conversation, "before": assignment.command}
    if not (earlier := _COMMANDS.all(db, scope)):
        return []
    saves, requested, answers = (
        _by_command(db.execute(query, scope).all()) for query in (_SAVES, _OPERATIONS, _ANSWERS)
    )
    return [_past(command, saves[command.id], requested[command.id], answers[command.id]) for command in earlier]


def earlier_attempts(db: Db, assignment: Assignment) -> list[str]:
    """What a retry must not ask or do again."""
    told = answers_given(db, assignment.command, before=assignment.attempt)
    return [f"The user has already answered: {answer.question} -> {answer.text}" for answer in told] + [
        f"An earlier attempt already sent {call.tool} ({call.status}): {json.dumps(call.terms.arguments)[:1_000]}"
        for call in _SENT.all(db, {"command": assignment.command})
    ]


def _by_command(rows: Sequence[Row]) -> dict[str, list[Row]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.command].append(row)
    return grouped


def _past(command: Row, saves: list[Row], requested: list[Row], answers: list[Row]) -> Past:
    def fate(save: Row) -> str:
        verb = "delivered" if save.evidence in command.delivered else "left a draft of"
        return f"{verb} {save.name} revision {save.version}"

    wordings = (Operated.model_validate(operation).wording for operation in requested)
    return Past(
        request=command.text,
        summary=command.summary or "",
        ending=f"ended as {command.outcome or command.status}" if command.status in ENDED else "was left unfinished",
        artifacts={save.subject: fate(save) for save in saves},
        operations=[f"requested an operation, which now stands as {wording}" for wording in wordings],
        answers=[f'asked "{answer.data.question}" and was told "{answer.data.text}"' for answer in answers],
    )
