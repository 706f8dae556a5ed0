"""Which words of one text are which words of another, in close to linear time.

difflib alone is quadratic. So words that occur once in each text are paired first, as in a patience diff, and difflib
sees only the short stretches between them.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

MAX_STRETCH = 200
FIRST_REACH = 16
Pair = tuple[int, int]


def aligned(left: Sequence[str], right: Sequence[str]) -> list[Pair]:
    """The places of equal words, rising on both sides."""
    anchors = _longest_rising(_unique_pairs(left, right))
    pairs = list(anchors)
    for (left_start, right_start), (left_end, right_end) in pairwise([(-1, -1), *anchors, (len(left), len(right))]):
        between = _matched(left[left_start + 1 : left_end], right[right_start + 1 : right_end])
        pairs += ((left_start + 1 + one, right_start + 1 + other) for one, other in between)
    return sorted(pairs)


def _unique_pairs(left: Sequence[str], right: Sequence[str]) -> list[Pair]:
    in_left, in_right = Counter(left), Counter(right)
    places = {word: at for at, word in enumerate(right) if in_left[word] == in_right[word] == 1}
    return [(at, places[word]) for at, word in enumerate(left) if word in places]


def _longest_rising(pairs: Sequence[Pair]) -> list[Pair]:
    """The most pairs that are in the same order on the right as they are on the left."""
    ends: list[Pair] = []
    before: dict[Pair, Pair | None] = {}
    for pair in pairs:
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        before[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    chain, last = [], ends[-1] if ends else None
    while last:
        chain.append(last)
        last = before[last]
    return chain[::-1]


def _matched(left: Sequence[str], right: Sequence[str]) -> Iterator[Pair]:
    if len(left) * len(right) > MAX_STRETCH**2:
        yield from _in_step(left, right)
    elif left and right:
        for one, other, size in SequenceMatcher(None, left, right).get_matching_blocks():
            yield from ((one + at, other + at) for at in range(size))


def _in_step(left: Sequence[str], right: Sequence[str]) -> Iterator[Pair]:
    """Reads both texts together, and after a difference goes on from the nearest two words that they share."""
    one = other = 0
    reach = FIRST_REACH
    while one < len(left) and other < len(right):
        if left[one] == right[other]:
            yield one, other
            one, other, reach = one + 1, other + 1, FIRST_REACH
        elif skipped := _nearest_phrase(left[one : one + reach], right[other : other + reach]):
            one, other = one + skipped[0], other + skipped[1]
        elif reach > len(left) + len(right):
            return
        else:
            reach *= 2


def _nearest_phrase(left: Sequence[str], right: Sequence[str]) -> Pair | None:
    first_places = {phrase: at for at, phrase in reversed(list(enumerate(pairwise(right))))}
    shared = ((at, first_places[phrase]) for at, phrase in enumerate(pairwise(left)) if phrase in first_places)
    return min(shared, key=sum, default=None)
