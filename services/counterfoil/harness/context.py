"""What the model is shown of an attempt. It is derived from the journal alone, so it is the same after a crash.

Entries only ever join the end until the request outgrows its limit. Then the oldest are folded down to half of it, in
one step, so the provider's cache is lost once in many calls. No model writes a summary, and nothing is gone for good.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count

from pydantic_core import to_json

from counterfoil.errors import NotFound
from counterfoil.harness.budget import Exhausted
from counterfoil.harness.pages import Pages, ReadResult
from counterfoil.harness.recap import HISTORY, Past, in_full, recap
from counterfoil.harness.repetition import NOTICE, TOLD_AFTER, repeats, rounds
from counterfoil.harness.snapshot import Snapshot
from counterfoil.harness.tokens import entry_tokens, request_tokens
from counterfoil.harness.tools import ASK_USER, READ_RESULT
from counterfoil.harness.transcript import Call, Entry, Prompt, Result, Turn, refuses_a_claim

EVIDENCE = "prefetched"
EVIDENCE_PAGES = 3
LONGEST_KEPT = 200
"""Characters of a folded text or argument."""


@dataclass(frozen=True)
class ContextOpening:
    past: Sequence[Past]
    evidence: str
    notes: str
    """Obligations, and answers from earlier attempts. Like the request, they are never shortened."""
    request: str
    task: str = ""
    """In a team, this holds what colleagues found, and this step's part of the request."""
    readable: Mapping[str, str] = field(default_factory=dict)
    """Colleagues' results, by the id under which the model can read them."""


@dataclass(frozen=True)
class Context:
    snapshot: Snapshot
    opening: ContextOpening

    def shown(self, entries: Sequence[Entry]) -> list[Entry]:
        """Raises `Exhausted` if what must be kept word for word does not fit the model's window."""
        pairs = list(self._whole_and_folded(entries))
        evidence = Pages(EVIDENCE, self.opening.evidence, self._page_tokens).beginning(EVIDENCE_PAGES)
        head = request_tokens(self.snapshot, self._head(evidence))
        # A request that alone fills the limit leaves room to work in, if the window has it.
        cut = self._cut(pairs, min(max(self._limit - head, self._limit // 2), self._window - head))
        tail = [folded if index < cut else whole for index, (whole, folded) in enumerate(pairs)]
        for version in evidence, _reference(EVIDENCE, self.opening.evidence):
            shown = [*self._head(version), *tail]
            if (size := request_tokens(self.snapshot, shown)) <= self._window:
                return shown
        raise Exhausted(
            f"what must be kept word for word takes about {size:,} tokens, and the model has room for {self._window:,};"
            " shorten the request, start a new conversation, or raise the model's context_tokens",
            "context_full",
        )

    def read(self, wanted: ReadResult, entries: Sequence[Entry]) -> str:
        results = (entry.text for entry in entries if isinstance(entry, Result))
        texts = {f"r{number}": text for number, text in enumerate(results, 1)} | {EVIDENCE: self.opening.evidence}
        texts = {**self.opening.readable, **texts}
        text = in_full(self.opening.past) if wanted.id == HISTORY else texts.get(wanted.id)
        if text is None:
            # A tool gives the id of what it stored in the first line of its answer, and a model may ask by that.
            text = next((each for each in texts.values() if f"({wanted.id})" in each.partition("\n")[0]), None)
        if text is None:
            raise NotFound("unknown_result", "nothing has that id; use the one in the note")
        return Pages(wanted.id, text, self._page_tokens).read(wanted)

    def _head(self, evidence: str) -> list[Entry]:
        texts = f"{evidence}\n\n{self.opening.notes}".strip(), self.opening.request, self.opening.task
        return [*self._history, *map(Prompt, filter(None, texts))]

    def _whole_and_folded(self, entries: Sequence[Entry]) -> Iterator[tuple[Entry, Entry]]:
        played, numbers, before = rounds(entries), count(1), 0
        for round_, repeated in zip(played, repeats(played), strict=True):
            for entry in round_:
                if isinstance(entry, Result):
                    yield self._result(entry, f"r{next(numbers)}")
                else:
                    yield entry, _folded_turn(entry) if isinstance(entry, Turn) else entry
            if before < repeated == TOLD_AFTER:
                yield NOTICE, NOTICE
            before = repeated

    def _result(self, result: Result, reference: str) -> tuple[Entry, Entry]:
        if result.from_person or refuses_a_claim(result):
            return result, result
        text = (
            result.text if result.tool == READ_RESULT else Pages(reference, result.text, self._page_tokens).beginning()
        )
        return replace(result, text=text), replace(result, text=_reference(reference, result.text))

    def _cut(self, pairs: Sequence[tuple[Entry, Entry]], room: int) -> int:
        """How many entries are folded. Each earlier call's decision is made again, so this one builds on them."""
        savings: list[int] = []
        cut = size = newest_turn = 0
        for end, (whole, folded) in enumerate(pairs, 1):
            size += entry_tokens(whole)
            savings.append(entry_tokens(whole) - entry_tokens(folded))
            newest_turn = end - 1 if isinstance(whole, Turn) else newest_turn
            if size > room and (end == len(pairs) or isinstance(pairs[end][0], Turn)):
                # The newest round, which the model has not yet seen, gives up only as much as it must.
                while cut < end - 1 and size > (room // 2 if cut < newest_turn else room):
                    size -= savings[cut]
                    cut += 1
        return cut

    @cached_property
    def _history(self) -> list[Entry]:
        return recap(self.opening.past, self._limit // 5)

    @cached_property
    def _window(self) -> int:
        """Returns the context window of the smallest model, so that a fallback can take over at any call."""
        model = self.snapshot.model
        return min(each.input_room for each in model.chain) if model else 10**9

    @property
    def _limit(self) -> int:
        return min(self.snapshot.budget.context_tokens, self._window)

    @property
    def _page_tokens(self) -> int:
        return self._limit // 8


def headline(text: str) -> str:
    """A result's first line says what was read or saved, and at which revision."""
    return text.partition("\n")[0][: 2 * LONGEST_KEPT]


def _reference(name: str, text: str) -> str:
    return min(text, f'{headline(text)}\n[The rest was left out to save room: {READ_RESULT} "{name}".]', key=len)


def _folded_turn(turn: Turn) -> Turn:
    text = turn.text if len(turn.text) <= LONGEST_KEPT else f"{turn.text[:LONGEST_KEPT]} [shortened]"
    return replace(turn, text=text, calls=tuple(map(_folded_call, turn.calls)), reasoning="", signed="")


def _folded_call(call: Call) -> Call:
    """A question stays whole, or its answer would mean nothing."""
    if len(call.arguments) <= LONGEST_KEPT or call.name == ASK_USER:
        return call
    arguments = (call.parsed() or {}).items()
    kept = {name: value if len(str(value)) <= LONGEST_KEPT else "[left out to save room]" for name, value in arguments}
    return replace(call, arguments=to_json(kept).decode())
