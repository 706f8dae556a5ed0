"""Findings about a load as a whole."""

from sqlglot import exp

from counterfoil.sql.binding.model import Bound
from counterfoil.sql.findings import Counterexample, Finding


def trial_finding(bound: Bound, code: str, node: exp.Expr, message: str, proof: Counterexample | None) -> Finding:
    """It stands at the statement that holds the node, and a confirmation lasts while no statement changes."""
    script = bound.script
    concerns = ";\n".join(each.tree.sql(script.dialect, comments=False, normalize=True) for each in script.statements)
    return Finding(code, "risk", "logic", message, *script.locate(node.root()), None, concerns, proof)
