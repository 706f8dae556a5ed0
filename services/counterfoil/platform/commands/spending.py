"""What each user has spent today, and how much of their work is under way."""

from collections.abc import Collection

import sqlalchemy as sa

from counterfoil.errors import TooMany
from counterfoil.harness.snapshot import ASSUMED_PRICES
from counterfoil.harness.transcript import Usage
from counterfoil.platform.accounts.tables import users
from counterfoil.platform.commands.tables import USAGE, attempts, spending
from counterfoil.platform.config.user_limits import Limits
from counterfoil.platform.store.columns import now, upsert
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.prepared import Prepared

SETTING = "in user_limits of counterfoil.yaml"

_TODAY = Prepared(
    sa.select(*spending.c["model", "input_tokens", "output_tokens", "cached_tokens", "cost"]).where(
        spending.c.user == sa.bindparam("user"), spending.c.day == sa.bindparam("day")
    )
)
_COUNT = Prepared(
    sa.select(sa.func.count()).where(
        attempts.c.user == sa.bindparam("user"), attempts.c.status == sa.bindparam("status")
    )
)
_LOCK_USER = Prepared(
    sa.select(users.c.name).where(users.c.name == sa.bindparam("user")).with_for_update(key_share=True)
)
_ROW = spending.update().where(*(spending.c[name] == sa.bindparam(f"its_{name}") for name in ("user", "day", "model")))
_ADD = Prepared(_ROW.values({name: spending.c[name] + sa.bindparam(f"more_{name}") for name in USAGE}))


def charge(db: Db, user: str, model: str, usage: Usage) -> None:
    row = {"user": user, "day": now().date(), "model": model}
    change = {f"its_{name}": value for name, value in row.items()} | increments(usage)
    if not _ADD.run(db, change):
        db.execute(upsert(db, spending).values(row).on_conflict_do_nothing())
        _ADD.run(db, change)


def increments(usage: Usage) -> dict[str, float]:
    return {f"more_{name}": value for name, value in vars(usage).items()}


def overspent(db: Db, user: str, limits: Limits, unpriced: Collection[str] = ()) -> TooMany | None:
    """`unpriced` are the models to count at assumed prices."""
    tokens, cost = 0, 0.0
    for model, read, written, cached, priced in _TODAY.all(db, {"user": user, "day": now().date()}):
        tokens += read + written
        cost += ASSUMED_PRICES.cost(read, written, cached) if model in unpriced else priced
    for name, spent, most in ("daily_tokens", tokens, limits.daily_tokens), ("daily_cost", cost, limits.daily_cost):
        if most is not None and spent >= most:
            step = f"retry after midnight UTC, or have {name} raised {SETTING}"
            if name == "daily_cost" and unpriced:
                step += f", or give `prices` to {', '.join(sorted(unpriced))}, for which high ones are assumed"
            message = f"{user} has reached today's limit ({name}: {most:,}); {step}"
            return TooMany("spending_limit", message, 86_400 - now().timestamp() % 86_400)
    return None


def admit(db: Db, user: str, limits: Limits) -> None:
    """Raise unless the user may queue another attempt."""
    if refusal := overspent(db, user, limits):
        raise refusal
    if _count(db, user, "queued") >= limits.queue_depth:
        step = f"send this one when some have started, or have queue_depth raised {SETTING}"
        raise TooMany("queue_full", f"{user} already has {limits.queue_depth:,} commands in the queue; {step}")


def has_free_place(db: Db, user: str, limits: Limits) -> bool:
    """The lock lasts for the transaction, so two workers cannot both give out the last place."""
    _LOCK_USER.all(db, {"user": user})
    return _count(db, user, "running") < limits.attempts_at_once


def _count(db: Db, user: str, status: str) -> int:
    return int(_COUNT.scalar(db, {"user": user, "status": status}))
