"""How two definitions of one table differ, in what matters to SQL."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from sqlglot import exp
from sqlglot.errors import SqlglotError

from counterfoil.sql.dialects import Dialect
from counterfoil.sql.tables import Column, Table


@dataclass(frozen=True, eq=False)
class Change:
    dialect: Dialect
    old: Table | None
    """None if the table was not trusted then."""
    new: Table | None
    """None if it is not now."""

    @cached_property
    def pairs(self) -> list[tuple[Column | None, Column | None]]:
        """Each column then and now. A name that gives way to a new one in the same position is taken as renamed."""
        old, new = ({each.name: each for each in table.columns} if table else {} for table in (self.old, self.new))
        names = {was: now for was, now in zip(old, new, strict=False) if was not in new and now not in old}
        kept = [(column, new.pop(names.get(name, name), None)) for name, column in old.items()]
        return [*kept, *((None, column) for column in new.values())]

    @cached_property
    def renamed(self) -> dict[str, str]:
        return {old.name: new.name for old, new in self.pairs if old and new and old.name != new.name}

    @cached_property
    def retyped(self) -> dict[str, tuple[str, str]]:
        """By today's name. Another spelling of the same type is no change, and nor is one that is unknown."""
        types = {new.name: (old.type, new.type) for old, new in self.pairs if old and new and old.type and new.type}
        return {name: (old, new) for name, (old, new) in types.items() if not _is_same(old, new, self.dialect)}

    @cached_property
    def required(self) -> set[str]:
        return {new.name for old, new in self.pairs if old and new and old.nullable and not new.nullable}

    @cached_property
    def lost_keys(self) -> list[tuple[str, ...]]:
        kept = [set(key) for key in self.new.keys] if self.new else []
        return [key for key in (self.old.keys if self.old else ()) if set(self._today(key)) not in kept]

    @cached_property
    def is_reshaped(self) -> bool:
        """Whether a star or a position may now mean other columns."""
        old, new = (
            table and [(c.name, c.generated, c.identity, c.partition) for c in table.columns]
            for table in (self.old, self.new)
        )
        return old != new

    @cached_property
    def touched(self) -> frozenset[str] | None:
        """The folded names of the columns that differ. None if more differs than columns."""
        old, new = self.old, self.new
        if not (old and new) or (old.kind, old.query, old.namespace) != (new.kind, new.query, new.namespace):
            return None
        if self.lost_keys or len(old.keys) != len(new.keys) or self._is_reordered():
            return None
        differing = (pair for pair in self.pairs if _without_comment(pair[0]) != _without_comment(pair[1]))
        return frozenset(column.name.casefold() for pair in differing for column in pair if column)

    def describe(self) -> Iterator[str]:
        if not (self.old and self.new):
            yield "it has become a trusted table" if self.new else "it was dropped"
            return
        for old, new in self.pairs:
            if old and not new:
                yield f'"{old.name}" was dropped'
            elif new and not old:
                yield f'"{new.name}" {new.type}{"" if new.nullable else " NOT NULL"} was added'
        for was, now in self.renamed.items():
            yield f'"{was}" is gone and "{now}" stands in its place, so it was probably renamed'
        yield from (f'"{name}" was {old} and is now {new}' for name, (old, new) in self.retyped.items())
        yield from (f'"{name}" is now NOT NULL' for name in sorted(self.required))
        yield from (f"({', '.join(key)}) is no longer a key" for key in self.lost_keys)
        if self._is_reordered():
            yield "its columns are in another order"
        if self.old.query != self.new.query:
            yield "its query changed"

    def _is_reordered(self) -> bool:
        kept = dict.fromkeys(new.name for old, new in self.pairs if old and new)
        return list(kept) != [column.name for column in (self.new.columns if self.new else ()) if column.name in kept]

    def _today(self, names: tuple[str, ...]) -> Iterator[str]:
        return (self.renamed.get(name, name) for name in names)


def _without_comment(column: Column | None) -> Column | None:
    return column and replace(column, comment="")


def _is_same(old: str, new: str, dialect: Dialect) -> bool:
    try:
        return old == new or len({exp.DataType.build(each, dialect, udt=True).sql(dialect) for each in (old, new)}) == 1
    except SqlglotError:
        return old.casefold() == new.casefold()
