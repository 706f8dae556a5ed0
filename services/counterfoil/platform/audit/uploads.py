"""The audit's rules on uploads."""

from collections.abc import Iterator

from counterfoil.platform.audit.models import Fault
from counterfoil.platform.audit.scan import each, lacks
from counterfoil.platform.catalog.tables import table_versions
from counterfoil.platform.files.tables import uploads
from counterfoil.platform.receipts import receipts
from counterfoil.platform.store.database import Db


def uploads_have_receipts(db: Db) -> Iterator[Fault]:
    receipt = receipts.c.kind == "upload", receipts.c.subject == uploads.c.id, receipts.c.sha256 == uploads.c.sha256
    return each(db, uploads, lacks(*receipt), "it has no receipt for its Parquet file")


def uploads_are_defined(db: Db) -> Iterator[Fault]:
    same = table_versions.c.source == uploads.c.source, table_versions.c.key == uploads.c.name
    undefined = lacks(*same, table_versions.c.current, table_versions.c.origin == "file")
    return each(db, uploads, uploads.c.current & undefined, "its table is not in the catalog")


RULES = uploads_have_receipts, uploads_are_defined
