"""Rules that tie definitions and documents to their hashes, and to the receipts of their reads."""

from collections.abc import Iterator

import sqlalchemy as sa

from counterfoil.platform.catalog.tables import documents, sources, table_versions
from counterfoil.platform.catalog.versions import with_keys
from counterfoil.platform.integrity import Fault, each, fault, lacks, scan, unknown_reads, wrong_hashes
from counterfoil.platform.receipts import receipts
from counterfoil.platform.store.canonical import stored_text
from counterfoil.platform.store.columns import sha256
from counterfoil.platform.store.database import Db


def definitions_have_their_hashes(db: Db) -> Iterator[Fault]:
    for row in scan(db, sa.select(table_versions, stored_text(table_versions.c.definition).label("stored"))):
        if (
            sha256(row.stored) != row.sha256
            or with_keys(row.without_declared_keys or row.definition, row.declared_keys) != row.definition
        ):
            yield fault(table_versions, row, f"its definition does not have the hash {row.sha256}")


def documents_have_their_hashes(db: Db) -> Iterator[Fault]:
    return wrong_hashes(db, documents.c.text)


def reads_have_their_evidence(db: Db) -> Iterator[Fault]:
    yield from unknown_reads(
        db, "read_table", table_versions, "what it read is missing from table_versions or has changed"
    )
    yield from unknown_reads(db, "read_document", documents, "what it read is missing from documents or has changed")


def removals_have_receipts(db: Db) -> Iterator[Fault]:
    receipt = receipts.c.kind == "remove_source", receipts.c.evidence == sources.c.name
    return each(db, sources, sources.c.removed_at.is_not(None) & lacks(*receipt), "no receipt says who removed it")


RULES = definitions_have_their_hashes, documents_have_their_hashes, reads_have_their_evidence, removals_have_receipts
