"""Uploaded tables as one DuckDB file, for what needs a database to connect to."""

from collections.abc import Mapping
from pathlib import Path

from counterfoil.connectors.duck import LOCKED_DOWN, literal
from counterfoil.errors import Unavailable
from counterfoil.sql.literals import quoted


def write_database(path: Path, tables: Mapping[str, Path]) -> None:
    """`tables` are Parquet files by name."""
    import duckdb

    try:
        with duckdb.connect(path, config=LOCKED_DOWN | {"enable_external_access": True, "threads": 1}) as database:
            for name, file in tables.items():
                rows = f"read_parquet({literal(file)}, hive_partitioning = false)"
                database.execute(f"CREATE TABLE {quoted(name)} AS FROM {rows}")
    except duckdb.Error as error:
        cause = f"the uploaded tables could not be copied for a check ({type(error).__name__})"
        raise Unavailable("files_unwritable", f"{cause}; ask the operator whether the home's files/ has room") from None
