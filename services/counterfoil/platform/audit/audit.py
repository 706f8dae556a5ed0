"""Check that the store agrees with itself. It only reads, and from one moment, so a server may be running."""

from collections.abc import Iterator

import sqlalchemy as sa

from counterfoil.platform.audit import integrity
from counterfoil.platform.integrity import Fault, Rule
from counterfoil.platform.registry import FEATURES
from counterfoil.platform.store.columns import metadata
from counterfoil.platform.store.database import Db

RULES: tuple[Rule, ...] = (*integrity.RULES, *(rule for feature in FEATURES for rule in feature.integrity))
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
