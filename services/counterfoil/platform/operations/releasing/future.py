"""The changes that a release will have made by the time that each of its parts is carried out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from counterfoil.sql.catalog import Catalog, table_key
from counterfoil.sql.schema.model import TableChange, future_catalog
from counterfoil.sql.tables import Table

_WORD = re.compile(r"\w+")


class Future:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._changes: dict[str, TableChange] = {}
        self._by_word = defaultdict[str, set[str]](set)
        self._queries = defaultdict[str, list[str]](list)
        for table in catalog:
            self._note_view(table)

    def __iter__(self) -> Iterator[TableChange]:
        return iter(list(self._changes.values()))

    def of(self, name: str) -> TableChange | None:
        return self._changes.get(table_key(name))

    def add(self, changes: Iterable[TableChange]) -> None:
        """Each follows any change that its table already has."""
        for change in changes:
            earlier = self.of(change.name)
            self.put(earlier.then(change) if earlier else change)

    def put(self, change: TableChange) -> None:
        """It replaces any change that its table already has."""
        self._changes[key := table_key(change.name)] = change
        self._by_word[_first_word(change.name.rpartition(".")[2])].add(key)
        if change.after:
            self._note_view(change.after)

    def forget(self, names: Iterable[str]) -> None:
        for name in names:
            self._changes.pop(table_key(name), None)

    def around(self, sql: str) -> list[TableChange]:
        """The changes that the SQL may meet, also behind views. It goes by words, so it is quick and errs on more."""
        seen: set[str] = set()
        waiting = [sql] if self._changes else []
        while waiting:
            words = set(_WORD.findall(waiting.pop().casefold())) - seen
            seen |= words
            waiting += (query for word in words for query in self._queries.get(word, ()))
        keys = {key for word in (*seen, "") for key in self._by_word.get(word, ())}
        return [self._changes[key] for key in sorted(keys) if key in self._changes]

    def catalog_for(self, sql: str) -> Catalog:
        return future_catalog(self._catalog, changes) if (changes := self.around(sql)) else self._catalog

    def _note_view(self, table: Table) -> None:
        if table.query:
            self._queries[_first_word(table.name)].append(table.query)


def _first_word(name: str) -> str:
    return next(iter(_WORD.findall(name.casefold())), "")
