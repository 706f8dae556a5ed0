"""A model that repeats itself is told once, then stopped."""

import json
from collections.abc import Hashable, Iterator, Sequence

from counterfoil.harness.transcript import Entry, Prompt, Result, Turn, refuses_a_claim

TOLD_AFTER = 2
NOTICE = Prompt(
    "You are repeating yourself: the same calls keep giving the same results. "
    "Do something different, or ask the user. If you go on like this, the attempt will be stopped."
)


def rounds(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Each turn, with what came back."""
    found: list[list[Entry]] = []
    for entry in entries:
        if isinstance(entry, Turn):
            found.append([])
        found[-1].append(entry)
    return found


def repeats(played: Sequence[Sequence[Entry]]) -> Iterator[int]:
    """After each round, how many have been repeats since anything new happened.

    A new call, a new result or a person's answer is new, so the same work may be tried again after one. Going back
    once to something older, such as a page that compaction removed, is neither new nor a repeat.
    """
    ever: set[Hashable] = set()
    lately: set[Hashable] = set()
    count = 0
    for entries in played:
        exchanges = _exchanges(entries)
        if not exchanges <= ever or any(isinstance(entry, Result) and entry.from_person for entry in entries):
            count, lately = 0, set()
        elif exchanges <= lately:
            count += 1
        ever |= exchanges
        lately |= exchanges
        yield count


def is_stuck(played: Sequence[Sequence[Entry]]) -> bool:
    """One that repeats a claim is left to the budget of refused claims, which the contract has promised it."""
    counts = [0, *repeats(played)]
    return counts[-1] > TOLD_AFTER and not any(refuses_a_claim(entry) for last in played[-3:] for entry in last)


def _exchanges(entries: Sequence[Entry]) -> set[Hashable]:
    turn, *replies = entries
    assert isinstance(turn, Turn)
    asked = [(call.name, json.dumps(call.parsed() or call.arguments, sort_keys=True)) for call in turn.calls]
    return set(zip(asked or [("", "")], (reply.text for reply in replies), strict=False))
