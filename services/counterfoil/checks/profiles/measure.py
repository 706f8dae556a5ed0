"""Measure a table's profile, in a few queries that the caller runs as the profile's reader."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import count
from typing import Any

from counterfoil.checks.profiles import statements
from counterfoil.checks.profiles.columns import Counts, Group, as_text, describe_column
from counterfoil.checks.profiles.fields import Field, declared_field, observed_field
from counterfoil.checks.profiles.history import Day, History, choose_clock, last_change
from counterfoil.checks.profiles.joins import Link
from counterfoil.checks.profiles.keys import Key, candidate_keys, choose_entity
from counterfoil.checks.profiles.model import Join, Partitions, Profile, Sample, Values, Versions
from counterfoil.checks.profiles.statements import Relation
from counterfoil.connectors.results.rows import Rows
from counterfoil.errors import CounterfoilError, Invalid, Unavailable
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.protection import Mask
from counterfoil.sql.tables import Table

Read = Callable[[str, float], Rows]
"""Runs a query for at most so many seconds, and raises `Invalid("query_timeout")` after them."""

MOST_COLUMNS = 400
COLUMNS_IN_A_SCAN = 40
FIRST_ROWS = 500
MOST_DAYS = 1_000
SMALL_TABLE_ROWS, SMALL_TABLE_CELLS = 50, 300


@dataclass(frozen=True)
class Limits:
    rows: int = 100_000
    cells: int = 1_000_000
    """A table with more rows, or more cells, is sampled."""
    query_seconds: float = 15
    seconds: float = 60


def measure(
    table: Table,
    dialect: Dialect,
    read: Read,
    *,
    links: Sequence[Link] = (),
    masks: Mapping[str, Mask] | None = None,
    limits: Limits | None = None,
) -> Profile:
    """`masks` names the columns that `read` hides, in lower case, so that they are not taken for empty ones."""
    limits = limits or Limits()
    return _Measurement(Relation(table, dialect), read, masks or {}, limits, time.monotonic() + limits.seconds).run(
        links
    )


@dataclass
class _Measurement:
    whole: Relation
    read: Read
    masks: Mapping[str, Mask]
    limits: Limits
    deadline: float
    unmeasured: list[str] = field(default_factory=list)

    def run(self, links: Sequence[Link]) -> Profile:
        table, now = self.whole.table, datetime.now(UTC)
        fields, first_rows = self._first_rows()
        clock = choose_clock(fields)
        rows, totals = self._totals(fields)
        relation, sampled_by, groups = self._sampled_groups(fields, clock, rows)
        counts = [Counts(each, *totals[each], groups[each]) for each in fields]
        is_sampled = relation != self.whole
        measured = max(each.filled for each in counts) if is_sampled else rows or 0

        history = self._history(relation, clock, fields) if clock and measured > SMALL_TABLE_ROWS else History()
        described = [describe_column(each, history, self.masks.get(each.field.name.lower())) for each in counts]
        is_small = rows is not None and rows <= SMALL_TABLE_ROWS and rows * len(fields) <= SMALL_TABLE_CELLS
        newest = {each.field: day for each in counts if (day := each.field.day_of(each.greatest))}
        profile = Profile(
            table.qualified_name,
            now,
            rows,
            tuple(column for column, _ in described),
            sample=Sample(measured, sampled_by.name if sampled_by else None) if is_sampled else None,
            history_column=clock.name if clock and history.days else None,
            last_change=last_change(newest, now.date()) if rows is not None else None,
            values=Values({column.name: values for column, values in described}, first_rows if is_small else ()),
        )
        if measured > 1:
            with self._optional("keys"):
                profile = self._with_keys(profile, relation, counts, measured, sampled_by)
        if measured and links:
            with self._optional("joins"):
                profile = replace(profile, joins=self._joins(relation, fields, links))
        return replace(profile, unmeasured=tuple(self.unmeasured))

    def _first_rows(self) -> tuple[list[Field], tuple[tuple[str | None, ...], ...]]:
        columns, dialect = self.whole.table.columns[:MOST_COLUMNS], self.whole.dialect
        if not columns:
            raise Invalid("no_columns", f"{self.whole.table.qualified_name} has no known columns; refresh the source")
        if len(self.whole.table.columns) > MOST_COLUMNS:
            self.unmeasured.append("further columns")
        declared = [declared_field(column, dialect) for column in columns]
        first = self._read(statements.first_rows(self.whole.first(FIRST_ROWS), declared))
        rows = first.values()
        fields = []
        for place, column in enumerate(columns):
            seen = "bytes" if declared[place].kind == "binary" else first.types[place]
            fields.append(observed_field(column, dialect, seen, [row[place] for row in rows]))
        shown = rows[:SMALL_TABLE_ROWS]
        return fields, tuple(tuple(None if cell is None else as_text(cell) for cell in row) for row in shown)

    def _totals(self, fields: Sequence[Field]) -> tuple[int | None, dict[Field, tuple[float, Any, Any, float | None]]]:
        """The rows, and each column's share of NULLs, range and mean size. They are exact unless that is too slow."""
        try:
            [(rows, *cells)] = self._read(statements.totals(self.whole, fields)).values()
            counted = rows
        except Invalid as error:
            if error.code != "query_timeout":
                raise
            first = self.whole.first(self._sample_size(fields))
            [(counted, *cells)] = self._read(statements.totals(first, fields)).values()
            rows = None
        totals = {}
        for place, each in enumerate(fields):
            filled, least, greatest, mean_size = cells[place * 4 : place * 4 + 4]
            totals[each] = (counted - filled) / max(counted, 1), least, greatest, _finite(mean_size)
        return rows, totals

    def _sample_size(self, fields: Sequence[Field]) -> int:
        return min(self.limits.rows, self.limits.cells // len(fields))

    def _sampled_groups(
        self, fields: Sequence[Field], clock: Field | None, rows: int | None
    ) -> tuple[Relation, Field | None, dict[Field, list[Group]]]:
        """A sample by an identifier spans the whole history, and keeps all the versions of a row together."""
        size = self._sample_size(fields)
        if rows is not None and rows <= size:
            return self.whole, None, self._groups(self.whole, fields, clock) if rows else defaultdict(list)
        varied = [each for each in fields if each.variety >= 0.2 and each.is_filled]
        if rows is not None and varied:
            column = min(varied, key=lambda each: (not each.is_identifier, not each.is_identifier and -each.variety))
            spread = self.whole.one_in(_prime_from(math.ceil(rows / size)), column).first(size * 2)
            with self._optional("a sample of the whole table"):
                groups = self._groups(spread, fields, clock)
                if groups[column] and groups[column][0].column_rows * 10 >= size:
                    return spread, column, groups
        first = self.whole.first(size)
        return first, None, self._groups(first, fields, clock)

    def _groups(self, relation: Relation, fields: Sequence[Field], clock: Field | None) -> dict[Field, list[Group]]:
        groups: dict[Field, list[Group]] = defaultdict(list)
        for start in range(0, len(fields), COLUMNS_IN_A_SCAN):
            some = fields[start : start + COLUMNS_IN_A_SCAN]
            for row in self._read(statements.value_groups(relation, some, clock)).values():
                days = (clock.day_of(day) if clock else None for day in row[-2:])
                groups[some[row[0]]].append(Group._make([*row[1:4], *map(int, row[4:8]), *row[8:-2], *days]))
        return groups

    def _history(self, relation: Relation, clock: Field, fields: Sequence[Field]) -> History:
        days = []
        names = [each.name for each in fields]
        with self._optional("history"):
            for value, rows, *cells in self._read(statements.days(relation, clock, fields, MOST_DAYS)).values():
                if day := clock.day_of(value):
                    filled = dict(zip(names, cells[::2], strict=True))
                    days.append(Day(day, rows, filled, dict(zip(names, map(_finite, cells[1::2]), strict=True))))
        return History(days[::-1])

    def _with_keys(
        self, profile: Profile, relation: Relation, counts: Sequence[Counts], rows: int, sampled_by: Field | None
    ) -> Profile:
        """A sample shows all the repeats of a key only if it was taken by a part of that key."""
        by_name = {each.field.name: each for each in counts}
        is_first_rows = profile.sample is not None and sampled_by is None
        entity = sampled_by or choose_entity(counts, rows)
        declared = [
            tuple(by_name[name].field for name in key)
            for key in dict.fromkeys(relation.table.keys)
            if all(name in by_name for name in key)
        ]
        is_unique = entity is not None and by_name[entity.name].distinct == rows
        candidates = [] if is_unique or is_first_rows else candidate_keys(counts, rows, sampled_by, entity)
        repeated_rows, repeats = 0, dict.fromkeys(declared, 0)
        if not is_unique or any(entity not in key for key in declared):
            repeated_rows, repeats = self._repeats(relation, [*declared, *candidates], counts)
        filled = [key for key in declared if not any(by_name[part.name].null_share for part in key)]
        keys = [
            *([(entity,)] if entity and is_unique else []),
            *(key for key in filled + candidates if not repeats[key]),
        ]
        key = () if is_first_rows else next((key for key in keys if not sampled_by or sampled_by in key), ())
        profile = replace(
            profile,
            repeated_rows=None if "further columns" in self.unmeasured else repeated_rows,
            key=_names(key),
            broken_keys=tuple(_names(key) for key in declared if repeats[key]),
        )
        if entity is None or is_first_rows:
            return profile
        if not is_unique:
            profile = replace(profile, versions=self._versions(relation, entity, counts))
        partitions = [each for each in counts if each.field.is_partition and each.distinct > 1]
        days = [each for each in counts if each.field in key and each.field.time_format and each.distinct * 3 <= rows]
        if partition := next(iter(partitions or days), None):
            found = self._partitions(relation, entity, partition, is_unique=is_unique)
            profile = replace(profile, partitions=found if partitions or found.kind == "snapshots" else None)
        return profile

    def _repeats(self, relation: Relation, keys: Sequence[Key], counts: Sequence[Counts]) -> tuple[int, dict[Key, int]]:
        [(whole, *others)] = self._read(statements.repeats(relation, keys, [each.field for each in counts])).values()
        return whole, dict(zip(keys, others, strict=True))

    def _versions(self, relation: Relation, entity: Field, counts: Sequence[Counts]) -> Versions:
        others = [each.field for each in counts if each.field != entity]
        [(values, repeated, most, *differs)] = self._read(statements.versions(relation, entity, others)).values()
        differing = [each for each, does in zip(others, differs, strict=True) if does]
        return Versions(entity.name, int(repeated or 0) / max(values, 1), most or 0, _names(differing))

    def _partitions(self, relation: Relation, entity: Field, partition: Counts, *, is_unique: bool) -> Partitions:
        share = 0.0
        if not is_unique:
            [(keys, carried)] = self._read(statements.carried_keys(relation, entity, partition.field)).values()
            share = carried / max(keys, 1)
        name, number = partition.field.name, partition.distinct
        return Partitions(name, number, "snapshots" if share >= 0.9 else "increments" if share <= 0.5 else None, share)

    def _joins(self, relation: Relation, fields: Sequence[Field], links: Sequence[Link]) -> tuple[Join, ...]:
        own = {each.name: each for each in fields if each.name.lower() not in self.masks}
        sides, measured = [], []
        for link in links:
            theirs = {column.name: declared_field(column, relation.dialect) for column in link.table.columns}
            if own.keys() >= set(link.columns) and theirs.keys() >= set(link.references):
                measured.append(link)
                sides.append(([own[name] for name in link.columns], link.table, [theirs[n] for n in link.references]))
        joins = []
        for place, keyed, found, most, partners in sorted(
            self._read(statements.matches(relation, sides)).values() if sides else ()
        ):
            if keyed and partners:
                link, share = measured[place], int(found) / int(keyed)
                joins.append(Join(link.columns, link.table.qualified_name, link.references, share, int(most)))
        return tuple(joins)

    def _read(self, sql: str) -> Rows:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise Invalid("query_timeout", f"the profile took more than {self.limits.seconds:g} s")
        return self.read(sql, min(left, self.limits.query_seconds))

    @contextmanager
    def _optional(self, part: str) -> Iterator[None]:
        """The profile is still of use without this part. A warehouse that is down ends the whole measurement."""
        try:
            yield
        except Unavailable:
            raise
        except CounterfoilError:
            self.unmeasured.append(part)


def _names(fields: Sequence[Field]) -> tuple[str, ...]:
    return tuple(each.name for each in fields)


def _finite(number: Any) -> float | None:
    return float(number) if number is not None and math.isfinite(number) else None


def _prime_from(least: int) -> int:
    """Two and five divide the round numbers that identifiers often are, so they are passed over."""
    return next(n for n in count(max(least, 3)) if n != 5 and all(n % factor for factor in range(2, math.isqrt(n) + 1)))
