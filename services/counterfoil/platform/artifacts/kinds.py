"""What differs between kinds of artifact. Code asks a revision's handler, and does not compare the name of its kind."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal, Protocol

from counterfoil.checks.changes import Changes
from counterfoil.errors import Conflict
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.models import Artifact, Revision
from counterfoil.platform.store.database import Db
from counterfoil.sql.sync.definition import Sync

if TYPE_CHECKING:
    from counterfoil.platform.artifacts.checker import CheckedRevision, Checker
    from counterfoil.platform.artifacts.reading import ArtifactRecord

Publishing = Literal["create", "apply"]


class ArtifactKind(ABC):
    name: str
    """What a revision stores as its `kind`."""
    language: str
    """The revisions of one artifact may differ in kind, but not in language."""
    noun: str
    """What messages call its text, as in "these edits would leave no SQL"."""
    described: str
    """What messages call one artifact, as in "sales is a report"."""
    agent: str
    """The agent that revises it."""
    action: Publishing | None = None
    """The operation that publishes it. None means that it cannot run."""
    job_notes: tuple[str, ...] = ()
    """What an approver is told about any job of this kind."""
    takes_examples = False
    gives_rows = False
    """Whether a reader can run it as a query."""
    is_exported = False
    """Whether `counterfoil export` writes it to a folder of scripts."""
    cites_results = False
    """Whether its evidence can name stored results, which must then be kept."""
    only_defines = False
    """Whether it holds nothing but definitions, which a person can accept."""
    loads_own_source = False
    """Whether it fills tables of its own source. Only such tables can be proposed."""
    loads_other_source = False
    """Whether its target lies in a second source, which only the embedded scheduler can reach."""

    @abstractmethod
    def check(self, checker: "Checker", actor: Actor, artifact: Artifact, text: str, base: int) -> "CheckedRevision":
        """Check a text that is meant to follow revision `base`. No transaction is open."""

    @abstractmethod
    def changes(self, checker: "Checker", actor: Actor, old: Revision, new: Revision) -> Changes: ...

    @abstractmethod
    def is_visible(self, db: Db, actor: Actor, artifact: "ArtifactRecord") -> bool:
        """Whether the actor may read the artifact's newest revision."""

    @abstractmethod
    def as_seen_by(self, db: Db, actor: Actor, artifact: Artifact, revision: Revision) -> Revision:
        """The revision without what the actor may not see of it. Raises `NotFound` if they may see none of it."""

    @abstractmethod
    def text_for_model(self, db: Db, actor: Actor, revision: Revision, *, shows_rows: bool) -> str:
        """What an agent reads before it revises the text. It holds values of rows only if `shows_rows`."""

    @abstractmethod
    def text_for_review(self, db: Db, actor: Actor, revision: Revision) -> tuple[str, list[str]]:
        """What a critic or a checkpoint is shown: the work, and lines on what it rests on."""

    def kept_question(self, question: str) -> str:
        """How a revision's provenance records a question that the model asked."""
        return question

    def sync(self, text: str) -> Sync | None:
        """The settings by which a run copies rows to a second source, for a text that has passed its checks."""
        return None

    def settings_text(self, text: str) -> str:
        """The comments that change what a run does, without their layout. A confirmation lapses when they change."""
        return ""

    def require_testable(self, name: str) -> None:
        if not self.takes_examples:
            raise Conflict("other_kind", f"{name} is {self.described}, which no example can test; name SQL instead")


class HasKind(Protocol):
    @property
    def kind(self) -> str: ...


_HANDLERS: dict[str, ArtifactKind] = {}


def register_kinds(*handlers: ArtifactKind) -> Mapping[str, ArtifactKind]:
    """`platform/kinds.py` calls this once, when it is imported."""
    _HANDLERS.update({handler.name: handler for handler in handlers})
    return _HANDLERS


def all_kinds() -> list[ArtifactKind]:
    return list(_HANDLERS.values())


def handler_of(item: HasKind) -> ArtifactKind:
    return _HANDLERS[item.kind]
