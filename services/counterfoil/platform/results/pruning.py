"""Bound the room that each user's results take. Their receipts stay."""

from datetime import timedelta

import sqlalchemy as sa

from counterfoil.platform.artifacts.kinds import all_kinds
from counterfoil.platform.artifacts.tables import reports, revisions
from counterfoil.platform.results.models import Derived
from counterfoil.platform.results.reading import ORIGIN
from counterfoil.platform.results.tables import results
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import Db, Store

KEPT_BYTES = 1 << 30
GRACE = timedelta(hours=1)
"""Time to export a result, or to cite it."""

_OUTSIDE_CONVERSATIONS = results.c.attempt.is_(None)
_WITH_NEWER = sa.func.sum(results.c.size).over(partition_by=results.c.user, order_by=results.c.id.desc())


def prune(store: Store) -> None:
    """Delete what lies behind each user's newest `KEPT_BYTES`, unless something rests on it."""
    ranked = sa.select(*results.c["id", "created_at"], _WITH_NEWER.label("total")).where(_OUTSIDE_CONVERSATIONS).cte()
    beyond = sa.select(ranked.c.id).where(ranked.c.total > KEPT_BYTES, ranked.c.created_at < now() - GRACE)
    with store.read() as db:
        surplus = set(db.scalars(beyond))
    if surplus:
        with store.write() as db:
            for result_id in surplus - _needed(db):
                db.execute(results.delete().where(results.c.id == result_id))


def _needed(db: Db) -> set[str]:
    """Those that a report cites, and those that another result was computed from."""
    citing = [kind.name for kind in all_kinds() if kind.cites_results]
    cited = db.scalars(sa.select(reports.c.evidence).join(revisions).where(revisions.c.kind.in_(citing)))
    needed = {result_id for evidence in cited for result_id in evidence.results}
    origins = map(ORIGIN.validate_json, db.scalars(sa.select(results.c.origin)))
    return needed | {result_id for origin in origins if isinstance(origin, Derived) for result_id in origin.inputs}
