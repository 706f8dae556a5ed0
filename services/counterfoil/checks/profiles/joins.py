"""The joins that are worth measuring: the declared ones, and those that names suggest."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from counterfoil.checks.profiles.fields import names_identifier, words_of
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.tables import Table

MOST_JOINS = 8
MOST_FOR_A_COLUMN = 2


@dataclass(frozen=True)
class Link:
    columns: tuple[str, ...]
    table: Table
    references: tuple[str, ...]


class LinkFinder:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._owners: dict[tuple[str, ...], list[tuple[Table, str]]] = defaultdict(list)
        for table in sorted(catalog, key=lambda table: (not table.primary_key, len(table.name), table.qualified_name)):
            for name, column in _names_for_its_key(table):
                self._owners[name].append((table, column))

    def links(self, table: Table, granted: Callable[[str], bool]) -> list[Link]:
        found = [
            Link(key.columns, parent, references)
            for key in table.foreign_keys
            if (parent := self._catalog.find(key.table.split("."))) and granted(parent.qualified_name)
            if len(references := key.references or parent.primary_key) == len(key.columns)
        ]
        declared = {column for key in table.foreign_keys for column in key.columns}
        for column in table.columns:
            if column.name not in declared:
                owners = self._owners_of(column.name)
                links = (
                    Link((column.name,), parent, (key,))
                    for parent, key in owners
                    if parent.qualified_name != table.qualified_name and granted(parent.qualified_name)
                )
                found += islice(links, MOST_FOR_A_COLUMN)
        return found[:MOST_JOINS]

    def _owners_of(self, column: str) -> list[tuple[Table, str]]:
        """A role may come before the key's name, as in `billing_address_id`."""
        words = tuple(words_of(column))
        endings = (words[start:] for start in range(len(words) - 1))
        return next((self._owners[ending] for ending in endings if ending in self._owners), [])


def _names_for_its_key(table: Table) -> Iterator[tuple[tuple[str, ...], str]]:
    """The names, as words, under which other tables would refer to this one, each with the column that is meant."""
    if not table.columns or table.inherits or len(table.primary_key) > 1:
        return
    key = table.primary_key[0] if table.primary_key else table.columns[0].name
    if not names_identifier(key):
        return
    own = words_of(key)
    subject = [_singular(word) for word in words_of(table.name)]
    if len(own) > 1:
        # The first column of a table of facts often belongs to another table, whose name it then has.
        if table.primary_key or own[-2] in subject:
            yield tuple(own), key
        return
    for start in range(len(subject)):
        for end in range(start + 1, len(subject) + 1):
            yield (*subject[start:end], *own), key


def _singular(word: str) -> str:
    if word.endswith("ies"):
        return f"{word[:-3]}y"
    return word if word.endswith(("ss", "us")) else word.removesuffix("s")
