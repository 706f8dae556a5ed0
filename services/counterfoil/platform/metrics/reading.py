"""The definitions that an actor may see: those whose tables are all granted."""

from collections.abc import Iterable
from functools import lru_cache

import sqlalchemy as sa
from pydantic import TypeAdapter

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
_definition = lru_cache(maxsize=20_000)(TypeAdapter(Definition).validate_json)


def visible_metrics(db: Db, actor: Actor, source: str) -> list[Registered]:
    """Metrics, dimensions and joins, by name."""
    return sorted(map(registered, _visible_rows(db, actor, source)), key=lambda each: each.name)


def visible_registry(db: Db, actor: Actor, source: str) -> Registry:
    return Registry(_definition(row.definition) for row in _visible_rows(db, actor, source))


def registry_of(definitions: Iterable[Registered]) -> Registry:
    return Registry(each.definition for each in definitions)


def compile_query(db: Db, actor: Actor, source: str, catalog: Catalog, query: MetricQuery) -> CompiledMetrics:
    """`catalog` is the actor's own, so no path leads through an ungranted table."""
    if not query.metrics:
        raise Invalid("invalid_request", "metrics: name at least one")
    rows = {row.name: row for row in _visible_rows(db, actor, source)}
    registry = Registry(_definition(row.definition) for row in rows.values())
    compiled = compile_metrics(query.selection, registry, catalog)
    used = [registered(rows[definition.name]) for definition in compiled.used]
    return CompiledMetrics(
        sql=compiled.sql, columns=list(compiled.columns), tables=sorted(compiled.tables), definitions=used
    )


def metric_receipt(read: Registered) -> Receipt:
    return Receipt("read_metric", read.name, read.version, read.sha256)


def registered(row: Row) -> Registered:
    definition = _definition(row.definition)
    return Registered.model_validate({**row._mapping, "kind": definition.kind, "definition": definition})


def _visible_rows(db: Db, actor: Actor, source: str) -> list[Row]:
    granted = actor.granted_within(source)
    return [row for row in db.execute(_CURRENT, {"source": source}) if all(map(granted, row.tables))]
