"""The tables that a request will probably need. Each one that is missed costs a model call."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from counterfoil.platform.catalog.trusted import GrantedTables
from counterfoil.sql.tables import Table

MOST_MATCHES = 8
MOST_NEIGHBOURS = 4
MOST_TABLES = 16


class LikelyTables:
    """A partitioned table stands for its partitions, which repeat its words and often hold its foreign keys."""

    def __init__(self, tables: GrantedTables) -> None:
        self._tables = tables
        self._wholes: dict[str, str] = {}
        self._partitions: dict[str, list[str]] = defaultdict(list)
        for version in tables:
            if version.definition.inherits and (whole := self._whole_of(version.definition)):
                self._wholes[version.name] = whole
                self._partitions[whole].append(version.name)

    def names(
        self, request: str, mentioned: Sequence[str], used: Sequence[str], of_metrics: Sequence[str]
    ) -> list[str]:
        """The likeliest first. `used` are the tables of the artifacts that were read."""
        if used or mentioned:
            best = self._matches(request, at_least=0.6, most=3)
            return [*used, *of_metrics, *best, *([] if used else self._neighbours([*mentioned, *best]))]
        best = self._matches(request, at_least=0.2, most=MOST_MATCHES)
        names = [*of_metrics, *best, *self._neighbours(best)]
        base_tables = (version.name for version in self._tables if version.definition.kind == "table")
        if len(everything := list(islice(self._folded(base_tables), MOST_TABLES + 1))) <= MOST_TABLES:
            return [*(name for name in names if name in everything), *everything, *names]
        return names

    def _matches(self, request: str, *, at_least: float, most: int) -> list[str]:
        return list(islice(self._folded(each.name for each in self._tables.search(request, at_least=at_least)), most))

    def _neighbours(self, names: Sequence[str]) -> list[str]:
        """Those that link several of the tables come first."""
        links = Counter[str]()
        for name in dict.fromkeys(names):
            parts = name, *self._partitions.get(name, ())
            others = self._folded(other for part in parts for other in self._tables.neighbours(part))
            links.update(other for other in others if other not in names)
        return [name for name, _ in links.most_common(MOST_NEIGHBOURS)]

    def _folded(self, names: Iterable[str]) -> Iterator[str]:
        """Each name once, and a partition under the name of its table."""
        seen = set()
        for name in names:
            if (whole := self._wholes.get(name, name)) not in seen:
                seen.add(whole)
                yield whole

    def _whole_of(self, table: Table) -> str | None:
        """A table that adds columns to those that it inherits is a table in its own right."""
        whole = self._tables.find(table.inherits[-1])
        return whole.name if whole and len(whole.definition.columns) == len(table.columns) else None
