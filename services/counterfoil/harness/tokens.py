"""Sizes in tokens, estimated without a tokenizer."""

from collections.abc import Iterable

from counterfoil.harness.snapshot import Snapshot
from counterfoil.harness.transcript import Entry, Turn

BYTES_A_TOKEN = 3
FRAMING = 8
"""What a chat template puts around a message or a call."""


def tokens(text: str) -> int:
    return -(-len(text.encode()) // BYTES_A_TOKEN)


def entry_tokens(entry: Entry) -> int:
    size = FRAMING + tokens(entry.text)
    if isinstance(entry, Turn):
        size += tokens(entry.reasoning) + sum(FRAMING + tokens(call.name + call.arguments) for call in entry.calls)
    return size


def request_tokens(snapshot: Snapshot, entries: Iterable[Entry]) -> int:
    return tokens(snapshot.preamble) + sum(map(entry_tokens, entries))
