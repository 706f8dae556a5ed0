"""Relations that no condition links, so that every row meets every row."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Relation, Scope
from counterfoil.sql.findings import Finding
from counterfoil.sql.logic.keys.block import Block
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.syntax import conditions, conjuncts, label, nodes_of, sides
from counterfoil.sql.logic.wording import finding, row_sources


def missing_join_condition(derivation: Derivation) -> Iterator[Finding]:
    bound = derivation.bound
    for scope, block in derivation.blocks.items():
        if len(scope.relations) < 2 or not _is_resolved(bound, scope):
            continue
        islands = _islands(block)
        many = [island for island in islands if not all(_is_harmless(block, relation) for relation in island)]
        for island in many[1:]:
            alone, rest = label(island[0]), label(many[0][0])
            message = f"no condition links {alone} to {rest}, so every row of one is paired with every row of the other"
            suggestion = "add the join condition, or write CROSS JOIN if every pair is meant"
            yield finding(
                bound, "missing_join_condition", "risk", island[0].node, message, suggestion, *row_sources(scope)
            )


def _is_resolved(bound: Bound, scope: Scope) -> bool:
    """A name that is unknown might be the link."""
    is_open = any(relation.open for relation in scope.relations)
    return not (is_open or bound.unresolved) or all(map(bound.reference, nodes_of(scope, exp.Column)))


def _islands(block: Block) -> list[list[Relation]]:
    scope = block.scope
    links = [block.relations_used(condition) for condition in conditions(scope)]
    for position, relation in enumerate(scope.relations):
        links += [{theirs.relation, relation} for theirs, _ in relation.using if theirs.relation]
        if position and _is_deliberate(block, relation):
            links.append({relation, scope.relations[position - 1]})
    island = {relation: {relation} for relation in scope.relations}
    for link in links:
        merged = set().union(*(island.get(relation, ()) for relation in link))
        island |= dict.fromkeys(merged, merged)
    members: dict[int, list[Relation]] = {}
    for relation in scope.relations:
        members.setdefault(id(island[relation]), []).append(relation)
    return list(members.values())


def _is_deliberate(block: Block, relation: Relation) -> bool:
    """CROSS JOIN, `ON TRUE`, an ON that looks a row up by a constant, and anything lateral."""
    node = relation.join_node
    if relation.condition and not relation.condition.find(exp.Column):
        return True
    if any(_pins_a_constant(block, relation, test) for test in conjuncts(relation.condition)):
        return True
    if not (relation.table or relation.scope) or block.placed[relation].shape.parameters:
        return True
    return node is not None and (node.method == "POSITIONAL" or (node.kind == "CROSS" and _says_cross(block, relation)))


def _pins_a_constant(block: Block, relation: Relation, test: exp.Expr) -> bool:
    is_own = isinstance(test, exp.EQ) and block.relations_used(test) == {relation}
    return is_own and any(not side.find(exp.Column) for side in sides(test)[0])


def _says_cross(block: Block, relation: Relation) -> bool:
    """Some dialects parse a comma as CROSS JOIN, so only the text can tell."""
    starts = [start for part in relation.node.walk() if (start := part.meta_get("start")) is not None]
    before = block.bound.script.sql[: min(starts, default=0)].upper()
    return before.rfind("CROSS") > before.rfind(",")


def _is_harmless(block: Block, relation: Relation) -> bool:
    """It has one row, or is a list written out in the query, or may be either for all that can be told."""
    placed = block.placed[relation]
    if relation.scope and not placed.shape.parts and not relation.scope.relations:
        return True
    if block.follows(block.filtered | block.same_call) & placed.row:
        return True
    # A lookup by name, as in `FROM orders, regions r WHERE r.name = 'EU'`, is pinned although no key says so.
    return bool(relation.scope and block.follows(block.filtered) & placed.attributes & ~block.follows(0))
