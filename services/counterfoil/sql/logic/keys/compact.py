"""Forget the detail inside a CTE once it piles up, so that a chain of CTEs costs linear time."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from counterfoil.sql.logic.keys.dependencies import Dependencies, Facts, Rule, each, not_null, together
from counterfoil.sql.logic.keys.shape import Origin, RelationShape, Renumber, ShapeValue, Term, fresh_shape, measured_at

MAX_RULES = 200
MAX_PARTS = 6
STEPS_A_RULE = 12


def compacted(shape: RelationShape, name: str) -> RelationShape:
    if len(shape.dependencies) < MAX_RULES + 6 * len(shape.values):
        return shape
    values = _simplified(shape)
    parts, dropped = shape.parts[:MAX_PARTS], shape.parts[MAX_PARTS:]
    kept = shape.row | not_null(shape.row) | together(value.facts for value in values)
    kept |= together(part.row | part.columns | part.when for part in parts)
    kept |= together(attribute | not_null(attribute) for _, attribute in shape.parameters)
    rules = _projected(shape.dependencies, kept)
    if rules is None or len(rules) > MAX_RULES + 6 * len(values):
        return _outline(replace(shape, values=values), name)
    dependencies, move = _renumbered(rules, kept, shape.dependencies.attributes_since(0))
    return RelationShape(
        dependencies,
        move(shape.row),
        [value.renumbered(move) for value in values],
        [part._replace(inside=part.inside & kept).renumbered(move) for part in parts],
        [(node, move(attribute)) for node, attribute in shape.parameters],
        shape.opaque or any(part.columns or part.shape.opaque for part in dropped),
    )


def _simplified(shape: RelationShape) -> list[ShapeValue]:
    """An amount that never repeats here was in effect measured at this row."""
    closure, row = shape.dependencies.closure, shape.row
    terms = {term for value in shape.values for term in value.terms}
    once = {term for term in terms if any(closure(origin.identity | term.when) & row for origin in term.origins)}
    simplified = []
    for value in shape.values:
        repeated = tuple(term for term in value.terms if term not in once)
        name = next((term.origins[0].name for term in value.terms if term in once), None)
        simplified.append(value._replace(terms=repeated + measured_at(row, name) if name else repeated))
    return simplified


def _outline(shape: RelationShape, name: str) -> RelationShape:
    """Past the limits only one key is kept. The result is opaque, so what that cannot decide is left unchecked."""
    outline = fresh_shape(len(shape.values), name, opaque=True)
    dependencies = outline.dependencies
    parameters = [(node, dependencies.attribute()) for node, _ in shape.parameters]
    if (key := shape.key()) is not None:
        attributes = together(outline.values[position].attribute for position in key)
        dependencies.add(attributes | together(attribute for _, attribute in parameters), outline.row)
    lost = (Term((Origin(dependencies.attribute(), name),)),)
    values = [
        fresh if all(term.origins[0].identity & shape.row for term in value.terms) else fresh._replace(terms=lost)
        for value, fresh in zip(shape.values, outline.values, strict=True)
    ]
    return replace(outline, values=values, parameters=parameters)


def _renumbered(rules: list[Rule], kept: Facts, attributes: Facts) -> tuple[Dependencies, Renumber]:
    used = kept | together(given | follows for given, follows in rules)
    places: dict[Facts, Facts] = {}
    dependencies = Dependencies()
    for attribute in each((used | used >> 1) & attributes):
        places[attribute] = place = dependencies.attribute()
        places[not_null(attribute)] = not_null(place)

    def move(facts: Facts) -> Facts:
        return together(places[fact] for fact in each(facts))

    dependencies.rules = [(move(given), move(follows)) for given, follows in rules]
    return dependencies, move


def _projected(dependencies: Dependencies, kept: Facts) -> list[Rule] | None:
    """Rules that say the same of the kept facts, found by resolving away the others. None when that multiplies them."""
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

    always = dependencies.closure(0)
    single = [(fact, result) for given, result in dependencies.triggers for fact in each(given)]
    for given, result in (*dependencies.rules, *dependencies.definitions, *single):
        add(given & ~always, result & ~always)
    steps = STEPS_A_RULE * len(dependencies)
    for fact in sorted({*needing, *giving}, key=lambda fact: len(needing[fact]) * len(giving[fact])):
        users = [given for given in needing[fact] if follows.get(given)]
        makers = _minimal(given for given in giving[fact] if follows.get(given, 0) & fact)
        if (steps := steps - len(users) * len(makers)) < 0:
            return None
        for given in giving[fact] & follows.keys():
            follows[given] &= ~fact
        for user in users:
            result = follows.pop(user)
            for maker in makers:
                add(user & ~fact | maker, result)
    return [(0, always & kept), *_irredundant(follows)]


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
