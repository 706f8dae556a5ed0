"""The counterfoil as a file: rows of the store, as JSON under one hash. The store's own rules verify them."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date, datetime
from typing import Any

import sqlalchemy as sa
from pydantic_core import to_json
from sqlalchemy.engine.default import DefaultDialect

from counterfoil.platform.artifacts.tables import reports, revisions
from counterfoil.platform.audit import deliveries, integrity, publications
from counterfoil.platform.audit.audit import audit
from counterfoil.platform.audit.models import Fault, RecordHeader
from counterfoil.platform.audit.scan import each, fault, lacks, scan
from counterfoil.platform.catalog.names import table_key
from counterfoil.platform.catalog.tables import table_versions
from counterfoil.platform.conversations.tables import attempts, snapshots
from counterfoil.platform.publishing.tables import approvals, confirmations, operations, runs
from counterfoil.platform.receipts import receipts
from counterfoil.platform.store.columns import Json, Moment, metadata
from counterfoil.platform.store.database import Db, Row
from counterfoil.sql.sync.names import split_name

SECTIONS = runs, operations, approvals, confirmations, revisions, reports, table_versions, attempts, snapshots, receipts
_LOOKED_UP = {"id", "subject", "operation", "artifact"}
_DIALECT = DefaultDialect()
_OPENING = re.compile(rb'\{"sha256": "([0-9a-f]{64})",\n')


def write_record(header: RecordHeader, rows: Mapping[sa.Table, Iterable[Row]]) -> bytes:
    """The first line holds the SHA-256 of every byte after it."""
    sections = {
        table.name: [
            {name: _written(table.c[name], value) for name, value in row._asdict().items()} for row in rows[table]
        ]
        for table in SECTIONS
    }
    rest = to_json({"counterfoil": header, **sections}, indent=2).removeprefix(b"{\n") + b"\n"
    return b'{"sha256": "%s",\n%s' % (hashlib.sha256(rest).hexdigest().encode(), rest)


def verify_record(content: bytes) -> tuple[RecordHeader | None, list[Fault]]:
    """Needs no store, configuration or network."""
    if not (opening := _OPENING.match(content)):
        return _broken("it does not start as a counterfoil does; export it again, and keep its bytes as they are")
    if hashlib.sha256(content[opening.end() :]).hexdigest().encode() != opening[1]:
        return _broken("its bytes do not have the hash on its first line, so it was changed after its export")
    try:
        record = json.loads(content)
        header = RecordHeader.model_validate(record["counterfoil"])
        with _loaded(record) as db:
            return header, [*_subject_is_there(db, header), *audit(db, _RULES)]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, sa.exc.StatementError) as error:
        return _broken(f"its content is not that of a counterfoil ({type(error).__name__})")


def nothing_is_left_out(db: Db) -> Iterator[Fault]:
    attempt = lacks(attempts.c.id == receipts.c.attempt)
    yield from each(db, receipts, receipts.c.attempt.is_not(None) & attempt, "its attempt is missing")
    yield from each(db, attempts, lacks(snapshots.c.sha256 == attempts.c.snapshot), "its snapshot is missing")
    held = {tuple(row) for row in db.execute(sa.select(table_versions.c.key, table_versions.c.version))}
    for report in scan(db, reports.select()):
        for name, version in report.evidence.table_versions.items():
            if (table_key(split_name(name, "")[1]), version) not in held:
                yield fault(reports, report, f"version {version} of {name} is missing")


_RULES = (
    nothing_is_left_out,
    integrity.texts_have_their_hashes,
    integrity.definitions_have_their_hashes,
    integrity.reports_have_their_hashes,
    integrity.receipts_are_sealed,
    deliveries.saves_have_receipts,
    deliveries.receipts_have_their_subjects,
    *publications.RULES,
)


def _subject_is_there(db: Db, header: RecordHeader) -> Iterator[Fault]:
    found = runs.select().filter_by(id=header.run) if header.run else operations.select().filter_by(job=header.job)
    if db.execute(found).first() is None:
        yield Fault(subject="file", message=f"it holds nothing of {header.subject}")


@contextmanager
def _loaded(record: Any) -> Iterator[Db]:
    """A database in memory with the store's tables, and none of its constraints."""
    with sa.create_engine("sqlite://", poolclass=sa.NullPool).connect() as db:
        for table in metadata.tables.values():
            loose = (sa.Column(column.name, column.type, index=column.name in _LOOKED_UP) for column in table.columns)
            sa.Table(table.name, sa.MetaData(), *loose).create(db)
        for table in SECTIONS:
            if rows := record[table.name]:
                db.execute(table.insert(), [{name: _read(table.c[name], row[name]) for name in row} for row in rows])
        yield db


def _written(column: sa.Column[Any], value: object) -> object:
    if isinstance(column.type, Json):
        return json.loads(column.type.process_bind_param(value, _DIALECT) or "null")
    return value


def _read(column: sa.Column[Any], value: Any) -> object:
    if value is None:
        return None
    if isinstance(column.type, Json):
        return column.type.process_result_value(json.dumps(value), _DIALECT)
    if isinstance(column.type, Moment):
        return datetime.fromisoformat(value)
    return date.fromisoformat(value) if isinstance(column.type, sa.Date) else value


def _broken(message: str) -> tuple[None, list[Fault]]:
    return None, [Fault(subject="file", message=message)]
