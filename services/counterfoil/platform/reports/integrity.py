"""The rule that ties a report to the results that it cites."""

from collections.abc import Iterator

import sqlalchemy as sa

from counterfoil.platform.artifacts.tables import revisions
from counterfoil.platform.integrity import Fault, fault, keys, scan
from counterfoil.platform.reports.models import REPORT
from counterfoil.platform.reports.pins import split_pins
from counterfoil.platform.results.tables import results
from counterfoil.platform.store.database import Db


def reports_have_their_results(db: Db) -> Iterator[Fault]:
    for row in scan(db, keys(revisions).add_columns(revisions.c.text).where(revisions.c.kind == REPORT)):
        for name, pin in split_pins(row.text)[1].items():
            if db.scalar(sa.select(results.c.sha256).where(results.c.id == pin.result)) != pin.sha256:
                yield fault(revisions, row, f"the result that it cites as {name} is missing or has changed")
