"""Turn one file into Parquet files, a table each."""

from collections.abc import Callable
from pathlib import Path, PurePath

import duckdb

from counterfoil.connectors.files.conversion import Converter
from counterfoil.connectors.files.delimited import read_delimited
from counterfoil.connectors.files.models import MAX_ROW_SIZE, ParsedTable, ReadOptions
from counterfoil.connectors.files.parquet import read_parquet
from counterfoil.connectors.files.records import read_records
from counterfoil.connectors.files.workbooks import read_workbook
from counterfoil.errors import Invalid, TooLarge

Reader = Callable[[Path, ReadOptions, Converter], list[ParsedTable]]

_BY_START: dict[bytes, Reader] = {b"PAR1": read_parquet, b"PK\3\4": read_workbook, b"\xd0\xcf\x11\xe0": read_workbook}
_BY_SUFFIX: dict[str, Reader] = {
    ".parquet": read_parquet,
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), read_records),
}


def read_file(path: Path, filename: str, options: ReadOptions, converter: Converter) -> list[ParsedTable]:
    """Its first bytes outrank its name, since many an `.xls` is text."""
    with path.open("rb") as file:
        start = file.read(4)
    if not start:
        raise Invalid("empty_file", "the file is empty; check the export")
    reader = _BY_START.get(start) or _BY_SUFFIX.get(PurePath(filename).suffix.lower(), read_delimited)
    # DuckDB would read `*` or `[` in a name as a pattern, and `.gz` as a request to unpack.
    plain = converter.folder / "given"
    plain.symlink_to(path.resolve())
    try:
        return reader(plain, options, converter)
    except duckdb.InvalidInputException as error:
        if "Maximum line size" not in str(error):
            raise
        raise TooLarge("too_wide", f"a row is over {MAX_ROW_SIZE // 2**20} MiB; shorten its longest value") from None
    except duckdb.OutOfMemoryException:
        raise TooLarge("too_wide", "its rows take too much memory to read; save it with fewer columns") from None
