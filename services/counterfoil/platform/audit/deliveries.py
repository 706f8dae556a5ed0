"""Rules that tie revisions, journals and attempts to their receipts."""

from collections.abc import Iterator

import sqlalchemy as sa

from counterfoil.platform.artifacts.tables import artifacts, drafts, reports, revisions
from counterfoil.platform.audit.models import Fault
from counterfoil.platform.audit.scan import each, fault, keys, lacks, scan
from counterfoil.platform.catalog.tables import documents, table_versions
from counterfoil.platform.commands.journal import journal_entries
from counterfoil.platform.commands.models import Answered, Ended
from counterfoil.platform.commands.tables import attempts, commands, events
from counterfoil.platform.kinds import KINDS
from counterfoil.platform.receipts import receipts
from counterfoil.platform.store.database import Db, Row
from counterfoil.platform.tools.models import Saved

_OF_REVISION = (
    (receipts.c.subject == revisions.c.artifact)
    & (receipts.c.version == revisions.c.revision)
    & (receipts.c.sha256 == revisions.c.sha256)
)
_SAVED_BY_AUTHOR = _OF_REVISION & (receipts.c.kind == "save") & (receipts.c.user == revisions.c.author)
_OF_DRAFT = (
    (receipts.c.subject == drafts.c.artifact)
    & (receipts.c.evidence == drafts.c.id)
    & (receipts.c.sha256 == drafts.c.sha256)
)


def revisions_have_no_gaps(db: Db) -> Iterator[Fault]:
    wrong = _misnumbered(revisions.c.revision, revisions.c.artifact == artifacts.c.id, artifacts.c.revision)
    return each(db, artifacts, wrong, "its revisions do not run from 1 to its newest")


def journals_have_no_gaps(db: Db) -> Iterator[Fault]:
    wrong = _misnumbered(events.c.id, events.c.command == commands.c.id, commands.c.last_event)
    return each(db, commands, wrong, "its events do not run from 1 to its last")


def saves_have_receipts(db: Db) -> Iterator[Fault]:
    yield from each(db, revisions, lacks(_SAVED_BY_AUTHOR), "no save receipt has its hash and its author")
    yield from each(db, revisions, revisions.c.kind.not_in(KINDS), "its kind is none that a save gives")
    yield from each(db, drafts, lacks(_OF_DRAFT), "no receipt has its hash")


def receipts_have_their_subjects(db: Db) -> Iterator[Fault]:
    kind = receipts.c.kind
    report = reports.c.id == receipts.c.evidence, reports.c.artifact == receipts.c.subject
    subjects = (
        (kind.in_(("save", "accept", "read_artifact")), lacks(_OF_REVISION), "revision"),
        (kind.in_(("save", "accept")), lacks(*report, reports.c.revision == receipts.c.version), "report"),
        (kind == "conflict", lacks(_OF_DRAFT), "draft"),
    )
    for concerned, missing, subject in subjects:
        yield from each(db, receipts, concerned & missing, f"the {subject} that it names is missing or has changed")
    # These hashes have no index, and only as a join does each database look them up in linear time.
    for read, table in ("read_table", table_versions), ("read_document", documents):
        joined = keys(receipts).outerjoin(table, table.c.sha256 == receipts.c.sha256)
        for row in scan(db, joined.where(kind == read, table.c.sha256.is_(None))):
            yield fault(receipts, row, f"what it read is missing from {table.name} or has changed")


def provenance_is_what_was_asked(db: Db) -> Iterator[Fault]:
    first_save = sa.select(receipts.c.attempt).where(_SAVED_BY_AUTHOR).order_by(receipts.c.id).limit(1)
    saves = keys(revisions).add_columns(
        *revisions.c["provenance", "kind"], first_save.scalar_subquery().label("attempt")
    )
    asked = sa.select(commands.c.id, commands.c.text).join_from(attempts, commands)
    for row in scan(db, saves):
        if row.attempt != (row.provenance and row.provenance.attempt):
            yield fault(revisions, row, "its provenance and its save receipt name different attempts")
        elif command := row.attempt and db.execute(asked.where(attempts.c.id == row.attempt)).first():
            kept = [(answer.question, answer.text) for answer in row.provenance.answers]
            if (row.provenance.request, kept) != (command.text, list(_answers_before(db, command.id, row))):
                yield fault(revisions, row, f"its request or answers differ from those of {command.id}")


def successes_have_receipts(db: Db) -> Iterator[Fault]:
    for attempt in scan(db, attempts.select().where(attempts.c.status == "succeeded")):
        yield from (fault(attempts, attempt, gap) for gap in _gaps(db, attempt))


def _answers_before(db: Db, command: str, revision: Row) -> Iterator[tuple[str, str]]:
    handler = KINDS.get(revision.kind)  # Another rule reports an unknown kind.
    told = sa.select(events.c.data).where(events.c.command == command, events.c.type.in_(("answered", "saved")))
    for data in db.scalars(told.order_by(events.c.id)).all():
        if isinstance(data, Answered):
            yield handler.kept_question(data.question) if handler else data.question, data.text
        elif isinstance(data, Saved) and (data.artifact, data.revision) == (revision.artifact, revision.revision):
            return


def _gaps(db: Db, attempt: Row) -> Iterator[str]:
    own = db.execute(sa.select(receipts.c.kind, receipts.c.evidence).where(receipts.c.attempt == attempt.id)).all()
    if journal_entries(db, attempt.command, attempt.id, ["ended"]) != [
        Ended(status="succeeded", outcome=attempt.outcome)
    ]:
        yield f"it is marked as {attempt.outcome or 'succeeded'}, but its journal does not end so"
    if attempt.outcome == "delivered" and not attempt.delivered:
        yield "it is marked as delivered, but names nothing"
    if attempt.outcome == "operated" and not any(receipt.kind == "request_operation" for receipt in own):
        yield "it is marked as operated, but has no receipt of an operation"
    for report in attempt.delivered:
        if ("save", report) not in own:
            yield f"it delivered {report} without a save receipt of its own"
        elif (stored := db.scalar(sa.select(reports.c.report).where(reports.c.id == report))) and stored.failed:
            yield f"it delivered {report}, which failed its checks"


def _misnumbered(number: sa.Column[int], owned: sa.ColumnElement[bool], last: sa.Column[int]) -> sa.ColumnElement[bool]:
    """Numbers are unique, so `last` of them between 1 and `last`, and no others, leave no gap."""
    count = sa.select(sa.func.count()).select_from(number.table).where(owned).scalar_subquery()
    return (count != last) | sa.exists().where(owned, ~number.between(1, last))


RULES = (
    revisions_have_no_gaps,
    journals_have_no_gaps,
    saves_have_receipts,
    receipts_have_their_subjects,
    provenance_is_what_was_asked,
    successes_have_receipts,
)
