"""The columns that a GROUP BY settles without naming them, as far as each engine works that out."""

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Reference, Relation, Scope


def determined_columns(bound: Bound, scope: Scope) -> set[Reference]:
    dialect = bound.script.dialect
    follows_joins = dialect in ("mysql", "sqlite")
    settled = {key for key in scope.group_by if isinstance(key, Reference)}
    equal = [pair for relation in scope.relations for pair in relation.using]
    if follows_joins:
        equal += _equalities(bound, scope, settled)
    size = -1
    while size != len(settled):
        size = len(settled)
        settled.update(side for pair in equal if not settled.isdisjoint(pair) for side in pair)
        for relation in scope.relations if follows_joins or dialect == "postgres" else ():
            names = {column.field.name for column in settled if column.relation is relation}
            if _is_key(names, relation, follows_joins):
                settled.update(Reference(relation, field, scope) for field in relation.fields)
    return settled


def _is_key(names: set[str], relation: Relation, any_key: bool) -> bool:
    table = relation.table
    if table is None or table.kind == "view":
        # MySQL carries keys through subqueries and views. We do not follow it, and so assume the best.
        return any_key and (
            bool(names) or bool(relation.scope and relation.scope.is_grouped and not relation.scope.group_by)
        )
    keys = (table.primary_key, *(table.unique_keys if any_key else ()))
    return any(key and names.issuperset(key) for key in keys)


def _equalities(bound: Bound, scope: Scope, settled: set[Reference]) -> list[tuple[Reference, Reference]]:
    """The pairs of columns that WHERE and ON equate. A column that equals a constant is added to `settled`."""
    where = scope.node.args.get("where")
    pending = [where and where.this, *(relation.condition for relation in scope.relations)]
    pairs = []
    while pending:
        node = pending.pop()
        if isinstance(node, exp.And | exp.Paren):
            pending += node.iter_expressions()
        elif isinstance(node, exp.EQ):
            left, right = bound.reference(node.left), bound.reference(node.right)
            if left and right and left.scope is right.scope:
                pairs.append((left, right))
            for column, other in ((left, node.right), (right, node.left)):
                references = (bound.reference(part) for part in other.find_all(exp.Column))
                if column and not any(reference and reference.scope is scope for reference in references):
                    settled.add(column)
    return pairs
