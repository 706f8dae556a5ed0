"""Earlier commands of a conversation: finished, and told from receipts."""

import json
from collections import defaultdict
from collections.abc import Sequence

import sqlalchemy as sa

from counterfoil.harness.recap import Past
from counterfoil.platform.commands.models import ENDED, Operated
from counterfoil.platform.commands.reading import SAVES, as_they_stand
from counterfoil.platform.commands.reading import answers as answers_given
from counterfoil.platform.commands.tables import attempts, commands, events
from counterfoil.platform.operations.reading import has_status, operations_where
from counterfoil.platform.operations.tables import operations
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
_ENTRIES = (
    sa.select(events.c.command, events.c.data)
    .join_from(commands, events)
    .where(_EARLIER, (events.c.type == "answered") | (events.c.type == "operated"))
    .order_by(events.c.id)
)


def earlier_commands(db: Db, assignment: Assignment) -> list[Past]:
    """Oldest first, in three queries however many there are."""
    scope = {"conversation": assignment.conversation, "before": assignment.command}
    if not (earlier := _COMMANDS.all(db, scope)):
        return []
    saves, entries = (_by_command(db.execute(query, scope).all()) for query in (_SAVES, _ENTRIES))
    return [_past(command, saves[command.id], entries[command.id]) for command in earlier]


def earlier_attempts(db: Db, assignment: Assignment) -> list[str]:
    """What a retry must not ask or do again."""
    told = answers_given(db, assignment.command, before=assignment.attempt)
    lines = [f"The user has already answered: {answer.question} -> {answer.text}" for answer in told]
    for sent in operations_where(db, operations.c.command == assignment.command, has_status(["succeeded", "unknown"])):
        if call := sent.terms.call:
            arguments = json.dumps(call.arguments)[:1_000]
            lines.append(f"An earlier attempt already sent {call.tool} ({sent.status}): {arguments}")
    return lines


def _by_command(rows: Sequence[Row]) -> dict[str, list[Row]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.command].append(row)
    return grouped


def _past(command: Row, saves: list[Row], entries: list[Row]) -> Past:
    def fate(save: Row) -> str:
        verb = "delivered" if save.evidence in command.delivered else "left a draft of"
        return f"{verb} {save.name} revision {save.version}"

    requested = as_they_stand(entry.data for entry in entries if isinstance(entry.data, Operated))
    answers = [entry.data for entry in entries if not isinstance(entry.data, Operated)]
    return Past(
        request=command.text,
        summary=command.summary or "",
        ending=f"ended as {command.outcome or command.status}" if command.status in ENDED else "was left unfinished",
        artifacts={save.subject: fate(save) for save in saves},
        operations=[f"requested an operation, which now stands as {each.wording}" for each in requested],
        answers=[f'asked "{answer.question}" and was told "{answer.text}"' for answer in answers],
    )
