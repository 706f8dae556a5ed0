"""Which columns may identify a row, and which one identifies the thing that several rows describe."""

import math
from collections.abc import Sequence
from itertools import combinations

from counterfoil.checks.profiles.columns import Counts
from counterfoil.checks.profiles.fields import Field

MOST_CANDIDATES = 12
MOST_PARTS = 8

Key = tuple[Field, ...]


def choose_entity(columns: Sequence[Counts], rows: int) -> Field | None:
    """A table's own identifier is nearly unique or, among snapshots and histories, comes before the others."""
    usable = [each for each in columns if not each.null_share and each.distinct > 1]
    named = [each for each in usable if each.field.is_identifier]
    unique = [each for each in named if each.distinct == rows]
    if named and not unique and named[0].distinct * 2 < rows:
        unique = [each for each in named if each.distinct * 10 >= rows * 9]
    first = [each for each in usable[:1] if each.field.kind in ("integer", "text") and not each.field.time_format]
    choices = [*unique, *(each for each in first if each.distinct == rows), *named, *first]
    return choices[0].field if choices else None


def candidate_keys(columns: Sequence[Counts], rows: int, required: Field | None, entity: Field | None) -> list[Key]:
    """Pairs and triples that have enough values to be unique, the likeliest first. Each has `required`, if given."""
    distinct = {each.field: each.distinct for each in columns if not each.null_share and each.distinct > 1}
    parts = [field for field in distinct if field.kind in ("integer", "text", "time", "binary")]
    parts.sort(key=lambda field: (field != entity, not field.is_partition, _rank(field)))
    keys = [
        key
        for size in (2, 3)
        for key in combinations(parts[:MOST_PARTS], size)
        if math.prod(distinct[field] for field in key) >= rows and (required is None or required in key)
    ]
    return keys[:MOST_CANDIDATES]


def _rank(field: Field) -> int:
    """Amounts are unique only by chance, so they come last."""
    return 0 if field.time_format else 1 if field.is_identifier else 2 if field.kind == "text" else 3
