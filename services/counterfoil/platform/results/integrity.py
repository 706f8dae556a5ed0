"""The rule on stored results."""

from collections.abc import Iterator

from counterfoil.platform.integrity import Fault, each, fault, keys, lacks, scan
from counterfoil.platform.receipts import receipts
from counterfoil.platform.results.tables import results
from counterfoil.platform.store.columns import sha256
from counterfoil.platform.store.database import Db


def results_match_their_receipts(db: Db) -> Iterator[Fault]:
    for row in scan(db, keys(results).add_columns(results.c.sha256)):
        # One at a time, because each may be large.
        content = keys(results).with_only_columns(*results.c["origin", "reach", "rows"]).where(results.c.id == row.id)
        if sha256("".join(db.execute(content).one())) != row.sha256:
            yield fault(results, row, f"it does not have the hash {row.sha256}")
    agrees = (receipts.c[name] == results.c[name] for name in ("sha256", "user"))
    unproved = lacks(receipts.c.subject == results.c.id, receipts.c.version == results.c.row_count, *agrees)
    yield from each(db, results, unproved, "no receipt has its user, row count and hash")
