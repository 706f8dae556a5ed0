"""Ways of keeping the latest row of each group that compare a table with itself."""

from sqlglot import exp

from counterfoil.sql.binding.model import Field, Reference, Relation, Scope
from counterfoil.sql.logic.keys.block import Block
from counterfoil.sql.logic.keys.dependencies import Facts, together
from counterfoil.sql.logic.syntax import bare, conjuncts, filters, null_tested, ordering, sides


def assume_same_row(block: Block, member: exp.Expr, query: Scope, output: Field, when: Facts) -> None:
    """A key equal to an output of `SELECT MAX(id) FROM the_same_table GROUP BY k` leaves one row for each k."""
    own, chosen = block.bound.reference(bare(member)), output.expression
    if not (own and own.relation in block.placed and isinstance(chosen, (exp.Max, exp.Min))):
        return
    twin, table = block.bound.reference(bare(chosen.this)), own.relation.table
    if not (twin and _are_twins(own, twin) and table and (own.field.name,) in table.keys):
        return
    keys = [key for key in query.group_by if isinstance(key, Reference) and key.relation is twin.relation]
    if len(keys) == len(query.group_by):
        fields = {field.name: field for field in own.relation.fields}
        group = block.attributes(Reference(own.relation, fields[key.field.name], block.scope) for key in keys)
        block.dependencies.add(when | group, block.column(own).attribute)


def assume_none_later(block: Block, conditions: list[exp.Expr], when: Facts) -> None:
    """A row with no later twin, by NOT EXISTS or by an outer join that found none, has its group's greatest value."""
    for condition in conditions:
        if isinstance(condition, exp.Not) and isinstance(exists := bare(condition.this), exp.Exists):
            scope = block.bound.scope_of(exists.this)
            if scope and len(scope.relations) == 1:
                _assume_greatest(block, scope.relations[0], filters(scope), when)
        elif isinstance(condition, (exp.GTE, exp.LTE)) and isinstance(condition.expression, exp.All):
            _assume_extreme(block, bare(condition.this), condition.expression.this, when)
        elif tested := null_tested(condition):
            for twin in block.relations_used(tested):
                if twin.join == "left":
                    _assume_greatest(block, twin, conjuncts(twin.condition), when)


def _assume_extreme(block: Block, column: exp.Expr, query: exp.Expr, when: Facts) -> None:
    """`x >= ALL (SELECT x FROM the_same_table WHERE ...)` is `x = MAX(x)`."""
    own, scope = block.bound.reference(column), block.bound.scope_of(query)
    twin = scope.outputs[0].source if scope and scope.outputs else None
    if own and twin and scope in block.shapes and _are_twins(own, twin):
        group = block.attributes(parameter for parameter, _ in block.shapes[scope].parameters)
        block.dependencies.add(when | group, block.value(column).attribute)


def _assume_greatest(block: Block, twin: Relation, conditions: list[exp.Expr], when: Facts) -> None:
    group: list[Facts] = []
    ordered: list[Facts] = []
    for condition in conditions:
        if isinstance(condition, exp.EQ) and (attribute := _compared(block, twin, condition)):
            group.append(attribute)
        elif isinstance(condition, exp.Or):
            # The tie-break: `b.at > a.at OR (b.at = a.at AND b.id > a.id)`.
            ordered += [_compared(block, twin, node) for node in condition.find_all(exp.LT, exp.GT)]
        elif (compared := ordering(condition)) and compared[2] and (attribute := _compared(block, twin, condition)):
            ordered.append(attribute)
    if ordered:
        # A NULL is never earlier than anything, so rows with one all stay.
        block.dependencies.add(when | together(group) | together(ordered) << 1, together(ordered))


def _compared(block: Block, twin: Relation, comparison: exp.Expr) -> Facts:
    """The block's column that is compared with the same column of the twin."""
    for one, other in sides(comparison):
        own, theirs = block.bound.reference(one), block.bound.reference(other)
        if own and theirs and theirs.relation is twin and own.scope is block.scope and _are_twins(own, theirs):
            return block.column(own).attribute
    return 0


def _are_twins(one: Reference, other: Reference) -> bool:
    first, second = one.relation, other.relation
    if not (first and second) or first is second or one.field.name != other.field.name:
        return False
    return (first.table or first.scope) is (second.table or second.scope)
