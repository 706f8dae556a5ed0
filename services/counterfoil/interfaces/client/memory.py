"""Business memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from counterfoil.interfaces.client.transport import Transport, route
from counterfoil.platform.memory.models import Memory, Status


@dataclass(frozen=True)
class MemoriesClient:
    """With `base`, a change is refused unless that version is still the newest."""

    _http: Transport

    def add(self, source: str, text: str, *, tables: Sequence[str] = (), question: str = "") -> Memory:
        body = {"text": text, "tables": tables, "question": question}
        return self._http.call(Memory, "POST", route("sources", source, "memories"), body)

    def list(self, source: str, status: Status | None = None, query: str | None = None) -> Iterator[Memory]:
        return self._http.pages(Memory, route("sources", source, "memories"), status=status, q=query)

    def get(self, memory: str) -> Memory:
        return self._http.call(Memory, "GET", route("memories", memory))

    def history(self, memory: str) -> Iterator[Memory]:
        return self._http.pages(Memory, route("memories", memory, "versions"))

    def edit(
        self,
        memory: str,
        text: str | None = None,
        *,
        tables: Sequence[str] | None = None,
        question: str | None = None,
        base: int | None = None,
    ) -> Memory:
        body = {"text": text, "tables": tables, "question": question, "base": base}
        return self._http.call(Memory, "PATCH", route("memories", memory), body)

    def accept(self, memory: str, *, base: int | None = None) -> Memory:
        return self._http.call(Memory, "POST", route("memories", memory, "accept"), {"base": base})

    def retire(self, memory: str, *, base: int | None = None) -> Memory:
        return self._http.call(Memory, "POST", route("memories", memory, "retire"), {"base": base})
