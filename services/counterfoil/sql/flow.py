"""Which stored columns a script uses, what for, and where their values go."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, BoundStatement, Reference, Scope, Write
from counterfoil.sql.kinds import SESSION_KINDS, kind_of
from counterfoil.sql.logic.lineage import Lineage, Sources, trace_columns, written_sources
from counterfoil.sql.plan import Role

RESULT = ""
"""Stands for a table where values go to the result of a query."""
_CLAUSES: dict[str | None, Role] = {
    **dict.fromkeys(("on", "match_condition", "conflict_keys"), "join"),
    **dict.fromkeys(("where", "prewhere", "having", "qualify", "connect", "condition"), "filter"),
    **dict.fromkeys(("group", "distinct"), "group"),
    "order": "order",
}


class Place(NamedTuple):
    table: str
    column: str


class ColumnUse(NamedTuple):
    place: Place
    role: Role
    node: exp.Expr
    named: bool
    """False where a star, a NATURAL JOIN or a position reaches it, which a new name would not stop."""


@dataclass(slots=True)
class Flow:
    uses: list[ColumnUse] = field(default_factory=list)
    feeds: dict[Place, set[Place]] = field(default_factory=dict)
    """What each written column, or each column of the result, is computed from."""
    steers: dict[str, set[Place]] = field(default_factory=dict)
    """What decides which rows each written table, or the result, gets."""


def trace_flow(bound: Bound) -> Flow:
    flow, lineage = Flow(), trace_columns(bound)
    temporary: set[str] = set()
    in_session: set[Place] = set()  # What variables and temporary functions read may reach any later statement.
    for statement in bound.statements:
        uses = [use for scope in statement.scopes for use in _uses(lineage, scope)]
        flow.uses += uses
        steering = {use.place for use in uses if use.role in ("join", "filter", "group") or _picks_rows(use)}
        if kind_of(statement.statement.tree) in SESSION_KINDS:
            in_session |= {use.place for use in uses}
        steering |= in_session
        for name in _tables(statement) & temporary:
            steering |= flow.steers[name]
        for write in statement.writes:
            if table := write.target.table:
                name = table.qualified_name
                if write.creates_temporary(bound.script.dialect):
                    temporary.add(name)
                if write.kind != "update" or name in temporary:
                    flow.steers.setdefault(name, set()).update(steering)
                if name not in temporary:
                    _follow_write(flow, lineage, write, name, steering)
        if (root := statement.root) and not statement.writes:
            flow.steers[RESULT] = steering
            for number, (output, sources) in enumerate(zip(root.outputs, lineage.outputs[root], strict=True), 1):
                flow.feeds.setdefault(Place(RESULT, output.name or str(number)), set()).update(_places(sources))
    flow.steers = {name: places for name, places in flow.steers.items() if name not in temporary}
    passed_on = {place for places in flow.feeds.values() for place in places} - {use.place for use in flow.uses}
    flow.uses += (ColumnUse(place, "value", bound.statements[-1].statement.tree, False) for place in sorted(passed_on))
    return flow


def _uses(lineage: Lineage, scope: Scope) -> Iterator[ColumnUse]:
    def uses(sources: Sources, role: Role, node: exp.Expr, *, named: bool) -> Iterator[ColumnUse]:
        return (ColumnUse(place, role, node, named) for place in sorted(_places(sources)))

    for node in scope.nodes:
        if reference := lineage.bound.reference(node):
            yield from uses(lineage.of(reference), _role(node), node, named=True)
    for relation in scope.relations:
        join = relation.join_node or relation.node
        for side in (side for pair in relation.using for side in pair):
            yield from uses(lineage.of(side), "join", join, named=bool(join.args.get("using")))
    for key in scope.group_by:
        sources = lineage.of(key) if isinstance(key, Reference) else lineage.of_expression(key)
        yield from uses(sources, "group", scope.node.args["group"], named=False)
    for key in order.expressions if (order := scope.node.args.get("order")) else ():
        yield from uses(lineage.of_expression(key), "order", key, named=False)
    if _compares_whole_rows(scope.node):
        for sources in (each for part in scope.branches or (scope,) for each in lineage.outputs[part]):
            yield from uses(sources, "group", scope.node, named=False)


def _role(node: exp.Expr) -> Role:
    """The nearest enclosing clause decides, so what a subquery in WHERE selects is used to filter."""
    while node.parent:
        if (role := _CLAUSES.get(node.arg_key)) and not isinstance(node.parent, exp.Window | exp.Func):
            return "group" if isinstance(node.parent, exp.Distinct) else role
        node = node.parent
    return "value"


def _picks_rows(use: ColumnUse) -> bool:
    query = use.node.find_ancestor(exp.Query, exp.Update, exp.Delete) if use.role == "order" else None
    return bool(query and any(map(query.args.get, ("limit", "offset", "distinct"))))


def _compares_whole_rows(query: exp.Expr) -> bool:
    distinct = query.args.get("distinct")
    if isinstance(distinct, exp.Distinct):
        return not distinct.args.get("on")
    return bool(distinct) or isinstance(query, exp.Except | exp.Intersect)


def _follow_write(flow: Flow, lineage: Lineage, write: Write, table: str, steering: set[Place]) -> None:
    insert = write.node.args["then"] if isinstance(write.node, exp.When) else write.node
    named = write.kind == "update" or isinstance(insert.this, exp.Schema | exp.Tuple | exp.Paren)
    for assignment in write.assignments:
        place = Place(table, assignment.column.name)
        flow.uses.append(ColumnUse(place, "written", assignment.node, named or assignment.column.partition))
        flow.feeds.setdefault(place, set()).update(_places(written_sources(lineage, assignment.value, write.source)))
        if write.kind == "update":  # Its conditions decide values, and leave the rows as they are.
            flow.feeds[place] |= steering


def _tables(statement: BoundStatement) -> set[str]:
    return {each.table.qualified_name for scope in statement.scopes for each in scope.relations if each.table}


def _places(sources: Sources) -> set[Place]:
    return {Place(each.relation.table.qualified_name, each.column) for each in sources if each.relation.table}
