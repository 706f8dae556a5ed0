"""A count that also counts what is not there: the unmatched row of an outer join, or a condition's false cases."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.aggregates import whole_call
from counterfoil.sql.binding.model import Bound, Reference, Relation
from counterfoil.sql.logic.conventions import identifies_rows
from counterfoil.sql.logic.keys.block import Block
from counterfoil.sql.logic.keys.dependencies import not_null
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.repairs import Repair
from counterfoil.sql.logic.syntax import bare, conjuncts, label, sides
from counterfoil.sql.logic.wording import finding, quoted, row_sources, written


def counts_too_much(derivation: Derivation) -> Iterator[Repair]:
    for block in derivation.blocks.values():
        for count in block.scope.aggregates:
            if isinstance(count, exp.Count) and count.this:
                yield from _false_cases(derivation.bound, count)
                yield from _unmatched_rows(block, count)


def _false_cases(bound: Bound, count: exp.Count) -> Iterator[Repair]:
    value, repaired = bare(count.this), count.copy()
    otherwise = value.args.get("default" if isinstance(value, exp.Case) else "false")
    if isinstance(value, (exp.Case, exp.If)) and isinstance(otherwise, exp.Literal | exp.Boolean):
        if any(isinstance(branch.args["true"], exp.Null) for branch in value.args.get("ifs") or [value]):
            return
        bare(repaired.this).set(otherwise.arg_key or "", None if isinstance(value, exp.Case) else exp.null())
    elif isinstance(value, exp.Predicate):
        repaired.set("this", exp.case().when(value, "1"))
    else:
        return
    message = f"{quoted(bound, count)} counts every value but NULL, so it also counts the rows that fail its condition"
    suggestion = "give NULL for those rows, as COUNT(CASE WHEN ... THEN 1 END) does"
    found = finding(bound, "counts_false_cases", "risk", count, message, suggestion)
    fails = exp.Count(this=exp.case().when(exp.paren(repaired.this).is_(exp.null()), "1"))
    yield Repair(found, count, repaired, row_hint=fails)


def _unmatched_rows(block: Block, count: exp.Count) -> Iterator[Repair]:
    bound, scope = block.bound, block.scope
    outer = [relation for relation in scope.relations if relation.join == "left"]
    if not (outer and scope.group_by) or isinstance(count.this, exp.Distinct) or whole_call(count) is not count:
        return
    is_of_rows = isinstance(count.this, (exp.Star, exp.Literal, exp.Column))
    if not is_of_rows or any(relation.optional for relation in block.relations_used(count)):
        return
    if count.find_ancestor(exp.Case, exp.If, exp.Having, exp.Sub):
        return
    for relation in outer:
        if link := _link_to_many(block, relation):
            repaired = exp.Count(this=exp.column(link.field.name, relation.name or None))
            message = f"{quoted(bound, count)} gives 1, not 0, for a row that has no match in {label(relation)}"
            suggestion = written(bound, repaired)
            found = finding(bound, "counts_unmatched_row", "risk", count, message, suggestion, *row_sources(scope))
            yield Repair(found, count, repaired)
            return


def _link_to_many(block: Block, relation: Relation) -> Reference | None:
    """The relation's join column, if each group is one row of the other side together with its matches."""
    bound, placed = block.bound, block.placed[relation]
    tests = [test for test in conjuncts(relation.condition) if isinstance(test, exp.EQ)]
    pairs = [(bound.reference(theirs), bound.reference(own)) for test in tests for theirs, own in sides(test)]
    links = [(theirs, own) for theirs, own in (*pairs, *relation.using) if theirs and own and own.relation is relation]
    known = block.follows(block.filtered | block.same_call | block.group_keys)
    others = [each.row for other, each in block.placed.items() if other is not relation]
    is_one_match = block.follows(block.filtered | block.same_call | sum(others)) & placed.row
    is_always_matched = block.follows(block.filtered) & not_null(placed.row)
    if is_one_match or is_always_matched or block.group_keys & placed.attributes:
        return None
    for theirs, own in links:
        value = block.value(theirs)
        cell = value.cell
        if cell and not cell.table.keys and value.attribute & known and identifies_rows(cell.table, cell.column):
            return own
    return links[0][1] if links and all(known & row for row in others) else None
