"""Table definitions. Names are spelled as the engine stores them: folded if they were unquoted, without quotes."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    type: str
    """The type as the source's dialect writes it. It is empty when unknown, as for a view's expression."""
    nullable: bool = True
    default: str | None = None
    identity: bool = False
    """The engine numbers it when a write leaves it out."""
    generated: bool = False
    """The engine computes it, and a write may not name it."""
    partition: bool = False
    comment: str = ""
    expression: str | None = None
    """What a generated column is computed from."""


@dataclass(frozen=True, slots=True)
class ForeignKey:
    columns: tuple[str, ...]
    table: str
    """The qualified name of the table referred to."""
    references: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    columns: tuple[Column, ...]
    namespace: tuple[str, ...] = ()
    """The database and schema, as far as the definition names them."""
    kind: Literal["table", "view"] = "table"
    primary_key: tuple[str, ...] = ()
    unique_keys: tuple[tuple[str, ...], ...] = ()
    foreign_keys: tuple[ForeignKey, ...] = ()
    comment: str = ""
    query: str | None = None
    """A view's SELECT."""
    checks: tuple[str, ...] = ()
    """The conditions of its CHECK constraints, each in brackets. A column of a PostgreSQL enum adds one."""
    inherits: tuple[str, ...] = ()
    """The tables that show its rows too, nearest first: those that it inherits from or is a partition of."""

    @property
    def qualified_name(self) -> str:
        """The name by which grants, receipts and reports know the table."""
        return ".".join((*self.namespace, self.name))

    @property
    def keys(self) -> tuple[tuple[str, ...], ...]:
        """Each set of columns that no two rows share. Sort keys, which may repeat, are never among them."""
        return (self.primary_key, *self.unique_keys) if self.primary_key else self.unique_keys
