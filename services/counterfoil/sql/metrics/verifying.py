"""Whether a definition holds against the trusted tables."""

from collections.abc import Iterable
from dataclasses import dataclass

from counterfoil.errors import Invalid
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.logic.judge import judge_logic
from counterfoil.sql.metrics.compiler import compile_metrics
from counterfoil.sql.metrics.expressions import fault
from counterfoil.sql.metrics.model import OWN_TIME, Definition, Registry, Selection, name_key
from counterfoil.sql.metrics.paths import Links, registered_link, unknown_link
from counterfoil.sql.script import parse_script
from counterfoil.sql.structure.rules import structure_findings

_PROBE = "#rows"


@dataclass(frozen=True, slots=True)
class Verified:
    tables: frozenset[str]
    """All that it reads or names."""
    risks: tuple[str, ...] = ()


def verify(definition: Definition, registry: Registry, catalog: Catalog) -> Verified:
    """Compile the least request that uses it, and check that SQL. Raises `Invalid`."""
    if definition.kind == "join":
        link = registered_link(definition, catalog)
        return Verified(frozenset({link.start, link.end}))
    if definition.kind == "metric":
        dated = Selection((definition.name,), (definition.time,), grain="day")
        selection = dated if definition.time else Selection((definition.name,))
    else:
        # Any metric of its own table reaches it with no path, whatever its `via`.
        plain = Definition("dimension", definition.name, definition.expr, definition.table, type=definition.type)
        scope = [plain, Definition("metric", _PROBE, "COUNT(*)", definition.table)]
        selection = Selection((_PROBE,), (definition.name,))
    try:
        compiled = compile_metrics(selection, registry if definition.kind == "metric" else Registry(scope), catalog)
    except Invalid as error:
        cause = error.message.removeprefix(f"the metric {_PROBE}: ")
        raise (
            error if cause.startswith(f"the {definition.kind} {definition.name}") else fault(definition, cause)
        ) from None
    bound = bind(parse_script(compiled.sql, catalog.dialect), catalog)
    findings = structure_findings(bound)
    findings += () if any(each.severity == "error" for each in findings) else judge_logic(bound).findings
    if wrong := [each for each in findings if each.severity == "error" or each.code == "fan_out"]:
        raise fault(definition, wrong[0].message)
    risks = (each for each in findings if each.severity == "risk" and each.code != "missing_partition_filter")
    tables = compiled.tables | _tables_on_the_way(definition, registry, catalog)
    return Verified(tables, tuple(f"{definition.name} has the risk {each.code}: {each.message}" for each in risks))


def refuse_shared_names(definitions: Iterable[Definition]) -> None:
    owners: dict[str, Definition] = {}
    for definition in definitions:
        for name in definition.names:
            if (owner := owners.setdefault(name_key(name), definition)) is not definition:
                raise fault(definition, f'"{name}" already names the {owner.kind} {owner.name}; choose another')
            if name_key(name) == OWN_TIME and definition.kind != "dimension":
                raise fault(definition, f'"{name}" stands for each metric\'s own time; choose another name')


def _tables_on_the_way(definition: Definition, registry: Registry, catalog: Catalog) -> set[str]:
    links = Links(catalog, registry)
    tables = set()
    for name in definition.via:
        if not (named := list(links.named(name))):
            raise unknown_link(definition, name)
        tables |= {table for link in named for table in (link.start, link.end)}
    return tables
