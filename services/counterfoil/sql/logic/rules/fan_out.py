"""A join repeats a row that is then added up, or that a write then changes twice."""

from collections.abc import Iterator
from dataclasses import replace

from counterfoil.sql.binding.model import Bound, Relation
from counterfoil.sql.findings import Finding
from counterfoil.sql.logic.keys.block import Block
from counterfoil.sql.logic.keys.history import is_history
from counterfoil.sql.logic.keys.shape import RowPart
from counterfoil.sql.logic.repeats import Repeat
from counterfoil.sql.logic.syntax import conditions, conjuncts, label, relations_used
from counterfoil.sql.logic.wording import all_of, finding, listed, quoted, row_sources


def fan_out(bound: Bound, repeats: list[Repeat]) -> Iterator[tuple[Finding, Repeat]]:
    """One finding for the measures of a query that the same join repeats."""
    grouped: dict[tuple[Block, str, Relation], list[Repeat]] = {}
    for repeat in repeats:
        grouped.setdefault((repeat.block, repeat.origin.name, repeat.culprit.relation), []).append(repeat)
    for first, *others in grouped.values():
        context = [*(other.node for other in others), *row_sources(first.block.scope)]
        measures = list(dict.fromkeys(quoted(bound, each.node) for each in (first, *others)))
        message = f"{_effect(first, measures)}: {_cause(bound, first)}"
        found = finding(bound, "fan_out", "risk", first.node, message, _remedy(first), *context)
        if first.write:
            line, column = bound.script.locate(first.culprit.relation.node)
            found = replace(found, line=line, column=column)
        yield found, first


def _effect(repeat: Repeat, measures: list[str]) -> str:
    if repeat.write:
        return f"this {repeat.node.key.upper()} can match a row of {repeat.origin.name} more than once"
    names = " and ".join(measures) if len(measures) < 4 else f"{measures[0]} and {len(measures) - 1} other measures"
    return f"{names} can count a row of {repeat.origin.name} more than once"


def _cause(bound: Bound, repeat: Repeat) -> str:
    relation, key = repeat.culprit.relation, _key(repeat.culprit)
    if not (relation.table or relation.scope):
        return f"{quoted(bound, relation.node)} repeats it for each element"
    if len(repeat.culprit.scope.relations) == 1:
        return f"it is repeated on each row of {label(relation)}"
    cause = f"the join {_link(bound, repeat)} can match several rows of {label(relation)}"
    return f"{cause}, which has one for each {listed(key)}" if key else cause


def _link(bound: Bound, repeat: Repeat) -> str:
    """The conditions that tie the culprit to the repeated row, or failing that to anything."""
    relation, scope = repeat.culprit.relation, repeat.culprit.scope
    uses = [(condition, relations_used(bound, scope, condition)) for condition in conditions(scope)]
    links = [(condition, used - {relation}) for condition, used in uses if relation in used and len(used) > 1]
    decided = {part.relation for part in repeat.block.parts if part.row & repeat.decided}
    direct = [condition for condition, others in links if others <= decided]
    if tests := direct or [condition for condition, _ in links] or conjuncts(relation.condition):
        return f"on {all_of(bound, tests[:4], quoted)}"
    pairs = [pair for other in scope.relations for pair in other.using if relation in (side.relation for side in pair)]
    return f"using {listed(dict.fromkeys(own.field.name for _, own in pairs))}" if pairs else "with no condition"


def _key(culprit: RowPart) -> list[str]:
    relation = culprit.relation
    if relation.table and relation.table.keys:
        return list(relation.table.keys[0])
    return [relation.fields[position].name for position in culprit.shape.key() or ()]


def _remedy(repeat: Repeat) -> str:
    relation, name = repeat.culprit.relation, label(repeat.culprit.relation)
    if relation.table and is_history(relation.table):
        return (
            f"pick one version of {name} with a half-open range (start <= moment AND moment < end), "
            "since BETWEEN matches two versions on the day of a change"
        )
    if not (relation.table or relation.scope):
        return "aggregate before the array is expanded, or group by its element"
    if len(repeat.culprit.scope.relations) == 1:
        return "aggregate it before it is repeated, or count it on the first of its rows only"
    if repeat.write:
        return f"reduce {name} to one row for each target row first, with GROUP BY or ROW_NUMBER() = 1"
    return f"reduce {name} to one row for each join key in a subquery first, or use EXISTS if it only filters"
