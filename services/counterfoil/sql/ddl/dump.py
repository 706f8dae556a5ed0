"""What reading a dump gives."""

from dataclasses import dataclass

from counterfoil.sql.tables import Table

MAX_DUMP_SIZE = 512 * 2**20
"""In characters, data included."""
MAX_DEFINITION_SIZE = 8 * 2**20
"""In characters, for one statement that defines something."""


@dataclass(frozen=True, slots=True)
class Skipped:
    line: int
    reason: str
    unreadable: bool = False
    """It defines or changes a table or view and could not be read, so the result lacks something."""


@dataclass(frozen=True, slots=True)
class Dump:
    tables: tuple[Table, ...]
    skipped: tuple[Skipped, ...] = ()
    functions: frozenset[str] = frozenset()
    """The names that it declares with CREATE FUNCTION or CREATE MACRO."""
