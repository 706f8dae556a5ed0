"""A metric as arithmetic over aggregates, each of which belongs to one table."""

from dataclasses import dataclass, field

from sqlglot import exp

from counterfoil.errors import Invalid
from counterfoil.sql.binding.aggregates import bare_call, is_aggregate
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.logic.syntax import bare
from counterfoil.sql.metrics.expressions import bracketed, fault, parsed, resolved
from counterfoil.sql.metrics.fractions import with_true_division, with_true_values
from counterfoil.sql.metrics.model import Definition, Registry

MOST_PARTS = 500


@dataclass(frozen=True, slots=True)
class MetricAggregate:
    metric: Definition
    call: exp.Expr
    is_whole: bool
    """The metric is this call and nothing more."""


@dataclass
class Formulas:
    """In a formula, the placeholder named n stands for `aggregates[n]`."""

    registry: Registry
    catalog: Catalog
    aggregates: list[MetricAggregate] = field(default_factory=list)
    used: dict[Definition, None] = field(default_factory=dict)
    _parts: int = 0

    def of(self, metric: Definition, within: tuple[str, ...] = ()) -> exp.Expr:
        self.used[metric] = None
        self._parts += 1
        if metric.name in within:
            raise fault(metric, f"it is computed from itself ({' > '.join((*within, metric.name))})")
        if self._parts > MOST_PARTS or len(within) > 20:
            raise Invalid("too_large", f"these metrics have more than {MOST_PARTS} parts or 20 levels; ask for fewer")
        if metric.table:
            tree = resolved(metric, metric.expr, self.catalog)
            formula = tree.transform(lambda node: self._set_aside(metric, node, node == tree))
            if formula.find(exp.Column) or not formula.find(exp.Placeholder):
                raise fault(metric, "every column must be inside an aggregate, as in SUM(amount)")
            return with_true_division(formula, self.catalog.dialect)
        tree = parsed(metric, metric.expr, self.catalog.dialect)
        if any(map(is_aggregate, tree.walk())) or not tree.find(exp.Column):
            raise fault(metric, "give the `table` that it aggregates, or compute it from the names of other metrics")
        tree = with_true_division(tree, self.catalog.dialect)
        return bare(tree.transform(lambda node: self._expand(node, (*within, metric.name))))

    def _set_aside(self, metric: Definition, node: exp.Expr, is_whole: bool) -> exp.Expr:
        if not is_aggregate(bare_call(node)):
            return node
        aggregate = MetricAggregate(metric, with_true_values(node.copy(), self.catalog.dialect), is_whole)
        if aggregate not in self.aggregates:
            self.aggregates.append(aggregate)
        return exp.Placeholder(this=str(self.aggregates.index(aggregate)))

    def _expand(self, node: exp.Expr, within: tuple[str, ...]) -> exp.Expr:
        if not isinstance(node, exp.Column):
            return node
        formula = self.of(self.registry.get("metric", ".".join(part.name for part in node.parts)), within)
        calls = [bare_call(self.aggregates[int(each.name)].call) for each in formula.find_all(exp.Placeholder)]
        # A day without refunds must not make `revenue - refunds` unknown.
        if _is_added(node) and _is_total(formula, calls):
            return exp.Coalesce(this=formula, expressions=[exp.Literal.number(0)])
        return bracketed(formula)


def _is_added(node: exp.Expr) -> bool:
    """It is a term of a sum or difference, perhaps in brackets, negated or scaled by a number."""
    parent = node.parent
    if isinstance(parent, exp.Mul | exp.Div):
        is_scaled = len(list(parent.find_all(exp.Column, exp.Placeholder))) == 1
        return is_scaled and (isinstance(parent, exp.Mul) or node is parent.this) and _is_added(parent)
    return _is_added(parent) if isinstance(parent, exp.Paren | exp.Neg) else isinstance(parent, exp.Add | exp.Sub)


def _is_total(formula: exp.Expr, calls: list[exp.Expr]) -> bool:
    is_ratio = any(division.expression.find(exp.Placeholder) for division in formula.find_all(exp.Div))
    return all(isinstance(call, exp.Sum) for call in calls) and not (is_ratio or formula.find(exp.Coalesce))
