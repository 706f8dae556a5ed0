"""What a DELETE is for: to clear the rows that the run loads again, to purge old ones, or something else."""

from dataclasses import dataclass
from datetime import date

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Write
from counterfoil.sql.expectations.bounds import CLOCKS, RANGES, Condition
from counterfoil.sql.expectations.spelling import spelled
from counterfoil.sql.logic.loads import constant_day
from counterfoil.sql.logic.syntax import conjuncts, ordering, references, sides
from counterfoil.sql.probes import DayFormat


@dataclass(frozen=True, slots=True)
class Deletion:
    clears: tuple[Condition, ...] = ()
    """No row that meets one of these is left."""
    purges: bool = False
    takes_others: bool = False
    """It also deletes by key, or by some other test that says nothing of the day."""


def deletion_of(bound: Bound, write: Write) -> Deletion:
    node = write.node
    if not isinstance(node, exp.Delete) or write.scope is None or len(write.scope.relations) != 1:
        return Deletion(takes_others=True)
    branches = conjuncts(node.args.get("where"), exp.Or)
    others = [branch for branch in branches if not _is_purge(bound, branch, node)]
    clears = [] if node.args.get("limit") else [found for branch in others if (found := _cleared(bound, branch))]
    return Deletion(tuple(clears), len(others) < len(branches), len(clears) < len(others))


def _is_purge(bound: Bound, branch: exp.Expr, delete: exp.Expr) -> bool:
    """It takes what is older than some day before the bizdate, or one old day that no other statement speaks of."""
    moving = [test for test in conjuncts(branch) if _moves(bound, test) or _days(bound, test)]
    days = [day for test in moving for day in _days(bound, test)]
    if not moving or any(day >= bound.script.bizdate for day in days):
        return False
    if all(map(_is_cut_off, moving)):
        return True
    trees = (each.tree for each in bound.script.statements if each.tree is not delete)
    loaded = [day for tree in trees if not isinstance(tree, exp.Delete) for day in _days(bound, tree)]
    return all(_is_an_earlier_day(bound, test) for test in moving) and bool(days and loaded) and max(days) < min(loaded)


def _cleared(bound: Bound, branch: exp.Expr) -> Condition | None:
    moving = [test for test in conjuncts(branch) if _moves(bound, test)]
    is_range = all(isinstance(test, (exp.EQ, exp.In, exp.Like, *RANGES)) for test in moving)
    if not is_range or all(map(_is_cut_off, moving)) or branch.find(exp.Query, exp.Rand):
        return None
    script, columns = bound.script, list(branch.find_all(exp.Column))
    text = spelled(script, branch, {column: column.this.sql(script.dialect) for column in columns})
    named = sorted({found.field.name for found in references(bound, branch)})
    equalities = (pair for test in conjuncts(branch) if isinstance(test, exp.EQ) for pair in sides(test))
    fixed = (bound.reference(own) for own, other in equalities if not other.find(exp.Column))
    return Condition(text, tuple(named), tuple(each.field.name for each in fixed if each)) if text and named else None


def _moves(bound: Bound, test: exp.Expr) -> bool:
    """Whether it depends on a placeholder or on the clock."""
    return bool(test.find(*CLOCKS)) or "${" in (spelled(bound.script, test) or "")


def _is_an_earlier_day(bound: Bound, test: exp.Expr) -> bool:
    """The first day of a month is earlier than the bizdate too, and yet is the one that a run loads."""
    counts_back = "-" in (spelled(bound.script, test) or "") or test.find(exp.DateSub)
    return isinstance(test, exp.EQ) and bool(counts_back) and not test.find(exp.DateTrunc, exp.TimestampTrunc)


def _is_cut_off(test: exp.Expr) -> bool:
    compared = ordering(test)
    return compared is not None and bool(compared[0].find(exp.Column)) and not compared[1].find(exp.Column)


def _days(bound: Bound, node: exp.Expr) -> list[date]:
    """The days for which its largest constant parts stand."""
    if isinstance(node, exp.Condition) and not isinstance(node, exp.Predicate | exp.Connector):
        if isinstance(node, exp.Literal) and (written := DayFormat.of(node.name)):
            return [day] if (day := written.read(node.name)) else []
        if moment := constant_day(bound, node):
            return [moment.date()]
    return [day for part in node.iter_expressions() for day in _days(bound, part)]
