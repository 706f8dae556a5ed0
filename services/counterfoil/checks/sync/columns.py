"""A sync's part of `structure`: each column of the target is filled, with values that it can hold."""

from collections.abc import Iterator

from counterfoil.checks.sync.pairing import Pairing
from counterfoil.checks.verdicts import Outcome
from counterfoil.sql.findings import Finding
from counterfoil.sql.logic.keys.dependencies import not_null
from counterfoil.sql.sync.losses import clash, loss
from counterfoil.sql.tables import Column


def columns_outcome(pairing: Pairing) -> Outcome:
    written = [column for column in pairing.table.columns if column.name in pairing.places]
    findings = [*_coverage(pairing), *_key(pairing), *_window_column(pairing)]
    findings += (finding for column in written for rule in (_type, _nulls, _zone) for finding in rule(pairing, column))
    return Outcome(findings, proved=f"the columns of {pairing.sync.into} are covered, and no declared type is narrowed")


def _coverage(pairing: Pairing) -> Iterator[Finding]:
    into, missing = pairing.sync.into, []
    for column in pairing.table.columns:
        if column.name in pairing.places and column.generated:
            message = f'{into} computes "{column.name}" itself; leave it out of the query'
            yield pairing.finding("generated_column", "error", "structure", message, column)
        elif not (column.name in pairing.places or column.default is not None or column.identity or column.generated):
            missing.append(column)
    if required := [column.name for column in missing if _is_required(pairing, column)]:
        message = f"no output fills {', '.join(required)}, which {into} requires: NOT NULL, no default"
        yield pairing.finding("unwritten_columns", "error", "structure", message, "into")
    elif missing:
        names = ", ".join(column.name for column in missing)
        message = f"no output fills {names} of {into}; select each, as NULL if that is meant"
        yield pairing.finding("unwritten_columns", "risk", "structure", message, "into")


def _key(pairing: Pairing) -> Iterator[Finding]:
    keys = pairing.table.keys
    if pairing.key and sorted(pairing.key) not in map(sorted, keys):
        declared = " or ".join(f"[{', '.join(key)}]" for key in keys)
        advice = f"use {declared}" if keys else "declare one there, or use replace"
        message = f"[{', '.join(pairing.key)}] is no primary or unique key of {pairing.sync.into}; {advice}"
        yield pairing.finding("not_a_key", "error", "structure", message, "key")


def _window_column(pairing: Pairing) -> Iterator[Finding]:
    if window := pairing.sync.window:
        column = pairing.column(window.column)
        if pairing.target(column).kind not in ("date", "timestamp", "text", "number"):
            message = f'"{column.name}" is {column.type}, which holds no day; choose a date or a timestamp'
            yield pairing.finding("invalid_window", "error", "structure", message, "window")


def _type(pairing: Pairing, column: Column) -> Iterator[Finding]:
    exact, target = pairing.source(column), pairing.target(column)
    source = exact or pairing.rough_source(column)
    pair = f'{source.spelled} goes into "{column.name}" {column.type}'.rstrip()
    # Whether two nested types are the same can only be told of a declared one.
    if (exact or target.kind != "nested") and (cause := clash(source, target)):
        yield pairing.finding("incompatible_type", "error", "structure", f"{pair}: {cause}", column)
    elif exact and (lost := loss(source, target)):
        message = f"{pair}, so {lost} would fail a run; widen the column, or convert the value in the query"
        yield pairing.finding("lossy_type", "risk", "structure", message, column)
    elif source.spelled != "null" and loss(source, target):
        message = f'what fills "{column.name}" has no declared type; a run fails at a value that does not fit'
        yield pairing.finding("untyped_output", "note", "structure", message, column)


def _nulls(pairing: Pairing, column: Column) -> Iterator[Finding]:
    if not (_is_required(pairing, column) or column.name in pairing.key):
        return
    place, shape = pairing.places[column.name], pairing.shape
    value = shape.values[place]
    if pairing.query.outputs[place].type.kind == "null":
        message = f'"{column.name}" cannot be NULL, and its output always is; give it a value'
        yield pairing.finding("null_into_required", "error", "structure", message, column)
    elif value.cell and not shape.dependencies.implies(0, not_null(value.attribute)):
        origin = f"{value.cell.table.name}.{value.cell.column.name}"
        message = f'"{column.name}" cannot be NULL, and {origin} may be here; filter those rows out, or use COALESCE'
        yield pairing.finding("null_into_required", "risk", "structure", message, column)


def _zone(pairing: Pairing, column: Column) -> Iterator[Finding]:
    source, target = pairing.source(column), pairing.target(column)
    if source and not pairing.sync.timezone and source.zoned != target.zoned:
        plain = target if source.zoned else source
        if plain.kind in ("date", "timestamp"):
            cause = f'{source.spelled} goes into "{column.name}" {column.type}, and only one of them has a time zone'
            message = f"{cause}; say with `timezone` which zone the other is in, or it is taken as the job's"
            yield pairing.finding("assumed_time_zone", "risk", "structure", message, column)


def _is_required(pairing: Pairing, column: Column) -> bool:
    return not column.nullable or column.name in pairing.table.primary_key
