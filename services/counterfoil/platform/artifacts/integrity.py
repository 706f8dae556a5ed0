"""Rules that tie revisions, drafts and their reports to their hashes and receipts."""

from collections.abc import Iterator

import sqlalchemy as sa

from counterfoil.platform.artifacts.kinds import all_kinds
from counterfoil.platform.artifacts.tables import artifacts, drafts, reports, revisions
from counterfoil.platform.integrity import (
    Fault,
    each,
    fault,
    keys,
    lacks,
    misnumbered,
    scan,
    wrong_hashes,
)
from counterfoil.platform.receipts import receipts
from counterfoil.platform.store.canonical import stored_text
from counterfoil.platform.store.columns import sha256
from counterfoil.platform.store.database import Db

_OF_REVISION = (
    (receipts.c.subject == revisions.c.artifact)
    & (receipts.c.version == revisions.c.revision)
    & (receipts.c.sha256 == revisions.c.sha256)
)
SAVED_BY_AUTHOR = _OF_REVISION & (receipts.c.kind == "save") & (receipts.c.user == revisions.c.author)
_OF_DRAFT = (
    (receipts.c.subject == drafts.c.artifact)
    & (receipts.c.evidence == drafts.c.id)
    & (receipts.c.sha256 == drafts.c.sha256)
)


def texts_have_their_hashes(db: Db) -> Iterator[Fault]:
    yield from wrong_hashes(db, revisions.c.text)
    yield from wrong_hashes(db, drafts.c.text)


def reports_have_their_hashes(db: Db) -> Iterator[Fault]:
    report, plan, evidence = map(stored_text, reports.c["report", "plan", "evidence"])
    for row in scan(db, keys(reports).add_columns((report + plan + evidence).label("stored"), reports.c.sha256)):
        if sha256(str(row.stored)) != row.sha256:
            yield fault(reports, row, f"it does not have the hash {row.sha256}")


def revisions_have_no_gaps(db: Db) -> Iterator[Fault]:
    wrong = misnumbered(revisions.c.revision, revisions.c.artifact == artifacts.c.id, artifacts.c.revision)
    return each(db, artifacts, wrong, "its revisions do not run from 1 to its newest")


def saves_have_receipts(db: Db) -> Iterator[Fault]:
    yield from each(db, revisions, lacks(SAVED_BY_AUTHOR), "no save receipt has its hash and its author")
    yield from each(
        db,
        revisions,
        revisions.c.kind.not_in([kind.name for kind in all_kinds()]),
        "its kind is none that a save gives",
    )
    yield from each(db, drafts, lacks(_OF_DRAFT), "no receipt has its hash")


def archiving_has_receipts(db: Db) -> Iterator[Fault]:
    step = sa.case((receipts.c.kind == "archive", 1), (receipts.c.kind == "unarchive", -1), else_=0)
    balance = sa.select(sa.func.sum(step)).where(receipts.c.subject == artifacts.c.id).scalar_subquery()
    differs = balance != sa.case((artifacts.c.archived, 1), else_=0)
    return each(db, artifacts, differs, "its receipts do not say that it was archived or brought back")


def receipts_have_their_subjects(db: Db) -> Iterator[Fault]:
    kind = receipts.c.kind
    report = reports.c.id == receipts.c.evidence, reports.c.artifact == receipts.c.subject
    of_revisions = "save", "accept", "read_artifact", "archive", "unarchive", "rename"
    subjects = (
        (kind.in_(of_revisions), lacks(_OF_REVISION), "revision"),
        (kind.in_(("save", "accept")), lacks(*report, reports.c.revision == receipts.c.version), "report"),
        (kind == "conflict", lacks(_OF_DRAFT), "draft"),
    )
    for concerned, missing, subject in subjects:
        yield from each(db, receipts, concerned & missing, f"the {subject} that it names is missing or has changed")


RULES = (
    texts_have_their_hashes,
    reports_have_their_hashes,
    revisions_have_no_gaps,
    saves_have_receipts,
    archiving_has_receipts,
    receipts_have_their_subjects,
)
