"""Functional dependencies, as implications between facts about two rows.

An attribute is a column, an expression or a row's identity, and it has two facts: the rows agree on it (NULL agrees
with NULL), and it is NULL in neither. A set of facts is an int, in which the first fact takes an even bit and the
second the bit above. So a primary key is `id -> row`, and a UNIQUE column that allows NULL is
`code, not_null(code) -> row`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

Facts = int
Rule = tuple[Facts, Facts]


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
        self.rules += [(given << offset, follows << offset) for given, follows in other.rules + other.definitions]
        self.triggers += [(given << offset, follows << offset) for given, follows in other.triggers]
        return offset

    def closure(self, known: Facts) -> Facts:
        """Everything that follows from `known`."""
        waiting = self.rules + self.definitions
        while True:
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
            # Sweeping back and forth follows a chain of joins in either direction in two passes.
            waiting = left[::-1]

    def implies(self, known: Facts, wanted: Facts) -> bool:
        return self.closure(known) & wanted == wanted

    def __len__(self) -> int:
        return len(self.rules) + len(self.definitions) + len(self.triggers)

    def projected(self, kept: Facts) -> "tuple[Dependencies, Callable[[Facts], Facts]]":
        """An equivalent for the `kept` facts with few others, and the function that renumbers facts for it."""
        always = self.closure(0)
        single = [(fact, follows) for given, follows in self.triggers for fact in each(given)]
        rules = _eliminate([*self.rules, *self.definitions, *single], always, kept)
        used = kept | together(given | follows for given, follows in rules)
        places: dict[Facts, Facts] = {}
        result = Dependencies()
        for attribute in each((used | used >> 1) & self.attributes_since(0)):
            places[attribute] = place = result.attribute()
            places[not_null(attribute)] = not_null(place)

        def renumber(facts: Facts) -> Facts:
            return together(places[fact] for fact in each(facts))

        result.rules = [(renumber(given), renumber(follows)) for given, follows in [(0, always & kept), *rules]]
        return result, renumber


def _eliminate(rules: list[Rule], always: Facts, kept: Facts) -> list[Rule]:
    """Remove each fact that is not kept by resolution, unless that would multiply the rules."""
    follows: dict[Facts, Facts] = {}
    needing: dict[Facts, set[Facts]] = defaultdict(set)
    giving: dict[Facts, set[Facts]] = defaultdict(set)

    def add(given: Facts, result: Facts) -> None:
        if new := result & ~given & ~follows.get(given, 0):
            follows[given] = follows.get(given, 0) | new
            for fact in each(given & ~kept):
                needing[fact].add(given)
            for fact in each(new & ~kept):
                giving[fact].add(given)

    for given, result in rules:
        add(given & ~always, result & ~always)
    hidden = {*needing, *giving}
    while hidden:
        stubborn = set()
        for fact in sorted(hidden, key=lambda fact: len(needing[fact]) * len(giving[fact])):
            users = [given for given in needing[fact] if follows.get(given)]
            makers = _minimal(given for given in giving[fact] if follows.get(given, 0) & fact)
            if len(users) * len(makers) > len(users) + len(makers) + 8:
                stubborn.add(fact)
                continue
            for given in giving[fact] & follows.keys():
                follows[given] &= ~fact
            for user in users:
                result = follows.pop(user)
                for maker in makers:
                    add(user & ~fact | maker, result)
        hidden = stubborn if stubborn != hidden else set()
    return _irredundant(follows)


def _minimal(sets: Iterable[Facts]) -> list[Facts]:
    found: list[Facts] = []
    for candidate in sorted(sets, key=int.bit_count):
        if not any(smaller & candidate == smaller for smaller in found):
            found.append(candidate)
    return found


def _irredundant(follows: dict[Facts, Facts]) -> list[Rule]:
    smaller = Dependencies()
    for given in sorted(filter(follows.get, follows), key=int.bit_count):
        if new := follows[given] & ~smaller.closure(given):
            smaller.add(given, new)
    return smaller.rules
