"""The audit's rules on uploads."""

import hashlib
from collections.abc import Iterator

from counterfoil.home import Home
from counterfoil.platform.catalog.tables import table_versions
from counterfoil.platform.files.reading import parquet_path
from counterfoil.platform.files.tables import uploads
from counterfoil.platform.integrity import Fault, each, fault, keys, lacks, scan
from counterfoil.platform.receipts import receipts
from counterfoil.platform.store.database import Db


def uploads_have_receipts(db: Db) -> Iterator[Fault]:
    receipt = receipts.c.kind == "upload", receipts.c.subject == uploads.c.id, receipts.c.sha256 == uploads.c.sha256
    return each(db, uploads, lacks(*receipt), "it has no receipt for its Parquet file")


def uploads_are_defined(db: Db) -> Iterator[Fault]:
    same = table_versions.c.source == uploads.c.source, table_versions.c.key == uploads.c.name
    undefined = lacks(*same, table_versions.c.current, table_versions.c.origin == "file")
    return each(db, uploads, uploads.c.current & undefined, "its table is not in the catalog")


def uploads_have_their_hashes(db: Db, home: Home) -> Iterator[Fault]:
    """Apart from the rules, which need only the store."""
    for row in scan(db, keys(uploads).add_columns(uploads.c.sha256).where(uploads.c.current)):
        try:
            with parquet_path(home, row.sha256).open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != row.sha256:
                    yield fault(uploads, row, f"its Parquet file does not have the hash {row.sha256}")
        except OSError as error:
            yield fault(uploads, row, f"its Parquet file cannot be read from the home's files/ ({error.strerror})")


RULES = uploads_have_receipts, uploads_are_defined
