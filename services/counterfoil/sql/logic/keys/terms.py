"""Where the amounts in an expression were measured."""

from functools import reduce
from operator import and_

from sqlglot import exp

from counterfoil.sql.logic.keys.block import Block
from counterfoil.sql.logic.keys.conditions import assume
from counterfoil.sql.logic.keys.dependencies import Facts, not_null
from counterfoil.sql.logic.keys.shape import Origin, Term
from counterfoil.sql.logic.syntax import bare, conjuncts

MAX_TERMS = 32
_TRANSPARENT = (exp.Cast, exp.Neg, exp.Round, exp.Nullif)
_NOT_AMOUNTS = ("date", "time", "timestamp", "text")


def terms_of(block: Block, node: exp.Expr) -> tuple[Term, ...]:
    """Constants have none, and neither have conditions: `CASE WHEN o.urgent THEN 1 END` counts the joined rows."""
    node = bare(node)
    if isinstance(node, (exp.Column, exp.Query)) or id(node) in block.computed:
        return block.value(node).terms
    if isinstance(node, (exp.Literal, exp.Predicate, exp.Connector, exp.Not)):
        return ()
    if isinstance(node, _TRANSPARENT):
        return terms_of(block, node.this)
    if isinstance(node, (exp.Case, exp.If)):
        return _chosen(block, node)
    if isinstance(node, exp.Coalesce):
        return _coalesced(block, node)
    if isinstance(node, (exp.Add, exp.Sub)):
        addends = _operands(node, (exp.Add, exp.Sub))
        if any(block.bound.type_of(addend).kind in _NOT_AMOUNTS for addend in addends):
            return mixed([terms_of(block, addend) for addend in addends])
        return distinct_terms([term for addend in addends for term in terms_of(block, addend)])
    if isinstance(node, exp.Div) and _is_count(block, node.expression):
        return ()  # the author shares the amount out among its repeats
    if isinstance(node, (exp.Greatest, exp.Least, exp.Floor, exp.Ceil)):
        return _product([terms_of(block, operand) for operand in node.iter_expressions()])
    if isinstance(node, (exp.Mul, exp.Div)):
        return _product([terms_of(block, factor) for factor in _operands(node, (exp.Mul, type(node)))])
    return mixed([terms_of(block, part) for part in _operands(node, (type(node),))])


def guard(block: Block, condition: exp.Expr) -> Facts:
    """A new fact, which says that both rows pass the condition."""
    passes = not_null(block.dependencies.attribute())
    assume(block, conjuncts(condition), passes)
    return passes


def guarded(terms: tuple[Term, ...], when: Facts) -> list[Term]:
    return [Term(term.origins, term.when | when) for term in terms]


def distinct_terms(terms: list[Term]) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(terms))[:MAX_TERMS]


def _chosen(block: Block, node: exp.Expr) -> tuple[Term, ...]:
    branches = node.args["ifs"] if isinstance(node, exp.Case) else [node]
    subject = node.this if isinstance(node, exp.Case) else None
    found: list[Term] = []
    for branch in branches:
        if terms := terms_of(block, branch.args["true"]):
            if subject is None:
                passes = guard(block, branch.this)
            else:
                passes = not_null(block.dependencies.attribute())
                block.dependencies.equate(block.value(subject).attribute, block.value(branch.this).attribute, passes)
            found += guarded(terms, passes)
    if otherwise := node.args.get("default") or node.args.get("false"):
        found += terms_of(block, otherwise)
    return distinct_terms(found)


def _coalesced(block: Block, node: exp.Coalesce) -> tuple[Term, ...]:
    """A fallback fills in for the first value, as a list price does for a price, so the first gives the grain."""
    first = terms_of(block, node.this)
    if first and all(not terms_of(block, other) for other in node.expressions):
        return first
    return _product([first, mixed([terms_of(block, other) for other in node.expressions])])


def _product(factors: list[tuple[Term, ...]]) -> tuple[Term, ...]:
    sums = [terms for terms in factors if len(terms) > 1]
    if len(sums) != 1:
        return mixed(factors)
    rest = mixed([terms for terms in factors if len(terms) == 1])
    return distinct_terms([scaled for term in sums[0] for scaled in mixed([(term,), rest])])


def mixed(operands: list[tuple[Term, ...]]) -> tuple[Term, ...]:
    """One term with every origin, for a value that does not split into addends."""
    every = [term for terms in operands for term in terms]
    origins = tuple(dict.fromkeys(Origin(o.identity | term.when, *o[1:]) for term in every for o in term.origins))
    when = 0
    for terms in filter(None, operands):
        when |= reduce(and_, (term.when for term in terms))
    return (Term(origins[:MAX_TERMS], when),) if origins else ()


def _operands(node: exp.Expr, chain: tuple[type[exp.Expr], ...]) -> list[exp.Expr]:
    """A long chain of one operator is a deep tree, so it is unrolled without recursion."""
    found, pending = [], [node]
    while pending:
        part = pending.pop()
        if part is node or (isinstance(part, chain) and isinstance(part, exp.Binary)):
            pending += part.iter_expressions()
        else:
            found.append(part)
    return found[::-1]


def _is_count(block: Block, divisor: exp.Expr) -> bool:
    while isinstance(divisor, (*_TRANSPARENT, exp.Paren, exp.Coalesce, exp.Greatest)):
        divisor = divisor.this
    source = block.value(divisor).node
    return isinstance(source.this if isinstance(source, exp.Window) else source, exp.Count)
