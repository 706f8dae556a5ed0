"""What a rule yields: a finding that has a node instead of a place in the text."""

from dataclasses import dataclass

from sqlglot import exp
from sqlglot.tokenizer_core import Token

from counterfoil.sql.findings import Severity


@dataclass(frozen=True, slots=True)
class NodeFault:
    code: str
    node: exp.Expr | Token
    message: str
    suggestion: str | None = None
    severity: Severity = "error"
    concerns: str = ""
    """The SQL that a risk arises from. When this is empty, it is the SQL of `node`."""
