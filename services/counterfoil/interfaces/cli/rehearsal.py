"""A rehearsal as lines of text. It loads no SQL library. The lines may hold stored values, so print them harmlessly."""

from collections.abc import Iterator, Sequence

from counterfoil.checks.data.model import QueryResult, Rehearsal, RowChange, TargetChange
from counterfoil.sql.findings import Finding, Value
from counterfoil.wording import counted

SHOWN_ROWS = 5
_VERDICTS = {"same": "the same rows", "late_rows": "a few late rows", "different": "other rows"}


def rehearsal_lines(rehearsal: Rehearsal) -> Iterator[str]:
    """The comparison with another revision comes first, since that is what a reviewer has to judge."""
    if rehearsal.against is not None:
        yield f"compared with the other revision on {rehearsal.bizdate}"
        yield from (f"  {line}" for change in rehearsal.against for line in _target(change))
    yield f"rehearsed for {rehearsal.bizdate}"
    yield from (f"  {line}" for change in rehearsal.targets for line in _target(change))
    if rehearsal.result:
        yield from (f"  {line}" for line in _result(rehearsal.result))
    for step in rehearsal.steps:
        yield f"  line {step.line}: {_count(step.rows_in)} -> {_count(step.rows_out)} rows, {step.kind} {step.sql}"
    for replay in rehearsal.replays:
        detail = "" if replay.verdict == "same" else f" ({_counts(replay.target)})"
        yield f"  replay of {replay.bizdate} in {replay.target.table}: {_VERDICTS[replay.verdict]}{detail}"


def change_lines(rehearsal: Rehearsal) -> Iterator[str]:
    """One line for each target. Where there is live SQL, it is the difference from what that would leave."""
    compared = {change.table: change for change in rehearsal.against or ()}
    yield f"rehearsed for {rehearsal.bizdate}"
    for own in rehearsal.targets:
        beside = ", compared with the live SQL" if own.table in compared else ""
        yield f"  {own.table}: {_counts(compared.get(own.table, own))}{beside}"


def value_lines(finding: Finding) -> Iterator[str]:
    """The stored values that a finding carries, if its reader may see them."""
    if finding.values and finding.values.near:
        yield f"stored values: {', '.join(map(repr, finding.values.near))}"
    if finding.values and finding.values.engine_message:
        yield f"the engine says: {finding.values.engine_message}"


def _target(change: TargetChange) -> Iterator[str]:
    scope = "rows" if change.whole else "rows in the slice"
    yield f"{change.table}: {_counts(change)}; {change.rows_before:,} -> {change.rows_after:,} {scope}"
    for column in change.columns:
        moves = []
        if column.sum_before != column.sum_after and column.name not in change.key:
            moves.append(f"sum {_value(column.sum_before or 0)} -> {_value(column.sum_after or 0)}")
        if column.nulls_before != column.nulls_after:
            moves.append(f"NULLs {column.nulls_before:,} -> {column.nulls_after:,}")
        if moves:
            yield f"  {column.name}: {', '.join(moves)}"
    yield from (f"  {_row(row, change.key)}" for row in change.sample[:SHOWN_ROWS])


def _row(change: RowChange, key: Sequence[str]) -> str:
    before, after = change.before, change.after
    if before is None or after is None:
        cells = (f"{name}={_value(value)}" for name, value in (before or after or {}).items())
        return f"{'+' if before is None else '-'} {', '.join(cells)}"
    moved = (f"{name} {_value(before[name])} -> {_value(after[name])}" for name in after if before[name] != after[name])
    return f"~ {', '.join(f'{name}={_value(after[name])}' for name in key)}: {', '.join(moved)}"


def _result(result: QueryResult) -> Iterator[str]:
    yield f"{counted(result.rows, 'row')} of {', '.join(column.name for column in result.columns)}"
    yield from (f"  {', '.join(map(_value, row))}" for row in result.sample[:SHOWN_ROWS])


def _counts(change: TargetChange) -> str:
    return f"{change.added:,} added, {change.removed:,} removed, {change.changed:,} changed"


def _count(rows: int | None) -> str:
    return "many" if rows is None else f"{rows:,}"


def _value(value: Value) -> str:
    return "NULL" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value)
