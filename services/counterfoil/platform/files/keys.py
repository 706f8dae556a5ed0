"""The keys that are declared on an uploaded table must hold in its rows, or a join on one would count twice."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from counterfoil.connectors.files.keys import repeated_keys
from counterfoil.errors import Conflict
from counterfoil.home import Home
from counterfoil.platform.files.reading import uploaded_tables
from counterfoil.platform.store.database import Db, Store
from counterfoil.sql.tables import Table

# No path is ever given other rows, so each key of a file is counted once.
_repeats = lru_cache(maxsize=4096)(repeated_keys)


def keyed_uploads(db: Db, source: str, home: Home, tables: Iterable[Table]) -> list[tuple[Table, Path]]:
    """Those of the tables that have a key and came from a file, each with its rows."""
    keyed = {table.qualified_name: table for table in tables if table.keys}
    return [(keyed[name], path) for name, path in uploaded_tables(db, source, home, keyed).items()] if keyed else []


def require_keys(table: Table, parquet: Path, *, show_count: bool = False) -> None:
    """It may read every row, so call it outside a transaction. A count may speak of rows that a mask hides."""
    for key in table.keys:
        if count := _repeats(parquet, key):
            how_many = f"{count:,}" if show_count else "some"
            cause = (
                f"({', '.join(key)}) cannot be a key of {table.name}, because its file repeats {how_many} of its values"
            )
            advice = "upload it without the repeats, or declare another key with `counterfoil source keys`"
            raise Conflict("repeated_key", f"{cause}; {advice}")


def require_declared_keys(store: Store, home: Home, source: str, table: Table) -> None:
    """It does nothing for a table that did not come from a file."""
    with store.read() as db:
        uploaded = keyed_uploads(db, source, home, [table])
    for keyed, parquet in uploaded:
        require_keys(keyed, parquet)
