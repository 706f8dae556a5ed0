"""Parquet states its own types, so it is kept byte for byte, once all of it has been read."""

import shutil
from pathlib import Path

import duckdb

from counterfoil.connectors.duck import literal
from counterfoil.connectors.files.conversion import Converter
from counterfoil.connectors.files.layout import require_narrow
from counterfoil.connectors.files.models import FileReading, ParsedTable, ReadOptions
from counterfoil.errors import Invalid

_NARROWED = """
SELECT name, precision > 38 FROM parquet_schema({})
WHERE precision > 38 OR logical_type LIKE 'Timestamp%isAdjustedToUTC=1%NANOS=Nano%'
"""


def read_parquet(path: Path, _: ReadOptions, converter: Converter) -> list[ParsedTable]:
    kept = Path(shutil.copyfile(path, converter.next_parquet()))
    notes = []
    try:
        for name, is_decimal in converter.db.execute(_NARROWED.format(literal(kept))).fetchall():
            if is_decimal:
                message = f'"{name}" has more than 38 digits, which DuckDB would round; save it as text'
                raise Invalid("inexact_column", message)
            notes.append(f'"{name}" is in nanoseconds, and is read to the microsecond')
        table = converter.described(kept, FileReading(format="parquet", notes=notes))
        require_narrow(len(table.columns))
        converter.db.execute(f"SELECT max(hash(COLUMNS(*))) FROM {literal(kept)}").fetchall()
    except duckdb.OutOfMemoryException:
        raise
    except duckdb.Error:
        raise Invalid("unreadable_parquet", "this is not a whole Parquet file; copy or export it again") from None
    return [table]
