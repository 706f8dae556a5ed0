"""A command's journal: numbered events that serve replay, recovery and audit."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from counterfoil.harness.transcript import Usage
from counterfoil.platform.commands.models import ACTIVE, Ended, JournalEntry, Status
from counterfoil.platform.commands.spending import charge, increments
from counterfoil.platform.commands.tables import USAGE, attempts, commands, events
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.fault_points import fault_points_around_commit
from counterfoil.platform.store.prepared import Prepared
from counterfoil.platform.store.signals import Signals

_THIS_COMMAND = commands.c.id == sa.bindparam("command_id")
_THIS_ATTEMPT = attempts.update().where(attempts.c.id == sa.bindparam("attempt_id"))
_UPDATE = Prepared(_THIS_ATTEMPT)
_NUMBER = Prepared(
    commands.update()
    .where(_THIS_COMMAND)
    .values(last_event=commands.c.last_event + sa.bindparam("count"), epoch=commands.c.epoch + sa.bindparam("epochs"))
    .returning(commands.c.last_event, commands.c.epoch)
)
_INSERT = Prepared(events.insert())
_SPEND = Prepared(_THIS_ATTEMPT.values({name: attempts.c[name] + sa.bindparam(f"more_{name}") for name in USAGE}))
_ENTRIES = (
    sa.select(events.c.data, events.c.step)
    .where(events.c.command == sa.bindparam("command"), events.c.attempt == sa.bindparam("attempt"))
    .where(events.c.type.in_(sa.bindparam("types", expanding=True)))
    .order_by(events.c.id)
)


@dataclass(frozen=True)
class JournalWriter:
    """Writes on behalf of one attempt, inside one transaction."""

    db: Db
    signals: Signals
    command: str
    attempt: str
    step: str = ""

    def append(self, *entries: JournalEntry) -> None:
        self._append(entries, epochs=0)

    def spend(self, user: str, usage: Usage, model: str = "") -> None:
        """Charge the attempt and its user. With no model, none gave a whole reply."""
        _SPEND.run(self.db, {"attempt_id": self.attempt, **increments(usage), **({"model": model} if model else {})})
        charge(self.db, user, model, usage)

    def move_to(self, status: Status, *entries: JournalEntry, **columns: object) -> int:
        """Change the attempt's status. Returns the new epoch: whichever worker held the old one is fenced out."""
        self.update(status=status, step=self.step, **columns)
        if status not in ACTIVE:
            self.signals.changed(self.db, status_topic(self.command))
        return self._append(entries, epochs=1)

    def end(self, ended: Ended, **columns: object) -> None:
        self.move_to(ended.status, ended, outcome=ended.outcome, reason=ended.reason, **columns)

    def warn(self, warnings: Collection[str]) -> None:
        if warnings:
            earlier = self.db.execute(sa.select(attempts.c.warnings).filter_by(id=self.attempt)).scalar_one()
            self.update(warnings=list(dict.fromkeys([*earlier, *warnings])))

    def update(self, **columns: object) -> None:
        _UPDATE.run(self.db, {"attempt_id": self.attempt, **columns})

    def _append(self, entries: Sequence[JournalEntry], epochs: int) -> int:
        raised = {"command_id": self.command, "count": len(entries), "epochs": epochs}
        last, epoch = _NUMBER.one(self.db, raised)
        place = {"command": self.command, "attempt": self.attempt, "step": self.step}
        for number, data in enumerate(entries, last - len(entries) + 1):
            _INSERT.run(self.db, place | {"id": number, "type": data.type, "data": data})
        fault_points_around_commit(self.db, entries[0].type)
        self.signals.changed(self.db, self.command)
        return int(epoch)


def status_topic(command_id: str) -> str:
    """Signalled when a command ends or asks. Its id alone is signalled at every event."""
    return f"{command_id}:settled"


def journal_entries(db: Db, command: str, attempt: str, types: Collection[str]) -> list[JournalEntry]:
    return list(db.scalars(_ENTRIES, {"command": command, "attempt": attempt, "types": list(types)}))


def by_step(db: Db, command: str, attempt: str, types: Collection[str]) -> list[tuple[JournalEntry, str]]:
    rows = db.execute(_ENTRIES, {"command": command, "attempt": attempt, "types": list(types)})
    return [(row.data, row.step) for row in rows]


def parked_journal(db: Db, signals: Signals, command: str, attempt: str) -> JournalWriter:
    """For the result that a parked attempt waits for, which belongs to the step that parked it."""
    step = db.execute(sa.select(attempts.c.step).filter_by(id=attempt)).scalar_one()
    return JournalWriter(db, signals, command, attempt, step)
