"""A WHERE or a later inner join that rejects the very rows that an outer join keeps."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Relation, Scope
from counterfoil.sql.findings import Finding
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.syntax import conjuncts, filters, label, not_null_tested, relations_used, strict_columns
from counterfoil.sql.logic.wording import finding, quoted


def outer_join_undone(derivation: Derivation) -> Iterator[Finding]:
    bound = derivation.bound
    for scope in derivation.blocks:
        optional = {relation for relation in scope.relations if relation.optional and _is_plain(relation)}
        if not optional:
            continue
        # A filter that is only a test for NULL asks for the matched rows on purpose.
        for condition in filters(scope):
            if tested := not_null_tested(condition):
                optional -= relations_used(bound, scope, tested)
        for condition in (*_inner_conditions(scope), *filters(scope)):
            for relation in sorted(_required(bound, condition) & optional, key=scope.relations.index):
                optional.remove(relation)
                name = label(relation)
                message = (
                    f"{quoted(bound, condition)} drops the rows with no match in {name}, which the outer join kept"
                )
                in_join = isinstance(condition.find_ancestor(exp.Join, exp.Where), exp.Join)
                remedy = "make this an outer join too" if in_join else "move the condition into ON"
                suggestion = f"{remedy} to keep them, or write an inner join"
                joins = [each.join_node for each in scope.relations if each.join_node and each.join != "inner"]
                yield finding(bound, "outer_join_undone", "risk", condition, message, suggestion, *joins)


def _inner_conditions(scope: Scope) -> list[exp.Expr]:
    """Returns the conditions of the inner joins that are not themselves inside an outer join's optional side."""
    inner = (relation for relation in scope.relations if relation.join == "inner" and relation.join_node)
    return [part for relation in inner if not relation.optional for part in conjuncts(relation.condition)]


def _is_plain(relation: Relation) -> bool:
    return bool(relation.table or relation.scope)


def _required(bound: Bound, condition: exp.Expr) -> set[Relation]:
    """The relations without whose row the condition cannot be true."""
    if isinstance(condition, exp.Or):
        return set.intersection(*(_required(bound, option) for option in conjuncts(condition, exp.Or)))
    if isinstance(condition, exp.And):
        return set().union(*(_required(bound, part) for part in conjuncts(condition)))
    found = [(column, bound.reference(column)) for column in strict_columns(condition)]
    return {each.relation for column, each in found if each and each.relation and (column.table or not each.is_merged)}
