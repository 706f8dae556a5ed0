"""The steps of a team share the names of results, so one step must not change what another's name means."""

import sqlalchemy as sa

from counterfoil.errors import Conflict
from counterfoil.harness.transcript import Result
from counterfoil.platform.commands.journal import by_step
from counterfoil.platform.results.reading import named_results
from counterfoil.platform.results.tables import results
from counterfoil.platform.store.database import Db
from counterfoil.platform.tools.tool import Caller


def require_free_name(db: Db, caller: Caller, name: str) -> None:
    """Call this in the transaction that saves. A stage may reuse any name, and a worker or a critic only its own."""
    work = caller.assignment
    if work is None or "/" not in work.step or (taken := named_results(db, caller).get(name)) is None:
        return
    # A retry keeps the steps of earlier attempts, and so their names.
    made_in = db.execute(sa.select(results.c.attempt).filter_by(id=taken)).scalar_one()
    replies = by_step(db, work.command, made_in, ["result"])
    owner = next((step for reply, step in replies if isinstance(reply, Result) and taken in reply.text), work.step)
    if owner != work.step:
        raise Conflict("name_taken", f"{name} is a result of the step {owner}; give yours another name")
