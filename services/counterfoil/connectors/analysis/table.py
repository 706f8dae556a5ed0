"""The rows under analysis, as the DuckDB table `data`, and SQL for their columns."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import duckdb

from counterfoil.connectors.results.duck import workspace
from counterfoil.connectors.results.rows import ColumnType, Rows
from counterfoil.errors import Invalid
from counterfoil.sql.literals import quoted

NUMBERS, TIMES = ("integer", "decimal", "float"), ("date", "timestamp", "timestamptz")
_ISO_DATE = r"\d{4}-\d\d(-\d\d([ T].*)?)?"
_OFFSET = r"(:\d\d(?:\.\d+)?) ?(?:Z|[-+]\d\d[\d:]*)$"


@contextmanager
def opened(rows: Rows) -> Iterator["AnalysisTable"]:
    if not rows.rows:
        raise Invalid("empty_result", "the result has no rows; check its query's filters")
    try:
        with workspace({"data": _with_clock_times(rows)}) as database:
            yield AnalysisTable(database, rows)
    except ArithmeticError:
        raise Invalid("not_computable", "its numbers are too large or too far apart; rescale or filter them") from None
    except duckdb.Error as error:
        # DuckDB's own message can quote a value.
        raise Invalid("not_computable", f"DuckDB cannot compute this ({type(error).__name__}); check types") from None


def _with_clock_times(rows: Rows) -> Rows:
    """After the rows' own columns, each zoned time again without its offset, so that it stays on its own day."""
    zoned = [index for index, kind in enumerate(rows.types) if kind == "timestamptz"]
    if not zoned:
        return rows
    clock: ColumnType = "timestamp"
    return replace(
        rows,
        columns=(*rows.columns, *(f"clock time {index}" for index in zoned)),
        types=(*rows.types, *(clock for _ in zoned)),
        rows=tuple(
            (*row, *(row[index] and re.sub(_OFFSET, r"\1", row[index]) for index in zoned)) for row in rows.rows
        ),
    )


class AnalysisTable:
    def __init__(self, database: duckdb.DuckDBPyConnection, rows: Rows) -> None:
        self._database = database
        self.size = len(rows.rows)
        names = [row[0] for row in self.fetch("DESCRIBE data")]
        own, added = names[: len(rows.types)], names[len(rows.types) :]
        self.types: dict[str, str] = dict(zip(own, rows.types, strict=True))
        self._clock_times = dict(zip((name for name in own if self.types[name] == "timestamptz"), added, strict=True))

    def fetch(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        return self._database.execute(sql, parameters).fetchall()

    def one(self, sql: str, *parameters: object) -> tuple[Any, ...]:
        return self.fetch(sql, *parameters)[0]

    def name(self, given: str) -> str:
        for name in self.types:
            if name.casefold() == given.casefold():
                return name
        raise Invalid("unknown_column", f'the result has no column "{given}"; choose from {", ".join(self.types)}')

    def kind(self, name: str) -> str:
        return self.types[self.name(name)]

    def column(self, name: str) -> str:
        """Gives a column's SQL, with NaN and infinity as missing, and zoned times as their own clock shows them."""
        name = self.name(name)
        column = f"data.{quoted(self._clock_times.get(name, name))}"
        if self.kind(name) == "float":
            return f"CASE WHEN isfinite({column}) THEN {column} END"
        return column

    def unambiguous(self, name: str) -> str:
        """Gives a column's SQL, with zoned times in UTC, where no hour is repeated or skipped."""
        if self.kind(name) == "timestamptz":
            return f"data.{quoted(self.name(name))}::TIMESTAMP"
        return self.column(name)

    def label(self, name: str) -> str:
        text = f"{self.column(name)}::VARCHAR"
        return f"regexp_replace({text}, ' 00:00:00$', '')" if self.kind(name) in TIMES else text

    def exact_number(self, name: str) -> str:
        if self.kind(name) not in (*NUMBERS, "boolean"):
            found = "only nulls" if self.kind(name) == "null" else f"{self.kind(name)} values"
            raise Invalid("not_a_number", f"{name} holds {found}, not numbers; cast it in the query")
        return f"{self.column(name)}::INTEGER" if self.kind(name) == "boolean" else self.column(name)

    def number(self, name: str) -> str:
        return f"{self.exact_number(name)}::DOUBLE"

    def time(self, name: str) -> str:
        if not self.is_time(name):
            raise Invalid("not_a_date", f"{name} does not hold dates; select it as a date, or as text like 2024-03")
        return f"{self.column(name)}::TIMESTAMP" if self.kind(name) in TIMES else self._parsed(name)

    def is_time(self, name: str) -> bool:
        """SQLite's dates are text, and so are most engines' months."""
        if self.kind(name) != "text":
            return self.kind(name) in TIMES
        column = self.column(name)
        fits = f"regexp_full_match({column}, '{_ISO_DATE}') AND {self._parsed(name)} IS NOT NULL"
        return bool(self.one(f"SELECT bool_and({fits}) FROM data WHERE {column} IS NOT NULL")[0])

    def _parsed(self, name: str) -> str:
        column = rf"regexp_replace({self.column(name)}, '{_OFFSET}', '\1')"
        return f"TRY_CAST({column} || CASE WHEN length({column}) = 7 THEN '-01' ELSE '' END AS TIMESTAMP)"
