"""Commands in a restored backup."""

from counterfoil.platform.commands.attempts import fail_attempt
from counterfoil.platform.commands.journal import JournalWriter
from counterfoil.platform.commands.models import ENDED, Asked
from counterfoil.platform.commands.reading import waited_for
from counterfoil.platform.commands.tables import CommandRecord, attempts, commands
from counterfoil.platform.feature import RESTORED, Restoring
from counterfoil.platform.store.records import all_records


def end_attempts(restoring: Restoring) -> dict[str, list[str]]:
    """An attempt that waits for an answer is left, because it goes on only if its user says so."""
    db, ended = restoring.db, []
    unfinished = commands.select().join(attempts, attempts.c.id == commands.c.attempt)
    for command in all_records(db, CommandRecord, unfinished.where(attempts.c.status.not_in(ENDED))):
        if not isinstance(waited_for(db, command), Asked):
            journal = JournalWriter(db, restoring.signals, command.id, command.attempt)
            fail_attempt(journal, "restored", f"{RESTORED}; retry it if it is still needed")
            ended.append(command.id)
    return {"commands": ended}
