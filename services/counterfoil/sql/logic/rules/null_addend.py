"""An addition in which one amount can be NULL, which loses the other amounts too."""

import re
from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.logic.conventions import expects_null
from counterfoil.sql.logic.keys.block import Block
from counterfoil.sql.logic.keys.dependencies import not_null
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.loads import lasting_writes
from counterfoil.sql.logic.nulls import NullSource, is_tested_for_null, null_sources
from counterfoil.sql.logic.repairs import Repair
from counterfoil.sql.logic.syntax import bare, nodes_of, sides
from counterfoil.sql.logic.wording import finding, quoted, written

_SUMS = (exp.Add, exp.Sub)
_ADJUSTMENT = re.compile(
    r"discount|(^|_)(tip|fee|tax|toll)s?(_|$)|refund|surcharge|bonus|credit|shipping|freight|adjust|rebate|coupon"
    r"|penalt|extra|overtime|commission|waive|deduct",
    re.I,
)


def null_addend(derivation: Derivation) -> Iterator[Repair]:
    bound = derivation.bound
    if not lasting_writes(bound):
        return
    for block in derivation.blocks.values():
        for node in nodes_of(block.scope, _SUMS):
            for addend, other in sides(node):
                is_amount = bound.type_of(addend).is_numeric and other.find(exp.Column)
                if is_amount and not isinstance(addend, _SUMS) and (source := _loses_amount(derivation, block, addend)):
                    repaired = exp.Coalesce(this=addend.copy(), expressions=[exp.Literal.number(0)])
                    lost = f"so {quoted(bound, other)} is lost with it"
                    message = f"{quoted(bound, node)} is NULL when {source.name} is, {lost}"
                    found = finding(bound, "null_addend", "risk", addend, message, written(bound, repaired), node)
                    yield Repair(found, addend, repaired)
                    break


def _loses_amount(derivation: Derivation, block: Block, addend: exp.Expr) -> NullSource | None:
    """NULL may mean "unknown", as in `finish - start`. It means "none" for an adjustment or for a missing match."""
    holders = list(_holders(addend))
    if any(isinstance(holder, exp.Predicate) or _has_fallback(holder, addend) for holder in holders):
        return None
    is_summed = any(isinstance(holder, exp.Sum) for holder in holders)
    is_added = isinstance(next(holder for holder in holders if isinstance(holder, _SUMS)), exp.Add)
    for source in null_sources(derivation, addend, expects_null):
        is_total = is_added and source.is_unmatched
        if source.name not in ("LAG", "LEAD") and (is_summed or is_total or _ADJUSTMENT.search(source.name)):
            columns = block.attributes(addend.find_all(exp.Column))
            is_filtered = block.dependencies.implies(block.filtered, not_null(columns))
            return None if is_filtered or is_tested_for_null(derivation.bound, addend) else source
    return None


def _holders(node: exp.Expr) -> Iterator[exp.Expr]:
    holder = node.parent
    while holder and not isinstance(holder, exp.Query):
        yield holder
        holder = holder.parent


def _has_fallback(holder: exp.Expr, addend: exp.Expr) -> bool:
    """`COALESCE(a - b, a)` keeps `a`, and so may a CASE that tests `b`. `COALESCE(a - b, 0)` does not."""
    if isinstance(holder, exp.Coalesce):
        return any(bare(option).find(exp.Column) for option in holder.expressions)
    tests = [branch.this for branch in holder.args.get("ifs") or [holder] if isinstance(branch, exp.If)]
    names = {column.name for column in addend.find_all(exp.Column)}
    return any(column.name in names for test in tests for column in test.find_all(exp.Column))
