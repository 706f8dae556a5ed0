"""Which revisions have been live, and which were rejected or rolled back. All of it is read from the operations."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import dropwhile
from typing import Literal

import sqlalchemy as sa

from counterfoil.errors import Conflict
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.operations.reading import approval_of, has_status, operations_where
from counterfoil.platform.operations.steps import Publish, Remove, Subject, Trust
from counterfoil.platform.operations.tables import OperationRecord, operation_subjects, operations
from counterfoil.platform.store.database import Db


@dataclass(frozen=True)
class SetAside:
    """Why a text is no longer anyone's default. It stays so until someone publishes it by its number."""

    how: Literal["rejected", "rolled back"]
    by: str
    operation: OperationRecord

    def sentence_on(self, revision: Revision) -> str:
        return f"{revision.name} revision {revision.revision} was {self.how} by {self.by} ({self.operation.id})"


class Publications:
    """The history of every job that has had one artifact. A text is known by its hash, whichever revision holds it."""

    def __init__(self, db: Db, artifact: str) -> None:
        self._artifact = artifact
        self._lineages: dict[str, list[Subject]] = defaultdict(list)
        self._published: set[tuple[str, str]] = set()
        self._set_aside: dict[tuple[str, str], SetAside] = {}
        self._jobs = set(db.scalars(sa.select(operation_subjects.c.job).filter_by(artifact=artifact))) - {None}
        for operation in _decided(db, artifact):
            if operation.status == "rejected":
                self._add_rejection(db, operation)
            for step in operation.steps_taken:
                for subject in filter(self._concerns, step.subjects):
                    if isinstance(step, Publish | Trust):
                        self._add_publication(operation, subject)
                    elif isinstance(step, Remove):
                        self._lineages.pop(subject.name, None)

    def lineage(self, job: str) -> list[Subject]:
        """Each text that led to the live one, which comes last. Those that were rolled back are left out."""
        return self._lineages.get(job, [])

    def undone_by(self, job: str, revision: Revision | Subject) -> list[Subject]:
        """Publishing a text again, or a lower revision, undoes all that the job was given from there on."""
        return list(dropwhile(lambda earlier: not _goes_back(revision, earlier), self.lineage(job)))

    def set_aside(self, revision: Revision | Subject) -> SetAside | None:
        return self._set_aside.get(_text(revision))

    def default_number(self, newest: Revision, job: str | None = None) -> int | None:
        """The newest revision or, if that was set aside, the one that is live. None if there is neither."""
        if not self.set_aside(newest):
            return newest.revision
        live = {name: each[-1] for name, each in self._lineages.items() if each[-1].artifact == self._artifact}
        if job in live:
            return live[job].revision
        return max((subject.revision for subject in live.values() if not self.set_aside(subject)), default=None)

    def required_default(self, newest: Revision, job: str | None) -> int:
        if (number := self.default_number(newest, job)) is None:
            cause = self._set_aside[_text(newest)].sentence_on(newest)
            raise Conflict("revision_set_aside", f"{cause}; save a better one, or name the `revision` that you mean")
        return number

    def _concerns(self, subject: Subject) -> bool:
        """A release also has the subjects of other jobs."""
        return subject.artifact == self._artifact or subject.job in self._jobs

    def _add_rejection(self, db: Db, operation: OperationRecord) -> None:
        """Whoever withdraws a request of their own making has not judged its SQL."""
        approval = approval_of(db, operation.id)
        if approval is None or (approval.own and not operation.by_agent):
            return
        for step in operation.terms.steps:
            for subject in filter(self._concerns, step.subjects) if isinstance(step, Publish | Trust) else ():
                if _text(subject) not in self._published:
                    self._set_aside[_text(subject)] = SetAside("rejected", approval.approver, operation)

    def _add_publication(self, operation: OperationRecord, subject: Subject) -> None:
        if subject.job:
            for undone in self.undone_by(subject.job, subject):
                self._lineages[subject.job].remove(undone)
                self._set_aside[_text(undone)] = SetAside("rolled back", operation.requester, operation)
            self._lineages[subject.job].append(subject)
        self._published.add(_text(subject))
        self._set_aside.pop(_text(subject), None)


def _decided(db: Db, artifact: str) -> list[OperationRecord]:
    """Those that were rejected or have taken a step, in the order in which that happened."""
    subjects = operation_subjects.c
    its_jobs = sa.select(subjects.job).where(subjects.artifact == artifact)
    concerned = sa.select(subjects.operation).where((subjects.artifact == artifact) | subjects.job.in_(its_jobs))
    found = operations_where(
        db, operations.c.id.in_(concerned), has_status(["rejected"]) | (operations.c.steps_done > 0)
    )
    return sorted(found, key=lambda each: each.began_at or each.ended_at or each.created_at)


def _goes_back(revision: Revision | Subject, earlier: Subject) -> bool:
    is_lower = revision.artifact == earlier.artifact and revision.revision < earlier.revision
    return is_lower or _text(revision) == _text(earlier)


def _text(revision: Revision | Subject) -> tuple[str, str]:
    return revision.artifact, revision.sha256
