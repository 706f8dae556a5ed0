from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from counterfoil.connectors.files.models import FileColumn, FileReading
from counterfoil.platform.store.columns import Json, created_at, metadata, required

uploads = sa.Table(
    "uploads",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    required("source", sa.ForeignKey("sources.name")),
    required("name", sa.Text),
    required("current", sa.Boolean),
    required("filename", sa.Text),
    required("sha256", sa.Text),  # Of the Parquet file, which is named after it.
    required("rows", sa.BigInteger),
    required("columns", Json(list[FileColumn])),
    required("reading", Json(FileReading)),
    required("author", sa.ForeignKey("users.name")),
    required("by_agent", sa.Boolean),
    created_at(),
    sa.Index(None, "source", "current", "name"),
)
"""A row for each table that a file gave. Replaced and removed ones stay, because receipts name them."""


@dataclass(frozen=True)
class UploadRecord:
    id: str
    source: str
    name: str
    current: bool
    filename: str
    sha256: str
    rows: int
    columns: list[FileColumn]
    reading: FileReading
    author: str
    by_agent: bool
    created_at: datetime
