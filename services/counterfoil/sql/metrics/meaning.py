"""What each column of a query measures, in a form that two queries can be compared by.

Aliases, CTEs, the order of operands, rounding, casts and guards against NULL or zero make no difference. Nor do
conditions that only choose a period or some of the groups.
"""

from dataclasses import dataclass, field

from sqlglot import exp

from counterfoil.errors import Invalid
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.binding.model import Scope
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.metrics.algebra import Polynomial, StoredAggregate, Unfollowed
from counterfoil.sql.metrics.tracing import OutputTracer
from counterfoil.sql.script import parse_script


@dataclass(frozen=True, slots=True)
class Meaning:
    """Equal for two columns that measure the same thing."""

    text: str
    """An example is `SUM(orders.amount) FILTER (WHERE orders.status = 'paid') / COUNT(orders.*)`."""
    formula: str = field(compare=False)
    """The text without its filters."""
    shape: str = field(compare=False)
    """The formula with a `?` for each measure."""
    measures: tuple[StoredAggregate, ...] = field(compare=False)

    @property
    def filters(self) -> tuple[str, ...]:
        return tuple(sorted({condition.text for measure in self.measures for condition in measure.filters}))


@dataclass(frozen=True, slots=True)
class MeasuredOutput:
    name: str
    meaning: Meaning | None
    """This is None for a column that aggregates nothing, or in a way that cannot be followed, as a window does."""
    node: exp.Expr


def column_meanings(sql: str, catalog: Catalog) -> dict[str, Meaning]:
    """Returns, by name, the columns of a query that measure something. SQL that does not parse has none."""
    try:
        bound = bind(parse_script(sql, catalog.dialect), catalog)
    except Invalid:
        return {}
    root = bound.statements[-1].root if bound.statements else None
    tracer = OutputTracer(bound)
    outputs = (output_of(tracer, root, position) for position in range(len(root.outputs))) if root else ()
    return {output.name: output.meaning for output in outputs if output.meaning}


def output_of(tracer: OutputTracer, scope: Scope, position: int) -> MeasuredOutput:
    output = scope.outputs[position]
    try:
        meaning = _meaning(tracer.trace(scope, position))
    except (Unfollowed, RecursionError):
        meaning = None
    return MeasuredOutput(output.name, meaning, output.expression or scope.node)


def _meaning(value: Polynomial) -> Meaning | None:
    measures = value.measures
    if not measures or len(measures) < len(list(value.factors())):
        return None
    formula = value.written(lambda factor: factor.call if isinstance(factor, StoredAggregate) else factor.text)
    return Meaning(value.written(), formula, value.written(lambda _: "?"), tuple(measures))
