"""The rows under analysis, as the DuckDB table `data`, and SQL for their columns."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import duckdb

from counterfoil.connectors.results.duck import workspace
from counterfoil.connectors.results.rows import Rows
from counterfoil.errors import Invalid
from counterfoil.sql.literals import quoted

NUMBERS, TIMES = ("integer", "decimal", "float"), ("date", "timestamp", "timestamptz")
_ISO_DATE = r"\d{4}-\d\d(-\d\d([ T].*)?)?"


@contextmanager
def opened(rows: Rows) -> Iterator["Table"]:
    if not rows.rows:
        raise Invalid("empty_result", "the result has no rows; check its query's filters")
    try:
        with workspace({"data": rows}) as database:
            yield Table(database, rows)
    except ArithmeticError:
        raise Invalid("not_computable", "its numbers are too large or too far apart; rescale or filter them") from None
    except duckdb.Error as error:
        # DuckDB's own message can quote a value.
        raise Invalid("not_computable", f"DuckDB cannot compute this ({type(error).__name__}); check types") from None


class Table:
    def __init__(self, database: duckdb.DuckDBPyConnection, rows: Rows) -> None:
        self._database = database
        self.size = len(rows.rows)
        self.types: dict[str, str] = dict(zip((row[0] for row in self.fetch("DESCRIBE data")), rows.types, strict=True))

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
        """With NaN and infinity as missing, and zoned times in UTC."""
        column = f"data.{quoted(self.name(name))}"
        if self.kind(name) == "float":
            return f"CASE WHEN isfinite({column}) THEN {column} END"
        return f"{column}::TIMESTAMP" if self.kind(name) == "timestamptz" else column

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
        column = self.column(name)
        return f"TRY_CAST({column} || CASE WHEN length({column}) = 7 THEN '-01' ELSE '' END AS TIMESTAMP)"
