"""A table while the dump's later statements may still change it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from counterfoil.sql.ddl.cursor import Path, Unreadable
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.tables import Column

_CASE_SENSITIVE_COLUMNS = frozenset({"postgres", "oracle", "snowflake", "clickhouse"})


@dataclass(slots=True)
class DraftKey:
    kind: Literal["primary", "unique", "foreign", "check"]
    columns: Path
    name: str = ""
    target: Path = ()
    references: Path = ()
    condition: str = ""


@dataclass(slots=True, eq=False)
class TableDraft:
    path: Path
    dialect: Dialect
    line: int
    kind: Literal["table", "view"] = "table"
    temporary: bool = False
    comment: str = ""
    query: str | None = None
    columns: dict[str, Column] = field(default_factory=dict)
    keys: list[DraftKey] = field(default_factory=list)
    heirs: list["TableDraft"] = field(default_factory=list)
    """Tables that inherit from this one, and so follow changes to its columns."""
    partitions: list["TableDraft"] = field(default_factory=list)
    """The heirs that share its keys too."""
    renamed: dict[str, str] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return ".".join(self.path)

    def slot(self, name: str) -> str:
        return name if self.dialect in _CASE_SENSITIVE_COLUMNS else name.casefold()

    def has(self, name: str) -> bool:
        return self.slot(name) in self.columns

    def column(self, name: str) -> Column:
        if column := self.columns.get(self.slot(name)):
            return column
        raise Unreadable(f'{self.label} has no column "{name}"')

    def add(self, column: Column) -> None:
        slot = self.slot(column.name)
        if slot in self.columns:
            raise Unreadable(f'column "{column.name}" is defined twice')
        self.columns[slot] = column

    def put(self, column: Column) -> None:
        self.columns[self.slot(column.name)] = column

    def change(self, name: str, **fields: Any) -> None:
        self.put(replace(self.column(name), **fields))

    def move(self, name: str, after: str | None) -> None:
        """Put a column after another, or first."""
        moved = self.column(name)
        others = [column for column in self.columns.values() if column is not moved]
        anchor = self.column(after) if after else None
        others.insert(others.index(anchor) + 1 if anchor and anchor is not moved else 0, moved)
        self.columns = {self.slot(column.name): column for column in others}

    def drop(self, name: str) -> None:
        slot = self.slot(self.column(name).name)
        del self.columns[slot]
        if self.dialect == "mysql":  # MySQL narrows a key where others drop it
            for key in self.keys:
                if key.kind != "foreign" and len(key.columns) > 1:
                    key.columns = tuple(part for part in key.columns if self.slot(part) != slot)
        self.drop_keys(lambda key: slot in map(self.slot, key.columns) or _mentions(key, name))

    def rename(self, old: str, new: str) -> None:
        column = self.column(old)
        if self.slot(old) != self.slot(new) and self.has(new):
            raise Unreadable(f'{self.label} already has a column "{new}"')
        self.drop_keys(lambda key: old != new and _mentions(key, old))
        columns = [replace(each, name=new) if each is column else each for each in self.columns.values()]
        self.columns = {self.slot(each.name): each for each in columns}
        self.renamed = {was: new if now == column.name else now for was, now in self.renamed.items()}
        self.renamed[self.slot(old)] = new
        for key in self.keys:
            key.columns = tuple(new if self.slot(part) == self.slot(old) else part for part in key.columns)

    def drop_keys(self, doomed: Callable[[DraftKey], bool]) -> None:
        self.keys = [key for key in self.keys if not doomed(key)]

    def add_keys(self, keys: list[DraftKey]) -> None:
        """Take keys once their columns are defined, named as the engine would so that a DROP finds them."""
        for key in keys:
            key.columns = tuple(self.column(name).name for name in key.columns)
            key.name = key.name or self._default_name(key)
            if key.kind == "primary":
                self.drop_keys(lambda other: other.kind == "primary")
                self._require(key.columns)
            self.keys.append(key)

    def unique_keys(self) -> list[DraftKey]:
        """Unnamed copies, for another table."""
        return [DraftKey(key.kind, key.columns) for key in self.keys if key.kind in ("primary", "unique")]

    def key_columns(self, kind: str) -> list[Path]:
        return list(dict.fromkeys(key.columns for key in self.keys if key.kind == kind))

    def _require(self, names: Path) -> None:
        for name in names:
            column = self.column(name)
            if self.dialect != "sqlite":
                self.change(name, nullable=False)
            elif len(names) == 1 and column.type.upper() == "INTEGER":  # the rowid; SQLite's other keys allow NULL
                self.change(name, nullable=False, identity=True)

    def _default_name(self, key: DraftKey) -> str:
        if self.dialect == "mysql":
            return "PRIMARY" if key.kind == "primary" else key.columns[0] if key.kind == "unique" else ""
        if key.kind == "primary":
            return f"{self.path[-1]}_pkey"
        suffix = {"unique": "key", "foreign": "fkey"}.get(key.kind, key.kind)
        return "_".join((self.path[-1], *key.columns, suffix))


def _mentions(key: DraftKey, column: str) -> bool:
    return bool(key.condition and re.search(rf"\b{re.escape(column)}\b", key.condition, re.IGNORECASE))
