"""Sets of rows on which a repeat may show, the likeliest first. Only running the SQL tells whether it does."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Relation
from counterfoil.sql.logic.keys.history import CURRENT, END, START, entity_columns, is_history
from counterfoil.sql.logic.probes import origin_relation
from counterfoil.sql.logic.repeats import AVERAGES, Repeat
from counterfoil.sql.rows.generate import Rows, generate_rows, goals, puzzle_for, trace, tracer_for
from counterfoil.sql.rows.puzzle import TooIntricate
from counterfoil.sql.rows.reading import compare
from counterfoil.sql.rows.terms import OPAQUE, parts
from counterfoil.sql.rows.tracing import Path, RowTracer


def scenes(bound: Bound, repeat: Repeat) -> Iterator[Rows]:
    origin = origin_relation(repeat)
    # An average of one row is right however often that row is counted, so it needs a second row to go wrong.
    if isinstance(repeat.node, AVERAGES):
        yield from _believable(bound, _sharing_only(bound, repeat, origin, branch=0, with_another=True))
    yield from _believable(bound, generate_rows(bound, twice=repeat.culprit.relation, once=origin))
    for branch in 0, 1:
        yield from _believable(bound, _sharing_only(bound, repeat, origin, branch, with_another=False))


def _sharing_only(
    bound: Bound, repeat: Repeat, origin: Relation | None, branch: int, with_another: bool
) -> Rows | None:
    """Two joined rows that differ wherever they may, so that no DISTINCT or GROUP BY inside merges them."""
    with suppress(TooIntricate, RecursionError):
        for goal in reversed(list(goals(bound))):
            puzzle = puzzle_for(bound)
            trace(first := tracer_for(puzzle, bound, goal), goal)
            shared = {path: slot for path, slot in first.slots.items() if _is_shared(path, origin, repeat)}
            if not shared or branch >= first.branches:
                continue
            others = [tracer_for(puzzle, bound, goal, branch=branch) for _ in range(1 + with_another)]
            others[0].shared = shared.get
            for other in others:
                trace(other, goal)
                _in_one_group(repeat, first, other)
            _tell_apart(first, others[0])
            puzzle.solve()
            return puzzle.rows()
    return None


def _is_shared(path: Path, origin: Relation | None, repeat: Repeat) -> bool:
    """When the repeated row lies inside a subtotal, it is among those that the culprit is joined to."""
    return origin in path if origin else repeat.culprit.relation not in path


def _in_one_group(repeat: Repeat, first: RowTracer, other: RowTracer) -> None:
    inner = {part.relation for part in repeat.block.parts}
    for path, keys in first.groups.items():
        pairs = zip(keys, other.groups.get(path, ()), strict=False) if inner.isdisjoint(path) else ()
        first.puzzle.conditions += [compare(exp.EQ, a, b) for a, b in pairs if OPAQUE not in (a, b)]


def _tell_apart(first: RowTracer, second: RowTracer) -> None:
    conditions = first.puzzle.conditions
    constrained = {id(part) for condition in conditions for part in parts(condition)}
    for path, slot in first.slots.items():
        twin = second.slots.get(path, slot)
        for name, cell in slot.cells.items():
            is_free = id(cell) not in constrained and len(cell.variable.cells) == 1
            if twin is not slot and name in twin.cells and is_free:
                conditions.append(compare(exp.NEQ, cell, twin.cells[name]))


def _believable(bound: Bound, rows: Rows | None) -> Iterator[Rows]:
    """Versions that overlap are blamed on the data, so first come the rows with each period closed by the next."""
    if not rows:
        return
    tidy = {name: [dict(row) for row in own] for name, own in rows.items()}
    for name, versions in tidy.items():
        table = bound.catalog.find(name.split("."))
        if not (table and is_history(table)):
            continue
        names, entity = [column.name for column in table.columns], entity_columns(table)
        start = next(filter(START.search, names))
        for older, newer in pairwise(sorted(versions, key=lambda row: str(row.get(start)))):
            if older.get(start) != newer.get(start) and all(older.get(key) == newer.get(key) for key in entity):
                older |= dict.fromkeys(filter(END.search, names), newer.get(start))
                older |= {flag: False for flag in filter(CURRENT.search, names) if older.get(flag) is True}
    yield tidy
    if tidy != rows:
        yield rows
