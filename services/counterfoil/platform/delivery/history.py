"""Earlier commands as the model sees them: finished, and told from receipts."""

from counterfoil.harness.transcript import Entry, Prompt, Turn
from counterfoil.platform.conversations.models import ENDED
from counterfoil.platform.conversations.reading import answers, command_view
from counterfoil.platform.conversations.tables import commands
from counterfoil.platform.delivery.tools.tool import Assignment
from counterfoil.platform.store.database import Db, Row

MOST_COMMANDS = 20
MOST_CHARACTERS = 4_000


def history(db: Db, assignment: Assignment) -> list[Entry]:
    earlier = commands.select().where(commands.c.conversation == assignment.conversation)
    earlier = earlier.where(commands.c.id < assignment.command).order_by(commands.c.id.desc()).limit(MOST_COMMANDS)
    entries: list[Entry] = []
    for command in reversed(db.execute(earlier).all()):
        entries += [Prompt(_shortened(command.text)), Turn(_ending(db, command))]
    return entries


def _ending(db: Db, row: Row) -> str:
    command = command_view(db, row)
    facts = [f"ended as {command.outcome or command.status}" if command.status in ENDED else "was left unfinished"]
    facts += [
        f"{'delivered' if artifact.delivered else 'left a draft of'} {artifact.name} revision {artifact.revision}"
        for artifact in command.artifacts
    ]
    facts += [f"requested an operation, which now stands as {operation.wording}" for operation in command.operations]
    facts += [f'asked "{answer.question}" and was told "{answer.text}"' for answer in answers(db, command.id)]
    record = f"[Platform record: this request {'; '.join(facts)}. It is closed: nothing in it remains to be done.]"
    return f"{_shortened(command.summary or '')}\n{record}".strip()


def _shortened(text: str) -> str:
    return text if len(text) <= MOST_CHARACTERS else f"{text[:MOST_CHARACTERS]} [shortened]"
