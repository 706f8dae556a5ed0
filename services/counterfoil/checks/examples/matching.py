"""Compare rows as bags: order aside, but counting duplicates."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from counterfoil.checks.examples.cells import canonical, canonical_like, plain, rounds_to
from counterfoil.checks.examples.outcomes import Difference
from counterfoil.connectors.scratch.protocol import ScratchResult
from counterfoil.sql.findings import Row

MAX_INEXACT_PAIRS = 250_000
Wanted = dict[int, str | None]
"""An expected row: canonical cells, by the position of their column."""


class NoSuchColumn(Exception):
    pass


def against_expected(table: str, expected: Sequence[Row], actual: ScratchResult, *, ordered: bool) -> Difference | None:
    """Only the columns that an expected row names count. Raises `NoSuchColumn`."""
    places = {name: _place(name, actual.columns) for name in dict.fromkeys(name for row in expected for name in row)}
    samples = {p: next((row[p] for row in actual.rows if row[p] is not None), None) for p in places.values()}
    wanted = [{places[n]: canonical_like(cell, samples[places[n]]) for n, cell in row.items()} for row in expected]
    found = [{place: canonical(row[place]) for place in samples} for row in actual.rows]
    missing, unexpected = _in_order(wanted, found) if ordered else _in_any_order(wanted, found)
    if not missing and not unexpected:
        return None
    shown = places or {name: place for place, name in enumerate(actual.columns)}
    extra = [{name: plain(actual.rows[index][place]) for name, place in shown.items()} for index in unexpected]
    return Difference.of(table, [expected[index] for index in missing], extra)


def between(
    table: str, before: ScratchResult, after: ScratchResult, ignored: Collection[str] = ()
) -> Difference | None:
    """Over the columns that both have. Two results of one width that share no name are compared by position."""
    theirs = {name.casefold(): place for place, name in enumerate(after.columns)}
    pairs = [(place, theirs.get(name.casefold(), -1)) for place, name in enumerate(before.columns)]
    if before.columns == after.columns or (len(pairs) == len(after.columns) and all(p < 0 for _, p in pairs)):
        pairs = [(place, place) for place, _ in pairs]
    pairs = [(old, new) for old, new in pairs if new >= 0 and before.columns[old] not in ignored]
    old, new = (_projected(result, [pair[side] for pair in pairs]) for side, result in enumerate((before, after)))
    missing, unexpected = _surplus(old, new), _surplus(new, old)
    return Difference.of(table, missing, unexpected) if missing or unexpected else None


def as_rows(result: ScratchResult) -> list[Row]:
    return [dict(zip(result.columns, map(plain, row), strict=True)) for row in result.rows]


def _projected(result: ScratchResult, places: list[int]) -> ScratchResult:
    return ScratchResult(
        tuple(result.columns[p] for p in places), [tuple(row[p] for p in places) for row in result.rows]
    )


def _surplus(result: ScratchResult, other: ScratchResult) -> list[Row]:
    matches = Counter(tuple(map(canonical, row)) for row in other.rows)
    rows = []
    for row in result.rows:
        matches[key := tuple(map(canonical, row))] -= 1
        if matches[key] < 0:
            rows.append(row)
    return as_rows(ScratchResult(result.columns, rows))


def _place(name: str, columns: Sequence[str]) -> int:
    """A column that has no name of its own goes by its position, from 1."""
    for candidates, wanted in ((list(columns), name), ([column.casefold() for column in columns], name.casefold())):
        if wanted in candidates:
            return candidates.index(wanted)
    if name.isdecimal() and 1 <= int(name) <= len(columns):
        return int(name) - 1
    raise NoSuchColumn(name)


def _in_order(wanted: list[Wanted], found: list[Wanted]) -> tuple[list[int], list[int]]:
    wrong = [index for index, pair in enumerate(zip(wanted, found, strict=False)) if not _fits(*pair)]
    return [*wrong, *range(len(found), len(wanted))], [*wrong, *range(len(wanted), len(found))]


def _in_any_order(wanted: list[Wanted], found: list[Wanted]) -> tuple[list[int], list[int]]:
    missing, left = [], dict.fromkeys(range(len(found)))
    shapes: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for index, row in enumerate(wanted):
        shapes[tuple(sorted(row))].append(index)
    # Rows that say more choose first, so that a vaguer one cannot take their only match.
    for shape in sorted(shapes, key=len, reverse=True):
        pool: dict[tuple[str | None, ...], list[int]] = defaultdict(list)
        for index in left:
            pool[tuple(found[index][place] for place in shape)].append(index)
        for index in shapes[shape]:
            if matches := pool[tuple(wanted[index][place] for place in shape)]:
                del left[matches.pop()]
            else:
                missing.append(index)
    for index in list(missing) if len(missing) * len(left) <= MAX_INEXACT_PAIRS else ():
        if (match := next((other for other in left if _fits(wanted[index], found[other])), None)) is not None:
            missing.remove(index)
            del left[match]
    return sorted(missing), list(left)


def _fits(wanted: Wanted, found: Wanted) -> bool:
    return all(cell == found[place] or rounds_to(cell, found[place]) for place, cell in wanted.items())
