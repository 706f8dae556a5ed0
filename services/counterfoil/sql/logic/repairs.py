"""A finding that comes with a change to the SQL, so that running both versions can show the fault on rows."""

from dataclasses import dataclass

from sqlglot import exp

from counterfoil.sql.binding.constants import bound_again
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.findings import Finding


@dataclass(frozen=True, slots=True)
class Repair:
    finding: Finding
    node: exp.Expr
    """The part of the script that is at fault."""
    replacement: exp.Expr
    """What its author probably meant. It shares no node with the script."""
    description: str = ""
    """How an explanation introduces the repaired version, where quoting the replacement would not read well."""
    days_late: int = 0
    """The fault shows only when the script runs this many days after it was due."""
    row_hint: exp.Expr | None = None
    """Rows that are generated for the script with this in the node's place are likely to show the fault."""


def replaced(root: exp.Expr, node: exp.Expr, replacement: exp.Expr) -> exp.Expr:
    """A copy of a tree with one of its nodes replaced."""
    if root is node:
        return replacement.copy()
    copy = root.copy()
    twin = next(new for old, new in zip(root.walk(), copy.walk(), strict=True) if old is node)
    twin.replace(replacement.copy())
    return copy


def with_replacement(bound: Bound, node: exp.Expr, replacement: exp.Expr) -> Bound:
    """The script with one node replaced. Raises `Invalid`."""
    script, root = bound.script, node.root()
    changed = replaced(root, node, replacement).sql(script.dialect)
    texts = [changed if each.tree is root else each.text for each in script.statements]
    return bound_again(bound, "\n;\n".join(texts), script.values)
