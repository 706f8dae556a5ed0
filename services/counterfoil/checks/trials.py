"""What the trials of a load share."""

from functools import lru_cache

from sqlglot import exp

from counterfoil.sql.binding.model import Bound
from counterfoil.sql.findings import Counterexample, Finding
from counterfoil.sql.rows.samples import with_samples
from counterfoil.sql.translation.program import ScratchProgram
from counterfoil.sql.translation.translate import translate


@lru_cache(maxsize=2)
def runnable(bound: Bound) -> tuple[Bound, ScratchProgram]:
    """The script with a value for every parameter, and its translation. Raises `Invalid`."""
    sampled = with_samples(bound)
    return sampled, translate(sampled)


def trial_finding(bound: Bound, code: str, node: exp.Expr, message: str, proof: Counterexample | None) -> Finding:
    """It stands at the statement that holds the node, and a confirmation lasts while no statement changes."""
    script = bound.script
    concerns = ";\n".join(each.tree.sql(script.dialect, comments=False, normalize=True) for each in script.statements)
    return Finding(code, "risk", "logic", message, *script.locate(node.root()), None, concerns, proof)
