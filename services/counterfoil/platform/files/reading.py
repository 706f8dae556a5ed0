"""Where the rows of a source's uploaded tables are."""

from collections.abc import Collection, Mapping
from pathlib import Path

import sqlalchemy as sa

from counterfoil.errors import Unavailable
from counterfoil.home import Home
from counterfoil.platform.files.tables import UploadRecord, uploads
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.records import all_records

CURRENT = uploads.select().where(uploads.c.source == sa.bindparam("source"), uploads.c.current)
_HASHES = CURRENT.with_only_columns(uploads.c.name, uploads.c.filename, uploads.c.sha256)


def current_uploads(db: Db, source: str) -> list[UploadRecord]:
    return all_records(db, UploadRecord, CURRENT.params(source=source).order_by(uploads.c.name))


def uploaded_tables(db: Db, source: str, home: Home, only: Collection[str] | None = None) -> Mapping[str, Path]:
    """Each table's immutable Parquet file, by its name in the catalog. No grant is applied.

    It takes the home because the store holds only hashes: each machine may mount the folder elsewhere.
    Pass the tables that a query reads as `only`, so that a missing file stops no other query.
    """
    paths = {}
    for row in db.execute(_HASHES, {"source": source}).all():
        if only is None or row.name in only:
            paths[row.name] = parquet_path(home, row.sha256)
            if not paths[row.name].is_file():
                advice = f"share that folder between all machines, restore it, or upload {row.filename} again"
                raise Unavailable("missing_file", f"the rows of {row.name} are not in the home's files/; {advice}")
    return paths


def parquet_path(home: Home, sha256: str) -> Path:
    return home.files / f"{sha256}.parquet"
