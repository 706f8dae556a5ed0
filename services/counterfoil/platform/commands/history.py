"""The earlier commands of a conversation, told from their receipts and journals."""

from collections import defaultdict

import sqlalchemy as sa

from counterfoil.harness.recap import Past
from counterfoil.platform.commands.models import ENDED, Answered, Operated
from counterfoil.platform.commands.reading import SAVES, SaveRecord, as_they_stand
from counterfoil.platform.commands.tables import AttemptRecord, attempts, commands, events
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.prepared import Prepared
from counterfoil.platform.store.records import all_records

_EARLIER = (commands.c.conversation == sa.bindparam("conversation")) & (commands.c.id < sa.bindparam("before"))
_COMMANDS = Prepared(
    sa.select(commands.c.text, attempts)
    .join_from(commands, attempts, attempts.c.id == commands.c.attempt)
    .where(_EARLIER)
    .order_by(commands.c.id)
)
_SAVES = SAVES.join(commands, commands.c.id == attempts.c.command).where(_EARLIER)
_ENTRIES = (
    sa.select(events.c.command, events.c.data)
    .join_from(commands, events)
    .where(_EARLIER, events.c.type.in_(["answered", "operated"]))
    .order_by(events.c.id)
)


def earlier_commands(db: Db, conversation: str, before: str) -> list[Past]:
    """Oldest first. It takes three queries, however many there are."""
    scope = {"conversation": conversation, "before": before}
    if not (earlier := _COMMANDS.all(db, scope)):
        return []
    saves, entries = defaultdict(list), defaultdict(list)
    for save in all_records(db, SaveRecord, _SAVES.params(scope)):
        saves[save.command].append(save)
    for command, entry in db.execute(_ENTRIES, scope):
        entries[command].append(entry)
    past = []
    for row in earlier:
        columns = row._asdict()
        request, last = columns.pop("text"), AttemptRecord(**columns)
        past.append(_past(request, last, saves[last.command], entries[last.command]))
    return past


def _past(request: str, last: AttemptRecord, saves: list[SaveRecord], entries: list[Answered | Operated]) -> Past:
    def fate(save: SaveRecord) -> str:
        verb = "delivered" if save.evidence in last.delivered else "left a draft of"
        return f"{verb} {save.name} revision {save.version}"

    requested = as_they_stand(entry for entry in entries if isinstance(entry, Operated))
    answers = [entry for entry in entries if isinstance(entry, Answered)]
    return Past(
        request=request,
        summary=last.summary or "",
        ending=f"ended as {last.outcome or last.status}" if last.status in ENDED else "was left unfinished",
        artifacts={save.id: fate(save) for save in saves},
        operations=[f"requested an operation, which now stands as {each.wording}" for each in requested],
        answers=[f'asked "{answer.question}" and was told "{answer.text}"' for answer in answers],
    )
