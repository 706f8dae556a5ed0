"""What a target's definition and its present rows say of it: its key, the column that dates a row, and its periods."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import combinations, islice
from typing import Any

from sqlglot import exp

from counterfoil.checks.data.days import DAY, DayColumn, day_filters, latest_day
from counterfoil.checks.data.workspace import Workspace
from counterfoil.sql.binding.model import SetColumn
from counterfoil.sql.binding.types import declared_type
from counterfoil.sql.logic.conventions import holds_days, is_stamp
from counterfoil.sql.logic.lineage import trace_columns, written_sources
from counterfoil.sql.probes import DayFormat
from counterfoil.sql.rehearsal.load import Load, Target
from counterfoil.sql.tables import Column, Table

FEWEST_ROWS_FOR_A_KEY = 20
_IDENTIFIER = re.compile(r"(^|_)(id|key|code|no|nr|num|number|sk|sku|seq|uuid)$|^id_", re.IGNORECASE)
_LAYER_SUFFIX = re.compile(r"_(d[fi]|dim|fact|full|incr?|snap(shot)?s?|raw|stg)$")
_CURRENT = re.compile(r"(^|_)(current|curr|latest|active)(_|$)", re.IGNORECASE)
_PERIOD_START = re.compile(r"(^|_)(from|start|begin|effective|eff|since)(_|$)", re.IGNORECASE)
_PERIOD_END = re.compile(r"(^|_)(to|end|until|thru|through|expiry|expire[sd]?|expiration|exp)(_|$)", re.IGNORECASE)
_VERSION_START = re.compile(r"(^|_)(valid|effective|eff)(_|$)", re.IGNORECASE)
_VARIES = re.compile(r"now|current_(time|date)|localtime|sysdate|_timestamp\(|rand|uuid|nextval|today", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Periods:
    entity: tuple[str, ...]
    start: str
    end: str
    current: str | None
    """A flag for the period that is still open."""

    @property
    def columns(self) -> set[str]:
        return {self.start, self.end, *filter(None, [self.current])}


@dataclass(frozen=True, slots=True)
class TargetFacts:
    target: Target
    compared: tuple[Column, ...]
    """The columns that two runs should agree on, which leaves out serial numbers and times of loading."""
    key: tuple[str, ...]
    """Empty if none is declared or observed."""
    is_key_observed: bool
    presumed_key: tuple[str, ...]
    """For a target that is still empty and declares no key: what its names suggest."""
    day: DayColumn | None
    """The column that says which day a row belongs to. None also while the target is empty."""
    periods: Periods | None
    is_empty: bool
    is_small: bool
    triggers: list[str]
    """Those that may change what is written. A copy does not have them."""

    @property
    def can_be_replayed(self) -> bool:
        return not (self.is_empty or self.triggers)

    @property
    def replaces_days(self) -> bool:
        """Whether a run clears whole days, or the whole table, before it writes."""
        clears = any(write.kind == "delete" or write.overwrite for write in self.target.writes)
        return self.target.is_rebuilt or (clears and self.day is not None and self.day.is_loaded_by_day)

    def without_added(self) -> "TargetFacts":
        """The same, but two runs need not agree on the columns that a pending change adds."""
        compared = tuple(column for column in self.compared if column.name not in self.target.added)
        return replace(self, compared=compared, key=self.key if set(self.key).isdisjoint(self.target.added) else ())

    def holds(self, day: date) -> bool:
        """Whether that is the last day that it was loaded for."""
        return self.day is not None and self.day.follows_bizdate and self.day.latest == day


def study(workspace: Workspace, load: Load, target: Target, today: date) -> TargetFacts:
    """It reads a bounded sample, so a large target costs no more than a small one."""
    compared = tuple(column for column in target.table.columns if not _varies(load, target, column))
    labels = [column for column in compared if _can_identify(load, column)]
    declared = next((key for key in target.table.keys if set(key) <= {column.name for column in compared}), ())
    wanted = [column for column in labels if not declared or holds_days(column, load.dialect)]
    limit = workspace.options.small_table
    sample: Sequence[Sequence[Any]] = []
    if target.real:
        listed = ", ".join(load.name(column.name) for column in wanted) or "1"
        sample = workspace.session.fetch(f"SELECT {listed} FROM {target.real} AS t LIMIT {limit + 1}")
    values = {column.name: [row[place] for row in sample] for place, column in enumerate(wanted)}

    day = None
    for rank, name in _day_columns(load, target, compared):
        if target.real and (stored := DayFormat.of(next(filter(None, values.get(name, ())), None))):
            latest = latest_day(workspace, load, target.real, name, stored, before=today + DAY)
            day = DayColumn(
                name, stored, latest, follows_bizdate=rank < 3, is_loaded_by_day=rank < (3 if target.is_rebuilt else 2)
            )
            break
    key = declared or _observed_key(load, target, values, day, is_whole=len(sample) <= limit)
    periods = _periods(load, compared, key)
    if periods and key and not declared and periods.start not in key and len(key) > 1:
        key = (*periods.entity, periods.start)  # A thing may come back to an earlier state.
    triggers = workspace.session.rewriting_triggers(target.table) if target.real and target.is_made else []
    presumed = () if sample or key or periods else _presumed_key(load, target, compared)
    return TargetFacts(
        target, compared, key, not declared, presumed, day, periods, not sample, len(sample) <= limit, triggers
    )


def is_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.search(name))


def is_own_identifier(table: Table, column: Column) -> bool:
    """Whether its name says that it identifies the rows: `trip_id` does in `ods_trip_di`, not in `trip_tags`."""
    subject = re.fullmatch(r"(.*?)_?(id|key|code|no)", column.name.lower())
    noun = _LAYER_SUFFIX.sub("", table.name.lower())
    return subject is not None and bool(re.search(rf"{re.escape(subject[1].removesuffix('y'))}(y|ies|e?s)?$", noun))


def version_periods(load: Load, table: Table) -> Periods | None:
    """The periods of a history, which always has a version of each thing. Those of promotions, say, leave gaps."""
    periods = _periods(load, table.columns, next(iter(table.keys), ()))
    return periods if periods and (periods.current or _VERSION_START.search(periods.start)) else None


def assignments_to(target: Target, name: str) -> Iterator[SetColumn]:
    return (each for write in target.writes for each in write.assignments if each.column.name == name)


def _varies(load: Load, target: Target, column: Column) -> bool:
    values = [each.value.origin.expression for each in assignments_to(target, column.name)]
    if not values:
        return column.identity or bool(_VARIES.search(column.default or ""))
    calls = (call for value in values if value for call in value.find_all(exp.Func) if not call.find(exp.Column))
    is_clock = any(_VARIES.search(call.sql(load.dialect)) for call in calls)
    return is_clock and (is_stamp(column) or not any(value and value.find(exp.Column) for value in values))


def _can_identify(load: Load, column: Column) -> bool:
    """A measure may happen to be unique, but it is never a key."""
    kind = declared_type(column.type, load.dialect).kind
    is_label = kind in ("text", "uuid", "boolean") or holds_days(column, load.dialect)
    return is_label or (kind in ("integer", "decimal", "unknown") and bool(_IDENTIFIER.search(column.name)))


def _day_columns(load: Load, target: Target, compared: Sequence[Column]) -> list[tuple[int, str]]:
    """Best first: one by which the script picks the target's rows, one that it sets from the day, then the rest."""
    filtered = list(day_filters(load))
    lineage = trace_columns(load.bound)
    windows = {source for each in filtered for source in lineage.of(each.reference)}

    def rank(column: Column) -> int:
        if any(each.table == target.name and each.column == column.name and each.has_start for each in filtered):
            return 0
        for write in target.writes:
            for each in write.assignments if write.kind != "update" else ():
                value = each.value.origin.expression
                if each.column.name != column.name:
                    continue
                if value and not value.find(exp.Column) and load.depends_on_day(value):
                    return 1
                if written_sources(lineage, each.value, write.source) & windows:
                    return 2
        return 3

    dated = [column for column in compared if holds_days(column, load.dialect)]
    return [(rank(column), column.name) for column in sorted(dated, key=rank) if not _PERIOD_END.search(column.name)]


def _observed_key(
    load: Load, target: Target, values: dict[str, list[Any]], day: DayColumn | None, *, is_whole: bool
) -> tuple[str, ...]:
    """The smallest set of columns that the sampled rows never repeat, with identifiers tried first."""
    rows = len(next(iter(values.values()), ()))
    if rows < FEWEST_ROWS_FOR_A_KEY:
        return ()
    # What is unique within a day or two need not be across days. Nor does a sample show that it is.
    is_set_per_day = day is not None and any(
        (value := each.value.origin.expression) and load.depends_on_day(value)
        for each in assignments_to(target, day.name)
    )
    is_replaced_by_day = day is not None and any(
        each.table == target.name and each.column == day.name for each in day_filters(load)
    )
    fixed = (day.name,) if day and (is_set_per_day or is_replaced_by_day) else ()
    is_snapshot_risk = day is not None and (not is_whole or len(set(values[day.name])) < 3)
    if day and not fixed and is_snapshot_risk and all(write.kind == "insert" for write in target.writes):
        fixed = (day.name,)
    names = sorted((name for name in values if name not in fixed), key=lambda name: not _IDENTIFIER.search(name))
    sizes = range(0 if fixed else 1, 5)
    for chosen in islice((each for size in sizes for each in combinations(names, size)), 200):
        key = (*chosen, *fixed)
        if len(set(zip(*(values[name] for name in key), strict=True))) == rows:
            return key
    return ()


def _presumed_key(load: Load, target: Target, compared: Sequence[Column]) -> tuple[str, ...]:
    own = [column.name for column in compared if is_own_identifier(target.table, column)]
    days = [name for rank, name in _day_columns(load, target, compared) if rank < 2]
    return (own[0], *days[:1]) if own else ()


def _periods(load: Load, compared: Sequence[Column], key: tuple[str, ...]) -> Periods | None:
    dated = [column.name for column in compared if holds_days(column, load.dialect)]
    ends = [name for name in dated if _PERIOD_END.search(name)]
    starts = [name for name in dated if _PERIOD_START.search(name) and name not in ends]
    if len(starts) != 1 or len(ends) != 1:
        return None
    entity = tuple(name for name in key if name not in (*starts, *ends)) if {*starts, *ends} & set(key) else ()
    if not entity:
        identifiers = [column.name for column in compared if _IDENTIFIER.search(column.name)]
        entity = tuple([name for name in identifiers if (name,) != key][:1])
    current = next((column.name for column in compared if _CURRENT.search(column.name)), None)
    return Periods(entity, starts[0], ends[0], current) if entity else None
