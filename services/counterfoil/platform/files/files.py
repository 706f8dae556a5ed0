"""List, preview and remove a source's files."""

import json
from collections.abc import Callable

import sqlalchemy as sa

from counterfoil.connectors.files.models import SAMPLE_ROWS
from counterfoil.errors import NotFound
from counterfoil.home import Home
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.catalog.sources import visible_source
from counterfoil.platform.catalog.versions import lock_catalog
from counterfoil.platform.files import folder
from counterfoil.platform.files.models import RemovedFile, UploadedTable
from counterfoil.platform.files.reading import CURRENT
from counterfoil.platform.files.retiring import drop, require_may_retire
from counterfoil.platform.files.tables import uploads
from counterfoil.platform.models import Page, Paging
from counterfoil.platform.querying.models import NewQuery
from counterfoil.platform.querying.queries import Queries
from counterfoil.platform.store.database import Db, Row, Store
from counterfoil.platform.store.paging import page_rows


class Files:
    def __init__(self, store: Store, home: Home, queries: Queries, on_change: Callable[[str], None]) -> None:
        """Sample rows come through `queries`, the one path that applies masks and leaves a receipt."""
        self._store = store
        self._home = home
        self._queries = queries
        self._on_change = on_change

    def page(self, actor: Actor, source: str, paging: Paging) -> Page[UploadedTable]:
        granted = actor.granted_within(source)
        with self._store.read() as db:
            visible_source(db, actor, source)
            return page_rows(
                db,
                CURRENT.params(source=source),
                uploads.c.name,
                paging,
                lambda row: _view(actor, row) if granted(row.name) else None,
                descending=False,
            )

    def preview(self, actor: Actor, source: str, filename: str) -> list[UploadedTable]:
        with self._store.read() as db:
            tables = [_view(actor, row) for row in _visible(db, actor, source, filename)]
        if actor.agent:
            return tables
        return [table.model_copy(update={"sample": self._sample(actor, source, table.name)}) for table in tables]

    def remove(self, actor: Actor, source: str, filename: str) -> RemovedFile:
        with self._store.write() as db:
            lock_catalog(db, source)
            rows = _visible(db, actor, source, filename)
            actor.require("author")
            actor.require_write(source, [row.name for row in rows])
            require_may_retire(actor, source, rows)
            drop(db, self._home, actor, None, source, rows)
        self._on_change(source)
        return RemovedFile(filename=filename, dropped=[row.name for row in rows])

    def sweep(self) -> None:
        hashes = sa.select(uploads.c.sha256)
        with self._store.read() as db:
            known, current = set(db.scalars(hashes)), set(db.scalars(hashes.where(uploads.c.current)))
        folder.sweep(self._home, known - current, current)

    def _sample(self, actor: Actor, source: str, table: str) -> list[list[str | None]]:
        # An uploaded table's name is all letters, digits and _.
        found = self._queries.query(actor, source, NewQuery(sql=f'SELECT * FROM "{table}" LIMIT {SAMPLE_ROWS}'))
        return [[None if cell is None else _text(cell) for cell in row] for row in found.rows]


def _visible(db: Db, actor: Actor, source: str, filename: str) -> list[Row]:
    visible_source(db, actor, source)
    rows = db.execute(CURRENT.where(uploads.c.filename == filename).order_by(uploads.c.id), {"source": source})
    granted = actor.granted_within(source)
    if visible := [row for row in rows if granted(row.name)]:
        return visible
    raise NotFound("unknown_file", f'{source} has no file "{filename}"; see `counterfoil file list`')


def _view(actor: Actor, row: Row) -> UploadedTable:
    table = UploadedTable.model_validate(row)
    if actor.sees_whole(row.source, [row.name]):
        return table
    # Counts, and notes such as that a column has leading zeros, speak of what is hidden from them.
    return table.model_copy(update={"rows": None, "reading": table.reading.model_copy(update={"notes": []})})


def _text(cell: object) -> str:
    return (cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False))[:200]
