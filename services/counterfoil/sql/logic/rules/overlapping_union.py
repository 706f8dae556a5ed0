"""Two operands of UNION ALL that take the same columns of one table, under conditions that one row can both meet."""

from collections.abc import Iterator
from itertools import combinations

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Scope
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.repairs import Repair
from counterfoil.sql.logic.syntax import label
from counterfoil.sql.logic.wording import finding, quoted
from counterfoil.sql.rows.generate import one_row_can_pass

MAX_BRANCHES = 12


def overlapping_union(derivation: Derivation) -> Iterator[Repair]:
    bound = derivation.bound
    for scope in derivation.shapes:
        if not isinstance(scope.node, exp.Union) or scope.node.args.get("distinct"):
            continue
        for first, second in combinations(filter(_only_filters, scope.branches[:MAX_BRANCHES]), 2):
            if _take_the_same(first, second) and one_row_can_pass(bound, first, second):
                yield _report(bound, first, second)
                break


def _only_filters(branch: Scope) -> bool:
    """Whether the operand does nothing but pass on stored columns of some rows of one table."""
    is_plain = len(branch.relations) == 1 and all(output.source for output in branch.outputs)
    is_reduced = branch.is_grouped or any(branch.node.args.get(clause) for clause in ("distinct", "limit", "qualify"))
    return is_plain and not is_reduced and bool(branch.relations[0].table and branch.node.args.get("where"))


def _take_the_same(first: Scope, second: Scope) -> bool:
    one, other = ((each.relations[0].table, [o.origin.column for o in each.outputs]) for each in (first, second))
    return one == other


def _report(bound: Bound, first: Scope, second: Scope) -> Repair:
    earlier, later = (branch.node.args["where"].this for branch in (first, second))
    message = (
        f"a row of {label(first.relations[0])} can meet both {quoted(bound, earlier)} and {quoted(bound, later)}, "
        "and UNION ALL then gives it twice"
    )
    suggestion = "join the two conditions with OR in one SELECT, or make them exclude each other"
    found = finding(bound, "overlapping_union", "risk", later, message, suggestion, earlier)
    taken = earlier.copy()
    for column in taken.find_all(exp.Column):
        column.set("table", None)
    is_new = exp.not_(exp.Coalesce(this=taken.copy(), expressions=[exp.false()]))
    return Repair(found, later, exp.and_(later, is_new), "with each row taken once", row_hint=exp.and_(later, taken))
