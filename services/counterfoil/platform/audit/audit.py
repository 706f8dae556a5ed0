"""Check that the store agrees with itself. It only reads, and from one moment, so a server may be running."""

from collections.abc import Iterator

import sqlalchemy as sa

from counterfoil.platform.audit import (
    citations,
    deliveries,
    integrity,
    meanings,
    publications,
    runs,
    uploads,
)
from counterfoil.platform.audit.models import Fault
from counterfoil.platform.audit.results import results_match_their_receipts
from counterfoil.platform.audit.scan import Rule
from counterfoil.platform.store.columns import metadata
from counterfoil.platform.store.database import Db

RULES: tuple[Rule, ...] = (
    *integrity.RULES,
    *deliveries.RULES,
    *meanings.RULES,
    *publications.RULES,
    *runs.RULES,
    *uploads.RULES,
    citations.reports_have_their_results,
    runs.no_day_was_left_out,
    results_match_their_receipts,
)
COUNTED = "revisions", "receipts", "attempts", "operations", "runs"


def audit(db: Db, rules: tuple[Rule, ...] = RULES) -> Iterator[Fault]:
    for rule in rules:
        try:
            yield from rule(db)
        except (ValueError, TypeError, sa.exc.DBAPIError) as error:
            yield Fault(subject=rule.__name__, message=f"stopped at a row that cannot be read ({type(error).__name__})")


def counts(db: Db) -> dict[str, int]:
    count = sa.select(sa.func.count())
    return {name: db.execute(count.select_from(metadata.tables[name])).scalar_one() for name in COUNTED}
