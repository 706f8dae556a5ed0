"""Whether the rows of a file that was read keep a key."""

from collections.abc import Sequence
from pathlib import Path

from counterfoil.sql.ddl.render import quote_name


def repeated_keys(parquet: Path, key: Sequence[str]) -> int:
    """How many values stand in more than one row. One with a NULL in it matches nothing, so it does not count."""
    import duckdb

    columns = [quote_name(name, "duckdb") for name in key]
    filled = " AND ".join(f"{column} IS NOT NULL" for column in columns)
    rows = "read_parquet(?, hive_partitioning = false)"
    repeats = f"SELECT 1 FROM {rows} WHERE {filled} GROUP BY {', '.join(columns)} HAVING COUNT(*) > 1"
    with duckdb.connect(config={"memory_limit": "512MB", "threads": 1, "temp_directory": str(parquet.parent)}) as db:
        [(count,)] = db.execute(f"SELECT COUNT(*) FROM ({repeats})", [str(parquet)]).fetchall()
    return int(count)
