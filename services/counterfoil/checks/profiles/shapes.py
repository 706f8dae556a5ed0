"""The shapes of a text column, and which of them can be shown without giving away a value."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from counterfoil.checks.profiles.model import Example, Shape

MOST_SHAPES = 6
FEWEST_VALUES = 3
"""A shape or a magnitude that describes fewer distinct values than this could stand for one of them."""
_LONGEST_PATTERN = 40
_DATE_OR_TIME = re.compile(r"9{8}|9{4}-99|9{1,4}[-/.]99?[-/.]9{1,4}([ A]99?:99(:99(\.9+)?)?(A|[+-]99(:?99)?)?)?")
_COARSER = (r"[aAx9]*[aAx][aAx9]*", "x"), (r"[x9字]+( [x9字]+)*", "x")


@dataclass(frozen=True)
class ShapeCount:
    pattern: str
    rows: int
    distinct: int
    example: str
    prefix: str


def merged_shapes(counts: Sequence[ShapeCount]) -> list[ShapeCount]:
    """The commonest first. Random identifiers and names have many shapes, so those are made coarser."""
    shapes = _merged(counts)
    for pattern, symbol in _COARSER:
        if len(shapes) > MOST_SHAPES:
            shapes = _merged([replace(each, pattern=re.sub(pattern, symbol, each.pattern)) for each in shapes])
    return shapes


def safe_shapes(shapes: Sequence[ShapeCount], rows: int) -> tuple[Shape, ...]:
    """A shape keeps its punctuation, so that of `A+` or `:-)` would be the value itself."""
    hidden = _merged([replace(each, pattern=re.sub(r"[^aAx9字 _./:@,+-]", "?", each.pattern)) for each in shapes])
    safe = [each for each in hidden if _is_safe(each)]
    return tuple(Shape(each.pattern, each.rows / rows) for each in safe[:MOST_SHAPES])


def examples(shapes: Sequence[ShapeCount]) -> tuple[Example, ...]:
    """Numbers that are counted up share their first digits only for a while, so no prefix ends in a digit."""
    return tuple(
        Example(each.pattern, each.example, each.rows, each.prefix.rstrip("0123456789") if each.distinct > 1 else "")
        for each in shapes[:MOST_SHAPES]
    )


def common_prefix(one: str, other: str) -> str:
    return "".join(letter for letter, _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))


def _is_safe(shape: ShapeCount) -> bool:
    if not shape.pattern or _DATE_OR_TIME.fullmatch(shape.pattern):
        return True
    return shape.distinct >= FEWEST_VALUES and len(shape.pattern) <= _LONGEST_PATTERN


def _merged(counts: Sequence[ShapeCount]) -> list[ShapeCount]:
    found: dict[str, ShapeCount] = {}
    for each in sorted(counts, key=lambda each: -each.rows):
        if earlier := found.get(each.pattern):
            rows, distinct = earlier.rows + each.rows, earlier.distinct + each.distinct
            each = replace(earlier, rows=rows, distinct=distinct, prefix=common_prefix(earlier.prefix, each.prefix))
        found[each.pattern] = each
    return sorted(found.values(), key=lambda each: -each.rows)
