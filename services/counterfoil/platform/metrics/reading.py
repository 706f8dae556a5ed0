"""The definitions that an actor may see: those whose tables are all granted."""

from collections.abc import Iterable
from functools import cache, lru_cache

import sqlalchemy as sa
from pydantic import TypeAdapter
from pydantic_core import from_json

from counterfoil.errors import Invalid
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.metrics.models import CompiledMetrics, MetricQuery, Registered
from counterfoil.platform.metrics.tables import metric_definitions
from counterfoil.platform.receipts import Receipt
from counterfoil.platform.store.database import Db, Row
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.metrics.compiler import compile_metrics
from counterfoil.sql.metrics.model import Definition, Registry

_CURRENT = metric_definitions.select().where(
    metric_definitions.c.source == sa.bindparam("source"), metric_definitions.c.current
)
_NAMED = _CURRENT.where(metric_definitions.c.name.in_(sa.bindparam("names", expanding=True)))
_TEXTS = _CURRENT.with_only_columns(
    metric_definitions.c.definition, sa.type_coerce(metric_definitions.c.tables, sa.Text)
)
_definition = lru_cache(maxsize=20_000)(TypeAdapter(Definition).validate_json)


def visible_metrics(db: Db, actor: Actor, source: str) -> list[Registered]:
    """Metrics, dimensions and joins, by name."""
    granted = cache(actor.granted_within(source))
    rows = (row for row in db.execute(_CURRENT, {"source": source}) if all(map(granted, row.tables)))
    return sorted(map(registered, rows), key=lambda each: each.name)


def visible_registry(db: Db, actor: Actor, source: str) -> Registry:
    """Every save reads this, so it decodes nothing that it has seen before."""
    granted = actor.granted_within(source)
    is_visible = cache(lambda tables: all(map(granted, from_json(tables))))
    return _registry(tuple(text for text, tables in db.execute(_TEXTS, {"source": source}).all() if is_visible(tables)))


def registry_of(definitions: Iterable[Registered]) -> Registry:
    return Registry(each.definition for each in definitions)


def compile_query(db: Db, actor: Actor, source: str, catalog: Catalog, query: MetricQuery) -> CompiledMetrics:
    """`catalog` is the actor's own, so no path leads through an ungranted table."""
    if not query.metrics:
        raise Invalid("invalid_request", "metrics: name at least one")
    compiled = compile_metrics(query.selection, visible_registry(db, actor, source), catalog)
    rows = db.execute(_NAMED, {"source": source, "names": [definition.name for definition in compiled.used]})
    used = sorted(map(registered, rows), key=lambda each: each.name)
    return CompiledMetrics(
        sql=compiled.sql, columns=list(compiled.columns), tables=sorted(compiled.tables), definitions=used
    )


def metric_receipt(read: Registered) -> Receipt:
    return Receipt("read_metric", read.name, read.version, read.sha256)


def registered(row: Row) -> Registered:
    definition = _definition(row.definition)
    return Registered.model_validate({**row._mapping, "kind": definition.kind, "definition": definition})


@lru_cache(maxsize=32)
def _registry(texts: tuple[str, ...]) -> Registry:
    return Registry(map(_definition, texts))
