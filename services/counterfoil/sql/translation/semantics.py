"""How each engine differs from DuckDB in ways that sqlglot does not translate, under its default settings."""

from dataclasses import dataclass, replace
from typing import Literal

from counterfoil.sql.dialects import Dialect


@dataclass(frozen=True, slots=True)
class Semantics:
    enforces_keys: bool = False
    merges_rows: bool = False
    """A table's storage model, which its definition here does not hold, may fold inserted rows into stored ones."""
    whole_division: bool = False
    """7 / 2 is 3."""
    null_on_zero: bool = False
    """Division by zero is NULL."""
    truncates: bool = False
    """CAST(1.7 AS INT) is 1."""
    coerces: Literal["never", "strictly", "to_null", "by_prefix"] = "strictly"
    """What becomes of text that is used as a number."""
    ignores_case: bool = False
    widens_dates: bool = False
    """A date plus days, or a truncated date, is a timestamp."""
    decimal: tuple[int, int] = (38, 9)
    """The precision and scale of a bare DECIMAL."""


_HIVE = Semantics(null_on_zero=True, truncates=True, coerces="to_null", decimal=(10, 0))
_DORIS = replace(_HIVE, merges_rows=True, decimal=(38, 9))

SEMANTICS: dict[Dialect, Semantics] = {
    "bigquery": Semantics(coerces="never"),
    "clickhouse": Semantics(merges_rows=True, truncates=True, coerces="never", decimal=(10, 0)),
    "doris": _DORIS,
    "duckdb": Semantics(enforces_keys=True, decimal=(18, 3)),
    "hive": _HIVE,
    "mysql": Semantics(enforces_keys=True, null_on_zero=True, coerces="by_prefix", ignores_case=True, decimal=(10, 0)),
    "oracle": Semantics(enforces_keys=True, widens_dates=True),
    "postgres": Semantics(enforces_keys=True, whole_division=True, coerces="never", widens_dates=True),
    "redshift": Semantics(whole_division=True, widens_dates=True, decimal=(18, 0)),
    "snowflake": Semantics(decimal=(38, 0)),
    "spark": _HIVE,
    "sqlite": Semantics(enforces_keys=True),
    "starrocks": replace(_DORIS, decimal=(10, 0)),
    "trino": Semantics(whole_division=True, coerces="never", decimal=(38, 0)),
    "tsql": Semantics(enforces_keys=True, whole_division=True, truncates=True, ignores_case=True, decimal=(18, 0)),
}


def is_translated(dialect: Dialect) -> bool:
    return dialect not in ("sqlite", "duckdb")


def translation_note(dialect: Dialect) -> str:
    """Returns a note to follow any claim that rests on a run in the scratch database."""
    return " (translated to DuckDB)" if is_translated(dialect) else ""
