"""The rule that ties metric definitions to their hashes, and to the receipts of their reads."""

from collections.abc import Iterator

from counterfoil.platform.integrity import (
    Fault,
    unknown_reads,
    wrong_hashes,
)
from counterfoil.platform.metrics.tables import metric_definitions
from counterfoil.platform.store.database import Db


def metrics_are_what_was_read(db: Db) -> Iterator[Fault]:
    yield from wrong_hashes(db, metric_definitions.c.definition)
    yield from unknown_reads(
        db, "read_metric", metric_definitions, "the definition that it read is missing or has changed"
    )
