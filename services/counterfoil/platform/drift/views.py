"""What a change did to a view, whose own definition may be as it was."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from sqlglot import exp

from counterfoil.platform.drift.changes import Change
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.catalog import Catalog, table_key
from counterfoil.sql.flow import RESULT, Place, trace_flow
from counterfoil.sql.script import Unparsable, parse_script
from counterfoil.sql.structure.rules import structure_findings
from counterfoil.sql.tables import Column, Table


@dataclass(frozen=True)
class ViewState:
    view: Table
    """With the columns that its query gives today."""
    broken: bool = False
    altered: frozenset[str] = frozenset()
    """The columns whose values may differ."""
    rows_altered: bool = False


def view_states(changes: Mapping[str, Change], then: Catalog, now: Catalog) -> dict[str, ViewState]:
    """By key. Each view comes after those that it reads, and takes on their faults."""
    states: dict[str, ViewState] = {}

    def visit(key: str) -> None:
        change = changes.get(key)
        if key in states or not (change and change.old and change.new and change.old.query and change.new.query):
            return
        states[key] = ViewState(change.new)  # Definitions that were imported apart may form a cycle.
        try:
            scripts = parse_script(change.old.query, then.dialect), parse_script(change.new.query, now.dialect)
        except Unparsable:
            states[key] = ViewState(change.new, rows_altered=change.old.query != change.new.query)
            return
        inner = _reads(bind(scripts[1], now))
        for other in inner:
            visit(other)
        today = now.extended(states[other].view for other in inner if other in states)
        states[key] = _state(change, bind(scripts[0], then), bind(scripts[1], today), changes, states)

    for key in changes:
        visit(key)
    return states


def _state(
    change: Change, old: Bound, new: Bound, changes: Mapping[str, Change], states: Mapping[str, ViewState]
) -> ViewState:
    assert change.old and change.new
    inner = [states[key] for key in _reads(new) if key in states]
    if _errors(new) - _errors(old) or any(state.broken for state in inner):
        return ViewState(change.new, broken=True)
    view = change.new
    if _outputs(old) == [column.name for column in view.columns] and _outputs(new) and view == change.old:
        known = {column.name: column for column in view.columns}  # It has a star, which the engine expands anew.
        view = replace(view, columns=tuple(known.get(name, Column(name, "")) for name in _outputs(new)))

    def differs(place: Place) -> bool:
        key = table_key(place.table)
        is_retyped = key in changes and place.column in changes[key].retyped
        return is_retyped or (key in states and place.column in states[key].altered)

    flow = trace_flow(new)
    renamed = {was: now for each in changes.values() for was, now in each.renamed.items()}
    (old_rows, old_values), (rows, values) = _wording(old, change.old, renamed), _wording(new, change.new, renamed)
    altered = {name for name, value in values.items() if old_values.get(name, value) != value}
    fed = zip(view.columns, flow.feeds.values(), strict=False)
    altered |= {column.name for column, sources in fed if any(map(differs, sources))}
    is_steered = any(map(differs, flow.steers.get(RESULT, ()))) or any(state.rows_altered for state in inner)
    return ViewState(view, False, frozenset(altered), is_steered or rows != old_rows)


def _wording(bound: Bound, view: Table, renamed: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    """The query without its outputs, and each output. Engines rewrite a view to follow a renamed column."""
    tree = bound.statements[0].statement.tree.copy()
    for column in tree.find_all(exp.Column):
        if not column.is_star:
            column.set("this", exp.to_identifier(renamed.get(column.name, column.name)))
    outputs = [each.unalias().sql(normalize=True, comments=False) for each in tree.expressions]
    is_listed = isinstance(tree, exp.Select) and not tree.is_star and len(outputs) == len(view.columns)
    if is_listed:
        tree.set("expressions", [])
    values = {column.name: output for column, output in zip(view.columns, outputs, strict=True)} if is_listed else {}
    return tree.sql(normalize=True, comments=False), values


def _errors(bound: Bound) -> set[str]:
    return {finding.message.partition(";")[0] for finding in structure_findings(bound) if finding.severity == "error"}


def _outputs(bound: Bound) -> list[str]:
    root = bound.statements[0].root
    return [output.name for output in root.outputs] if root and not root.open else []


def _reads(bound: Bound) -> list[str]:
    relations = (relation for scope in bound.statements[0].scopes for relation in scope.relations)
    return [table_key(relation.table.qualified_name) for relation in relations if relation.table]
