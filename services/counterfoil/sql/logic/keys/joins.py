"""Adding a relation to a block."""

from sqlglot import exp

from counterfoil.sql.binding.model import Relation
from counterfoil.sql.logic.keys.block import Block, OuterSide, PlacedShape
from counterfoil.sql.logic.keys.conditions import assume
from counterfoil.sql.logic.keys.dependencies import Facts, Rule, not_null, together
from counterfoil.sql.logic.keys.shape import RelationShape, RowPart, ShapeValue
from counterfoil.sql.logic.syntax import conjuncts, references, sides


def join(block: Block, relation: Relation, shape: RelationShape) -> None:
    dependencies = block.dependencies
    earlier = list(block.placed.values())
    left_rows = together(placed.row for placed in earlier)
    left = together(placed.attributes for placed in earlier) | together(side.matched for side in block.sides)
    start = len(dependencies.rules)
    placed = block.placed[relation] = block.place(shape)
    _record_parts(block, relation, placed)
    if relation.join in ("semi", "anti"):
        dependencies.add(0, placed.row)
        return

    middle = len(dependencies.rules)
    condition = relation.condition
    assume(block, conjuncts(condition), 0)
    pairs = [(block.value(theirs), block.column(own)) for theirs, own in relation.using]
    for one, other in pairs:
        dependencies.equate(one.attribute, other.attribute, 0)
        dependencies.add(0, not_null(one.attribute | other.attribute))
    if _takes_one_match(relation):
        dependencies.add(left_rows, placed.row)
    if relation.join not in ("left", "right", "full"):
        return

    compared = together(one.attribute | other.attribute for one, other in pairs)
    if condition:
        compared |= block.attributes(
            found for found in references(block.bound, condition) if found.scope is block.scope
        )
    if shape.parameters or (not relation.table and not relation.scope):
        compared |= left_rows
    rules = dependencies.rules
    _join_outer(
        block, relation, (left, rules[:start]), (placed.attributes, rules[start:middle]), rules[middle:], compared
    )
    if relation.join == "full":
        _merge_keys(block, relation, pairs, left_rows, placed)


def _record_parts(block: Block, relation: Relation, placed: PlacedShape) -> None:
    shape = placed.shape
    is_keyless = relation.table and not (relation.table.keys or shape.parts) and any(v.cell for v in shape.values)
    columns = placed.attributes & ~placed.row if is_keyless else 0
    block.parts.append(RowPart(relation, block.scope, shape, placed.row, placed.attributes, columns))
    block.parts += [part.renumbered(placed.move) for part in shape.parts]


def _takes_one_match(relation: Relation) -> bool:
    node = relation.join_node
    return node is not None and (node.method == "ASOF" or node.kind == "ANY" or bool(node.args.get("match_condition")))


def _join_outer(
    block: Block,
    relation: Relation,
    left: tuple[Facts, list[Rule]],
    right: tuple[Facts, list[Rule]],
    on: list[Rule],
    compared: Facts,
) -> None:
    """Rewrite an inner join's rules for the rows that an outer join adds.

    Two rows that are both matched obey the old rules, and two that are both unmatched agree on the whole side. So
    what an old rule says about that side holds whenever the rows are alike in being matched or not.
    """
    dependencies = block.dependencies
    when_matched = dependencies.closure(0)
    is_optional = relation.join != "left", relation.join != "right"
    markers = [dependencies.attribute() if optional else 0 for optional in is_optional]
    rules = [(given | not_null(together(markers)), follows) for given, follows in on]
    for (attributes, own), matched, other in zip((left, right), markers, markers[::-1], strict=True):
        if not matched:
            rules += own
            continue
        dependencies.rules = own
        certain = dependencies.closure(0) if other else when_matched
        # A rule about an inner outer join's side already allows for NULL rows, and copying it would double it.
        inner = dependencies.markers
        rules += [(given if given & inner else given | not_null(matched), follows) for given, follows in own]
        rules += _alike([rule for rule in own if not rule[0] & inner], certain, matched, attributes)
        rules += _alike(on, when_matched, matched | not_null(other), attributes)
        rules += (compared & ~attributes | not_null(other), matched), (not_null(matched), matched)
        side = OuterSide(matched, attributes, certain >> 1 & attributes)
        dependencies.triggers += (side.required, matched), (not_null(attributes), not_null(matched))
        block.sides.append(side)
    dependencies.rules = rules
    dependencies.markers |= together(markers)


def _alike(rules: list[Rule], certain: Facts, given: Facts, attributes: Facts) -> list[Rule]:
    # A rule that needs one of the side's values not to be NULL applies only to matched rows anyway.
    general = [(needs & ~certain, follows) for needs, follows in rules if not needs & ~certain & not_null(attributes)]
    carried = [(given | needs, follows & attributes & ~certain) for needs, follows in general]
    return [(given, certain & attributes), *(rule for rule in carried if rule[1])]


def _merge_keys(
    block: Block, relation: Relation, using: list[tuple[ShapeValue, ShapeValue]], left: Facts, right: PlacedShape
) -> None:
    """In a FULL JOIN of two sides by their keys, the COALESCE of each pair of key columns is a key."""
    dependencies = block.dependencies
    left_side, right_side = block.sides[-2:]
    pairs = list(using)
    merged = [block.coalesced(list(pair), in_any_order=True) for pair in using]
    block.merged |= {theirs: value for (theirs, _), value in zip(relation.using, merged, strict=True)}
    equalities = [test for test in conjuncts(relation.condition) if isinstance(test, (exp.EQ, exp.NullSafeEQ))]
    for theirs, own in (pair for test in equalities for pair in sides(test)):
        parts = [theirs.this, *theirs.expressions] if isinstance(theirs, exp.Coalesce) else [theirs]
        if block.value(own).attribute & right.attributes and not block.attributes(parts) & ~left_side.attributes:
            pairs.append((block.value(theirs), block.value(own)))
            merged.append(block.coalesced([block.value(part) for part in (*parts, own)], in_any_order=True))
    lefts, rights = (together(pair[side].attribute for pair in pairs) for side in (0, 1))
    for (one, other), value in zip(pairs, merged, strict=True):
        dependencies.equate(value.attribute, one.attribute, not_null(left_side.matched))
        dependencies.equate(value.attribute, other.attribute, not_null(right_side.matched))
    key = together(value.attribute for value in merged)
    both = (lefts, not_null(left_side.matched), left), (rights, not_null(right_side.matched), right.row)
    if all(dependencies.implies(columns | not_null(columns) | present, row) for columns, present, row in both):
        dependencies.add(key | not_null(key), left | right.row)
    # Rows whose key is NULL match nothing, so each side may bring its own.
    if all(dependencies.implies(present, not_null(columns)) for columns, present, _ in both):
        dependencies.add(0, not_null(key))
