"""The tables whose rows a job reads and writes, and so which jobs must not run at the same time."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from counterfoil.sql.catalog import Catalog
from counterfoil.sql.guard.lineage import tables_behind
from counterfoil.sql.protection import ANY_TABLE
from counterfoil.sql.table_ref import TableRef


@dataclass(frozen=True)
class Footprint:
    """By their keys, so that two spellings of one table are the same."""

    reads: frozenset[TableRef]
    """With the tables behind its views."""
    writes: frozenset[TableRef]
    reads_unknown: bool = False
    """One of its views reads tables that cannot be told."""


NO_TABLES = Footprint(frozenset(), frozenset())


def footprint_of(source: str, reads: Iterable[str], writes: Iterable[str], catalog: Catalog) -> Footprint:
    def resolved(name: str) -> str:
        table = catalog.find(name.split("."))
        return table.qualified_name if table else name

    written = [*map(resolved, writes)]
    # Refreshing a materialized view reads what is behind it.
    named = [*map(resolved, reads), *written]
    views = [table for name in named if (table := catalog.find(name.split("."))) and table.kind == "view"]
    behind = tables_behind(views, catalog)
    read = {*map(resolved, reads), *behind} - {ANY_TABLE}
    inputs, outputs = (frozenset(TableRef.parse(name, source).key for name in names) for names in (read, written))
    return Footprint(inputs, outputs, reads_unknown=ANY_TABLE in behind)


def needs_of(jobs: Mapping[str, Footprint], after: Mapping[str, Iterable[str]]) -> dict[str, tuple[str, ...]]:
    """Takes jobs in the order in which they would run one by one. Each needs the earlier ones that could affect it."""
    writers, readers = defaultdict[TableRef, set[str]](set), defaultdict[TableRef, set[str]](set)
    readers_of_anything: set[str] = set()
    needs: dict[str, tuple[str, ...]] = {}
    for name, footprint in jobs.items():
        needed = {job for job in after[name] if job in needs} | readers_of_anything
        needed.update(needs if footprint.reads_unknown else ())
        needed.update(job for table in footprint.reads | footprint.writes for job in writers[table])
        needed.update(job for table in footprint.writes for job in readers[table])
        needs[name] = tuple(sorted(needed))
        for table in footprint.reads:
            readers[table].add(name)
        for table in footprint.writes:
            writers[table].add(name)
        readers_of_anything.update([name] * footprint.reads_unknown)
    return needs
