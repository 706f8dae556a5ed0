"""What the earlier attempts of a command asked and sent, which a retry is told."""

import json

from counterfoil.platform.commands.reading import answers as answers_given
from counterfoil.platform.operations.reading import has_status, operations_where
from counterfoil.platform.operations.tables import operations
from counterfoil.platform.store.database import Db
from counterfoil.platform.tools.tool import Assignment


def earlier_attempts(db: Db, assignment: Assignment) -> list[str]:
    told = answers_given(db, assignment.command, before=assignment.attempt)
    lines = [f"The user has already answered: {answer.question} -> {answer.text}" for answer in told]
    for sent in operations_where(db, operations.c.command == assignment.command, has_status(["succeeded", "unknown"])):
        if call := sent.terms.call:
            arguments = json.dumps(call.arguments)[:1_000]
            lines.append(f"An earlier attempt already sent {call.tool} ({sent.status}): {arguments}")
    return lines
