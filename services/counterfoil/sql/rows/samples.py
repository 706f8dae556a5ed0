"""Values for the parameters that have none, so that a script can run on generated rows."""

from datetime import timedelta

from sqlglot import exp

from counterfoil.sql.binding.constants import bound_again, with_constants
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.parameters import Parameter
from counterfoil.sql.rows.puzzle import NAMED_LIKE_A_DAY, NAMED_LIKE_A_MOMENT
from counterfoil.sql.script import SAMPLE_BIZDATE


def with_samples(bound: Bound) -> Bound:
    """The same script when every parameter has a value. Raises `Invalid`."""
    samples: dict[str, Parameter] = {}
    for statement in bound.script.statements:
        for node in statement.tree.find_all(exp.Placeholder):
            name = node.name.removeprefix("_")
            if samples.get(name) != SAMPLE_BIZDATE:
                samples[name] = _sample(name, node, bound)
    if not samples:
        return with_constants(bound)
    ends = {
        name for name, value in samples.items() if value == SAMPLE_BIZDATE and name.lower().startswith(("end", "to"))
    }
    samples |= dict.fromkeys(ends, SAMPLE_BIZDATE + timedelta(days=1))
    return bound_again(bound, bound.script.sql, {**samples, **bound.script.values})


def _sample(name: str, node: exp.Expr, bound: Bound) -> Parameter:
    beside = [node.parent, *node.parent.iter_expressions()] if node.parent else []
    kinds = {bound.type_of(other).kind for other in beside}
    is_compared = isinstance(node.parent, exp.Predicate | exp.Cast)
    if (
        (is_compared and kinds & {"date", "timestamp"})
        or NAMED_LIKE_A_DAY.search(name)
        or NAMED_LIKE_A_MOMENT.search(name)
    ):
        return SAMPLE_BIZDATE
    return "1" if "text" in kinds else 1
