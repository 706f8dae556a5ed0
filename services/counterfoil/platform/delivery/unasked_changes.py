"""A model may change what a table already has only where a person named it.

Otherwise it could make its load fit by dropping the column that it cannot fill, or by giving that a default.
"""

import re
from collections.abc import Iterator

import sqlalchemy as sa

from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.artifacts.reading import stored_revision
from counterfoil.platform.artifacts.tables import revisions
from counterfoil.platform.store.database import Db
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.schema.model import TableChange
from counterfoil.sql.schema.sameness import same_column


def unasked_changes(db: Db, saved: Revision, request: str, dialect: Dialect) -> list[str]:
    """In the revision itself, and in the proposals that it was checked against. A person's own need no asking."""
    proposing = (stored_revision(db, each.artifact, each.revision) for each in saved.evidence.proposals)
    found = []
    for revision in (each for each in (saved, *proposing) if each.provenance and each.evidence.changes):
        said = "\n".join([request, *_requests(db, revision), *_requests(db, saved)]).casefold()
        for change in revision.evidence.changes:
            found += [what for name, what in _touched(change, dialect) if not _names(said, name)]
    return list(dict.fromkeys(found))


def _requests(db: Db, revision: Revision) -> Iterator[str]:
    """All that people have said for this artifact. The model's own questions do not count."""
    for provenance in filter(None, db.scalars(sa.select(revisions.c.provenance).filter_by(artifact=revision.artifact))):
        yield from (provenance.request, *(answer.text for answer in provenance.answers))


def _touched(change: TableChange, dialect: Dialect) -> Iterator[tuple[str, str]]:
    """Each name that the request must hold, with what happens to it."""
    before = change.before
    if before is None or (before.kind == "view" and change.after):
        return
    if change.after is None or any(loss.column is None for loss in change.losses):
        yield before.name, f"{change.name} or its rows would be dropped"
    kept = {change.origins.get(column.name): column for column in (change.after.columns if change.after else ())}
    narrowed = {loss.column for loss in change.losses}
    for old in before.columns if change.after else ():
        new = kept.get(old.name)
        if new is None or old.name in change.renamed or old.name in narrowed or not same_column(old, new, dialect):
            yield old.name, f"{change.name}.{old.name} would be {'changed' if new else 'dropped'}"


def _names(said: str, name: str) -> bool:
    """Chinese sets no space around a name, so only ASCII letters continue one."""
    return re.search(rf"(?<![a-z0-9_]){re.escape(name.casefold())}(?![a-z0-9_])", said) is not None
