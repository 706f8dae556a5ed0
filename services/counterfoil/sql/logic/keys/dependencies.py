"""Functional dependencies, as implications between facts about two rows.

An attribute is a column, an expression or a row's identity, and it has two facts: the rows agree on it (NULL agrees
with NULL), and it is NULL in neither. A set of facts is an int, in which the first fact takes an even bit and the
second the bit above. So a primary key is `id -> row`, and a UNIQUE column that allows NULL is
`code, not_null(code) -> row`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

Facts = int
Rule = tuple[Facts, Facts]
SWEEPS = 6
"""Enough for nearly every query, and cheaper than an index of the rules."""


def not_null(attributes: Facts) -> Facts:
    return attributes << 1


def together(sets: Iterable[Facts]) -> Facts:
    return reduce(or_, sets, 0)


def each(facts: Facts) -> Iterator[Facts]:
    while facts:
        lowest = facts & -facts
        yield lowest
        facts ^= lowest


@dataclass(slots=True)
class Dependencies:
    width: int = 0
    rules: list[Rule] = field(default_factory=list)
    """All the facts on the left give those on the right."""
    definitions: list[Rule] = field(default_factory=list)
    """Rules that stay true when an outer join fills a row with NULL, such as `x -> lower(x)`."""
    triggers: list[Rule] = field(default_factory=list)
    """Any fact on the left gives those on the right."""
    markers: Facts = 0
    """The attributes that are NULL where an outer join found no match."""

    def attribute(self) -> Facts:
        self.width += 2
        return 1 << self.width - 2

    def attributes_since(self, offset: int) -> Facts:
        return ((1 << self.width - offset) - 1) // 3 << offset

    def add(self, given: Facts, follows: Facts) -> None:
        self.rules.append((given, follows))

    def define(self, given: Facts, follows: Facts) -> None:
        self.definitions.append((given, follows))

    def equate(self, left: Facts, right: Facts, when: Facts) -> None:
        self.rules += (when | left, right), (when | right, left)

    def include(self, other: "Dependencies") -> int:
        """Add a copy with attributes of its own, and return how far its facts were shifted."""
        offset = self.width
        self.width += other.width
        self.markers |= other.markers << offset
        self.rules += [(given << offset, follows << offset) for given, follows in other.rules + other.definitions]
        self.triggers += [(given << offset, follows << offset) for given, follows in other.triggers]
        return offset

    def closure(self, known: Facts) -> Facts:
        """Everything that follows from `known`."""
        waiting = self.rules + self.definitions
        for _ in range(SWEEPS):
            before, left = known, []
            for rule in waiting:
                if rule[0] & known == rule[0]:
                    known |= rule[1]
                else:
                    left.append(rule)
            for given, follows in self.triggers:
                if given & known:
                    known |= follows
            if known == before:
                return known
            waiting = left[::-1]  # back and forth, to follow a chain of joins in either direction
        return _propagated(known, waiting, self.triggers)

    def implies(self, known: Facts, wanted: Facts) -> bool:
        return self.closure(known) & wanted == wanted

    def __len__(self) -> int:
        return len(self.rules) + len(self.definitions) + len(self.triggers)


def _propagated(known: Facts, ready: list[Rule], triggers: list[Rule]) -> Facts:
    """Each rule waits on one fact that it lacks, so a long chain is followed without rereading every rule."""
    waiting: dict[Facts, list[Rule]] = defaultdict(list)
    watched = 0
    while True:
        for rule in ready:
            if lacking := rule[0] & ~known:
                waiting[fact := 1 << lacking.bit_length() - 1].append(rule)
                watched |= fact
            else:
                known |= rule[1]
        if ready := [(0, follows) for given, follows in triggers if given & known]:
            triggers = [rule for rule in triggers if not rule[0] & known]
        for fact in each(watched & known):
            ready += waiting.pop(fact)
        watched &= ~known
        if not ready:
            return known
