"""The definitions that an actor may see: those whose tables are all granted.

Every save reads them, so they are held in memory for as long as they are current.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

import sqlalchemy as sa
from pydantic import TypeAdapter

from counterfoil.errors import Invalid
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.metrics.models import CompiledMetrics, MetricQuery, Registered
from counterfoil.platform.metrics.tables import metric_definitions, metric_registries
from counterfoil.platform.receipts import Receipt
from counterfoil.platform.store.database import Db, Row
from counterfoil.platform.store.prepared import Prepared
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.metrics.compiler import compile_metrics
from counterfoil.sql.metrics.model import Definition, Registry

_REVISION = Prepared(
    sa.select(metric_registries.c.revision).where(metric_registries.c.source == sa.bindparam("source"))
)
_definition = TypeAdapter(Definition).validate_json


@dataclass(frozen=True)
class Visible:
    definitions: Mapping[str, Registered]
    """Metrics, dimensions and joins, in order of name."""
    registry: Registry


class _Revision:
    def __init__(self, name: str | None, definitions: Iterable[Registered]) -> None:
        self.name = name
        self._definitions = sorted(definitions, key=lambda each: each.name)
        self.under = lru_cache(maxsize=64)(self._under)

    def _under(self, granted: Callable[[str], bool]) -> Visible:
        """Those who have the same grants share one test of table names, until the policy changes."""
        is_granted = cache(granted)
        found = {each.name: each for each in self._definitions if all(map(is_granted, each.tables))}
        return Visible(found, Registry(each.definition for each in found.values()))


_held: dict[str, _Revision] = {}


def visible(db: Db, actor: Actor, source: str) -> Visible:
    # The revision is read first, so rows that are newer than it are only loaded once more.
    revision, held = _REVISION.scalar(db, {"source": source}), _held.get(source)
    if held is None or held.name != revision:
        rows = db.execute(metric_definitions.select().filter_by(source=source, current=True)) if revision else ()
        held = _held[source] = _Revision(revision, map(registered, rows))
    return held.under(actor.granted_within(source))


def visible_metrics(db: Db, actor: Actor, source: str) -> list[Registered]:
    return list(visible(db, actor, source).definitions.values())


def visible_registry(db: Db, actor: Actor, source: str) -> Registry:
    return visible(db, actor, source).registry


def compile_query(db: Db, actor: Actor, source: str, catalog: Catalog, query: MetricQuery) -> CompiledMetrics:
    """`catalog` is the actor's own, so no path leads through an ungranted table."""
    if not query.metrics:
        raise Invalid("invalid_request", "metrics: name at least one")
    known = visible(db, actor, source)
    compiled = compile_metrics(query.selection, known.registry, catalog)
    used = [known.definitions[name] for name in sorted(each.name for each in compiled.used)]
    return CompiledMetrics(
        sql=compiled.sql, columns=list(compiled.columns), tables=sorted(compiled.tables), definitions=used
    )


def metric_receipt(read: Registered) -> Receipt:
    return Receipt("read_metric", read.name, read.version, read.sha256)


def registered(row: Row) -> Registered:
    definition = _definition(row.definition)
    return Registered.model_validate({**row._mapping, "kind": definition.kind, "definition": definition})
