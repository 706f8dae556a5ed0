"""Find the toolsets whose data a call could carry.

What one service returns can mislead the model into sending that data to another, in the arguments of a mere read.
"""

import sqlalchemy as sa

from counterfoil.platform.commands.attempts import attempts_in
from counterfoil.platform.commands.tables import commands, events
from counterfoil.platform.operations.reading import operations_where
from counterfoil.platform.operations.tables import call_answers, operations
from counterfoil.platform.receipts import receipts
from counterfoil.platform.store.database import Db
from counterfoil.platform.tools.tool import Assignment
from counterfoil.platform.toolsets.indexing import toolset_of


def toolsets_heard(db: Db, work: Assignment) -> set[str]:
    """The toolsets that have answered in this conversation before this reply, and so could have shaped its calls."""
    in_conversation = sa.select(commands.c.id).filter_by(conversation=work.conversation)
    its_attempts = attempts_in(work.conversation)
    turns = {"command": work.command, "attempt": work.attempt, "step": work.step, "type": "turn"}
    replied_at = sa.select(sa.func.max(events.c.created_at)).select_from(events).filter_by(**turns).scalar_subquery()
    read = sa.select(receipts.c.subject).where(
        receipts.c.kind == "call", receipts.c.attempt.in_(its_attempts), receipts.c.created_at <= replied_at
    )
    answered = operations_where(
        db, operations.c.command.in_(in_conversation), operations.c.id.in_(sa.select(call_answers.c.operation))
    )
    return {*map(toolset_of, db.scalars(read)), *(each.terms.call.toolset for each in answered if each.terms.call)}
