"""Save, find and read artifacts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from counterfoil.interfaces.client.transport import Transport, route
from counterfoil.platform.artifacts.models import Artifact, ConflictingDraft, Revision, RevisionSummary


@dataclass(frozen=True)
class ArtifactsClient:
    _http: Transport

    def create(self, source: str, name: str, sql: str, *, idempotency_key: str | None = None) -> Revision:
        body = {"source": source, "name": name, "sql": sql}
        return self._http.call(Revision, "POST", route("artifacts"), body, key=idempotency_key)

    def revise(
        self,
        artifact: str,
        base: int,
        *,
        sql: str | None = None,
        edits: Sequence[tuple[str, str]] = (),
        idempotency_key: str | None = None,
    ) -> Revision:
        """Give the whole `sql`, or `edits` as `(old, new)` pairs. Raises `Conflict` unless `base` is the newest."""
        body = {"base": base, "sql": sql, "edits": [{"old": old, "new": new} for old, new in edits] or None}
        return self._http.call(Revision, "POST", route("artifacts", artifact, "revisions"), body, key=idempotency_key)

    def search(self, query: str = "", *, source: str | None = None) -> Iterator[Artifact]:
        return self._http.pages(Artifact, route("artifacts"), q=query, source=source)

    def get(self, artifact: str) -> Artifact:
        return self._http.call(Artifact, "GET", route("artifacts", artifact))

    def revision(self, artifact: str, number: int | None = None) -> Revision:
        """The newest, unless a number is given."""
        return self._http.call(Revision, "GET", self._route(artifact, number))

    def history(self, artifact: str) -> Iterator[RevisionSummary]:
        return self._http.pages(RevisionSummary, route("artifacts", artifact, "revisions"))

    def drafts(self, artifact: str) -> Iterator[ConflictingDraft]:
        return self._http.pages(ConflictingDraft, route("artifacts", artifact, "drafts"))

    def check(self, artifact: str, number: int | None = None) -> Revision:
        return self._http.call(Revision, "POST", self._route(artifact, number, "check"))

    def accept(self, artifact: str, number: int) -> Revision:
        return self._http.call(Revision, "POST", self._route(artifact, number, "accept"))

    def _route(self, artifact: str, number: int | None, *rest: str) -> str:
        return route(
            "artifacts", artifact, "revisions", self.get(artifact).revision if number is None else number, *rest
        )
