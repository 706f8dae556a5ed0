"""Where a node stands in its query, and how to speak of it."""

from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import islice

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Field, Reference, Scope

Fingerprint = Hashable
_MAX_ATOMS = 5_000
"""Aliases of aliases can double an expression at each step."""


def clause_of(node: exp.Expr, scope: Scope) -> str:
    """The key, among the arguments of the scope's node, of the clause that holds this node."""
    while node.parent is not None and node.parent is not scope.node:
        node = node.parent
    return node.arg_key or ""


def shown(bound: Bound, node: exp.Expr) -> str:
    text = node.sql(bound.script.dialect, comments=False)
    return text if len(text) <= 60 else f"{text[:57]}..."


def fingerprint(bound: Bound, value: exp.Expr | Reference | Field) -> Fingerprint:
    """Equal for two spellings of one expression. Only PostgreSQL is known never to reorder operands."""
    atoms = islice(_atoms(bound, value), _MAX_ATOMS)
    return tuple(atoms) if bound.script.dialect == "postgres" else frozenset(Counter(atoms).items())


def _atoms(bound: Bound, value: exp.Expr | Reference | Field) -> Iterator[Hashable]:
    pending: list[exp.Expr | Reference | Field | None] = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, Field):
            pending.append(item.expression or item.source)
        elif isinstance(item, Reference):
            if item.relation:
                yield item
            else:
                pending.append(item.field)
        elif item is None:
            continue
        elif reference := bound.reference(item):
            pending.append(reference)
            if isinstance(item, exp.Column) and item.name.casefold() != reference.field.name.casefold():
                yield item.name.casefold()  # A struct's member.
        elif isinstance(item, exp.Date) or (isinstance(item, exp.Cast) and item.is_type("date")):
            yield "date"  # DATE(x) is a cast.
            pending += item.this, item.args.get("zone")
        elif isinstance(item, exp.Column | exp.Identifier | exp.Var | exp.Anonymous):
            yield item.name.casefold()
            pending += item.expressions
        else:
            if not isinstance(item, exp.Paren):
                yield item.key, str(item.this) if isinstance(item, exp.Literal | exp.DataType) else ""
            pending += item.iter_expressions()
