"""Earlier commands as the model sees them: the newest whole, older ones in a line, the oldest by reference."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from counterfoil.harness.tokens import tokens
from counterfoil.harness.transcript import Entry, Prompt, Turn

HISTORY = "history"
"""The reference under which the model can read all of it."""
LONGEST_TEXT = 4_000
LONGEST_LINE = 200


@dataclass(frozen=True)
class Past:
    """One earlier command, told from receipts."""

    request: str
    summary: str
    ending: str
    artifacts: Mapping[str, str]
    """What became of each artifact, by its id."""
    operations: Sequence[str]
    answers: Sequence[str]

    @property
    def record(self) -> str:
        facts = "; ".join([self.ending, *self.artifacts.values(), *self.operations, *self.answers])
        return f"[Platform record: this request {facts}. It is closed: nothing in it remains to be done.]"


def recap(past: Sequence[Past], room: int) -> list[Entry]:
    """Answers, and the last word on each artifact, are kept whatever their age."""
    longest = min(LONGEST_TEXT, room // 3)
    exchanges: list[tuple[Entry, Entry]] = [
        (Prompt(_shortened(item.request, longest)), Turn(f"{_shortened(item.summary, longest)}\n{item.record}".strip()))
        for item in past
    ]
    whole = _kept_from([tokens(request.text + reply.text) for request, reply in exchanges], room // 2)
    older: list[Entry] = [Prompt(_digest(past[:whole], room // 2)), Turn("Noted.")] if whole else []
    return [*older, *(entry for exchange in exchanges[whole:] for entry in exchange)]


def in_full(past: Sequence[Past]) -> str:
    return "\n".join(f"Request {n}: {item.request}\n{item.summary}\n{item.record}\n" for n, item in enumerate(past, 1))


def _digest(past: Sequence[Past], room: int) -> str:
    lines = [f"{n}. {_shortened(item.request, LONGEST_LINE)} ({item.ending})" for n, item in enumerate(past, 1)]
    artifacts = {artifact: fate for item in past for artifact, fate in item.artifacts.items()}
    return "\n".join(
        [
            f'[Platform record of older requests, all closed. read_result with id "{HISTORY}" has them in full.]',
            *lines[_kept_from(list(map(tokens, lines)), room) :],
            *(f"Request {n} {answer}" for n, item in enumerate(past, 1) for answer in item.answers),
            *(f"They {fate}" for fate in artifacts.values()),
        ]
    )


def _kept_from(sizes: Sequence[int], room: int) -> int:
    """Returns where the tail that fits begins. That jumps by half the room, so the prompt stays cached for long."""
    start = total = 0
    for newest, size in enumerate(sizes):
        total += size
        if total > room:
            while total > room // 2 and start < newest:
                total -= sizes[start]
                start += 1
    return start


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f'{text[:most]} [shortened: read_result "{HISTORY}" has the rest]'
