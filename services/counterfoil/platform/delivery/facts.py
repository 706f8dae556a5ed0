"""Gather what the gate needs, from receipts."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace

import sqlalchemy as sa

from counterfoil.platform.artifacts.models import ConflictingDraft, Revision
from counterfoil.platform.artifacts.reading import DRAFTS, accepted_examples, reported_revision
from counterfoil.platform.artifacts.saving import describe_conflict, lock_artifact
from counterfoil.platform.artifacts.tables import revisions
from counterfoil.platform.catalog.trusted import GrantedTables
from counterfoil.platform.commands.names import named_artifacts
from counterfoil.platform.delivery.contracts import Contract
from counterfoil.platform.delivery.gate import Claim, Facts
from counterfoil.platform.delivery.unasked_changes import unasked_changes
from counterfoil.platform.receipts import receipts
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.prepared import Prepared
from counterfoil.platform.store.records import one_record
from counterfoil.platform.tools.tool import Assignment, Caller
from counterfoil.sql.findings import Finding
from counterfoil.sql.in_prose import holds, statements_in

_RECEIPTS = Prepared(
    sa.select(receipts.c.kind, receipts.c.subject, receipts.c.version, receipts.c.evidence)
    .where(receipts.c.attempt == sa.bindparam("attempt"))
    .order_by(receipts.c.id)
)


@dataclass(frozen=True)
class CheckedAnswer:
    gaps: tuple[str, ...]
    """They quote no value of any result, so any model may read them."""
    text: str
    """With each figure filled in, as a Markdown link to its result. It holds values of the rows."""
    risks: tuple[Finding, ...] = ()


AnswerCheck = Callable[[Caller, str, Collection[Revision]], CheckedAnswer]
"""Holds a summary to the rule of reports, given the reports that it sums up. No transaction may be open."""


def gather_facts(db: Db, assignment: Assignment, tables: GrantedTables, summary: str, said: Iterable[str]) -> Facts:
    found = _RECEIPTS.all(db, {"attempt": assignment.attempt})
    known = named_artifacts(db, assignment.conversation)
    names = {artifact: name for name, artifact in known.items()}
    last_writes = {receipt.subject: receipt for receipt in found if receipt.kind in ("save", "conflict")}
    saves: dict[str, Revision] = {}
    outdated: dict[str, str] = {}
    for artifact, receipt in sorted(last_writes.items()):
        name = names.get(artifact, artifact)
        if receipt.kind == "conflict":
            draft = one_record(db, ConflictingDraft, DRAFTS.filter_by(id=receipt.evidence))
            outdated[name] = "conflict: " + describe_conflict(name, draft)
        else:
            saves[name] = reported_revision(db, receipt.evidence)
            if cause := _what_changed(db, saves[name], tables):
                outdated[name] = cause
    seen = {(receipt.subject, receipt.version) for receipt in found if receipt.kind in ("save", "read_artifact")}
    showing = {
        text for text in {summary, *said} if not _all_stored(db, list(statements_in(text, tables.source.dialect)), seen)
    }
    return Facts(
        saves=saves,
        outdated=outdated,
        renamed={name: names[artifact] for name, artifact in known.items() if name != names[artifact]},
        unasked={
            name: unasked_changes(db, saved, assignment.request, tables.source.dialect) for name, saved in saves.items()
        },
        unchanged=frozenset(name for name, saved in saves.items() if not _made_in(saved, assignment.attempt)),
        to_revise=names.get(assignment.revise.artifact, assignment.revise.artifact) if assignment.revise else None,
        showed_unsaved_sql=bool(showing),
        summary_shows_unsaved_sql=summary in showing,
        operated=any(receipt.kind == "request_operation" for receipt in found),
        summary=summary,
    )


def last_saves(db: Db, attempt: str) -> list[Revision]:
    found = {each.subject: each.evidence for each in _RECEIPTS.all(db, {"attempt": attempt}) if each.kind == "save"}
    return [reported_revision(db, report_id) for report_id in found.values()]


def with_figures(facts: Facts, answer: CheckedAnswer, claim: Claim, contract: Contract) -> Facts:
    """Adds the summary's figures, under a contract for reports. Its agents save no SQL, so they may quote some."""
    gaps, acknowledged = list(answer.gaps), {item.code for item in claim.acknowledge or ()}
    for code, risk in {risk.code: risk for risk in answer.risks}.items():
        if code in contract.never_acknowledge:
            gaps.append(f"The answer has the risk {code} ({risk.message}). It cannot be acknowledged: fix it.")
        elif code not in acknowledged:
            gaps.append(f"The answer has the risk {code} ({risk.message}). Fix it, or acknowledge it with a reason.")
    return replace(
        facts, summary=answer.text, unsourced=tuple(gaps), showed_unsaved_sql=False, summary_shows_unsaved_sql=False
    )


def facts_without_artifacts(db: Db, assignment: Assignment, summary: str) -> Facts:
    """The facts under a contract that delivers nothing. SQL in its replies is only text, such as a ticket's."""
    found = _RECEIPTS.all(db, {"attempt": assignment.attempt})
    return Facts(summary=summary, operated=any(receipt.kind == "request_operation" for receipt in found))


def _made_in(revision: Revision, attempt: str) -> bool:
    return revision.provenance is not None and revision.provenance.attempt == attempt


def _what_changed(db: Db, saved: Revision, tables: GrantedTables) -> str | None:
    if (newest := lock_artifact(db, saved.artifact)) != saved.revision:
        return f"conflict: someone else has since saved revision {newest}. Read it, and make your change to that"
    for name, version in saved.evidence.table_versions.items():
        if (current := tables.find_anywhere(db, name)) is None or current.version != version:
            return f"the definition of {name} has changed since it was checked. Read the table, and save again"
    for proposal in saved.evidence.proposals:
        is_trusted_since = proposal.table not in saved.evidence.table_versions and tables.find(proposal.table)
        if is_trusted_since or lock_artifact(db, proposal.artifact) != proposal.revision:
            return f"it was checked against an earlier proposal of {proposal.table}. Save it again"
    if tuple(accepted_examples(db, saved.artifact)) != saved.evidence.examples:
        return "its examples have changed since it was checked. Save it again"
    return None


def _all_stored(db: Db, shown: list[str], seen: set[tuple[str, int]]) -> bool:
    """Quoting a revision in order to explain it is not showing unsaved SQL."""
    if not shown:
        return True
    key = sa.tuple_(revisions.c.artifact, revisions.c.revision)
    stored = db.scalars(sa.select(revisions.c.text).where(key.in_(seen))).all()
    return all(any(holds(sql, statement) for sql in stored) for statement in shown)
