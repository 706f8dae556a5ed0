"""Where a row that should count once can come out of the joins more than once."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlglot import exp

from counterfoil.sql.binding.aggregates import bare_call, whole_call
from counterfoil.sql.binding.model import Relation, Write
from counterfoil.sql.logic.keys.block import Block
from counterfoil.sql.logic.keys.dependencies import Facts, each, not_null, together
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.keys.history import is_history
from counterfoil.sql.logic.keys.select import plain_group_keys, window_partition
from counterfoil.sql.logic.keys.shape import Origin, RowPart, Term
from counterfoil.sql.logic.keys.terms import guard, guarded, mixed, terms_of
from counterfoil.sql.logic.syntax import COMPARISONS, label, whole_number

AVERAGES = (
    *(exp.Avg, exp.Median, exp.PercentileCont, exp.PercentileDisc, exp.Quantile, exp.Mode),
    *(exp.Stddev, exp.StddevPop, exp.StddevSamp, exp.Variance, exp.VariancePop, exp.Corr, exp.CovarPop, exp.CovarSamp),
)
MAX_SUSPECTS = 64
_SUMS_BY_NAME = frozenset({"total", "try_sum", "try_avg", "mean", "sumif", "avgif", "product"})


@dataclass(frozen=True, slots=True)
class Repeat:
    block: Block
    node: exp.Expr
    """The aggregate, or the UPDATE or MERGE."""
    origin: Origin
    """The row that repeats."""
    culprit: RowPart
    """The relation of which several rows can go with that one."""
    decided: Facts
    """What the repeated row decides through the joins."""
    write: Write | None = None


@dataclass(frozen=True, slots=True)
class MissingKey:
    table: str
    columns: tuple[str, ...]
    """This is empty when the relation is not a table, so that no key can be declared."""
    node: exp.Expr
    """The aggregate or statement whose result depends on it."""


def find_repeats(derivation: Derivation) -> Iterator[Repeat | MissingKey]:
    for block in derivation.blocks.values():
        if block.scope.aggregates:
            group = block.filtered | block.same_call | plain_group_keys(block)
            for call in block.scope.aggregates:
                yield from _in_aggregate(block, call, group)
        for window in block.scope.windows:
            partition = block.grouped | block.same_call | window_partition(block, window)
            yield from _in_aggregate(block, bare_call(window.this), partition)
    for statement in derivation.bound.statements:
        changes = {write.target: write for write in statement.writes if _needs_one_match(write)}
        for write in changes.values():
            if write.scope in derivation.blocks:
                yield from _in_write(derivation.blocks[write.scope], write)


def _in_aggregate(block: Block, call: exp.Expr, group: Facts) -> Iterator[Repeat | MissingKey]:
    if len(block.parts) == 1 and block.parts[0].relation.table:
        return
    for term in _measured(block, call, group):
        if not any(block.follows(group | term.when | origin.identity) & block.row for origin in term.origins):
            found = [_explain(block, call, origin, group | term.when) for origin in term.origins]
            # Any one origin being unique would do, so a doubt about one is a doubt about all.
            yield from next((doubts for doubts in found if doubts and isinstance(doubts[0], MissingKey)), found[0])
            return


def _measured(block: Block, call: exp.Expr, group: Facts) -> tuple[Term, ...]:
    """The terms that must each count once. None for a call that ignores repeats, such as MAX or COUNT(DISTINCT)."""
    whole, argument = whole_call(call), call.this
    is_named = isinstance(call, (exp.Anonymous, exp.CombinedAggFunc)) and call.name.lower() in _SUMS_BY_NAME
    if isinstance(call, (exp.GroupConcat, exp.ArrayAgg)):
        # Listing a looked-up name once for each child is usual. Listing it for each combination is not.
        return () if call.find(exp.Distinct) else tuple(_listed(block, call))
    if is_named and call.expressions:
        argument = call.expressions[0]
    elif not isinstance(call, (exp.Sum, exp.Count, exp.CountIf, *AVERAGES)):
        return ()
    if isinstance(whole, exp.WithinGroup):
        argument = whole.expression.expressions[0]
    if isinstance(argument, exp.Distinct):
        return ()
    terms = terms_of(block, argument) if argument and not argument.is_star else ()
    if not isinstance(call, exp.Sum):
        terms = tuple(term for term in terms if not all(origin.shared for origin in term.origins))
    if isinstance(call, (exp.Count, *AVERAGES)) and terms:
        if block.value(argument).attribute & block.follows(group):
            # The average of a group's one value is that value, and to count it is to count the group's rows.
            terms = ()
        elif isinstance(call, exp.Count):
            terms = mixed([terms])
    is_tally = not terms and isinstance(call, (exp.Count, exp.CountIf, exp.Sum))
    if is_tally:
        terms = _joined_rows(block)
    if (is_tally or isinstance(call, exp.Count)) and _tests_existence(whole):
        return ()
    if terms and isinstance(whole, exp.Filter):
        return tuple(guarded(terms, guard(block, whole.expression)))
    return terms


def _listed(block: Block, call: exp.Expr) -> Iterator[Term]:
    own = terms_of(block, call.this.this if isinstance(call.this, exp.Order) else call.this)
    return (term for rows in _joined_rows(block) for term in mixed([own, (rows,)]))


def _tests_existence(count: exp.Expr) -> bool:
    test = count.parent
    limit = 1 if isinstance(test, (exp.GTE, exp.LT)) else 0
    return isinstance(test, COMPARISONS) and test.this is count and whole_number(test.expression) == limit


def _joined_rows(block: Block) -> tuple[Term, ...]:
    """COUNT(*) counts the rows of whichever table is finest. When there is none, it counts combinations."""
    relations = block.scope.relations
    sources = [relation.table or relation.scope for relation in relations]
    is_deliberate = len({id(source) for source in sources}) < len(sources) or None in sources
    if is_deliberate or len(relations) < 2 or any(_is_product(relation) for relation in relations):
        return ()
    origins = (Origin(placed.row | not_null(placed.row), label(relation)) for relation, placed in block.placed.items())
    return (Term(tuple(origins)),)


def _is_product(relation: Relation) -> bool:
    return relation.join_node is not None and relation.join_node.kind == "CROSS" and not relation.condition


def _needs_one_match(write: Write) -> bool:
    if isinstance(write.node, exp.When):
        return write.kind != "insert" and bool(write.node.args.get("matched"))
    return isinstance(write.node, exp.Update)


def _in_write(block: Block, write: Write) -> list[Repeat] | list[MissingKey]:
    if write.target not in block.placed:
        return []
    row = block.placed[write.target].row
    origin = Origin(row | not_null(row), label(write.target))
    # MERGE refuses a second match. UPDATE takes any one of them, which is harmless if all give the same values.
    wanted = block.row
    if isinstance(write.node, exp.Update):
        wanted = together(block.output(assignment.value).attribute for assignment in write.assignments)
    if block.dependencies.implies(block.filtered | block.same_call | origin.identity, wanted):
        return []
    return _explain(block, block.scope.node, origin, block.filtered | block.same_call, write)


def _explain(
    block: Block, node: exp.Expr, origin: Origin, given: Facts, write: Write | None = None
) -> list[Repeat] | list[MissingKey]:
    """The undeclared keys that would rule the repeat out or, if there are none, the relation that causes it."""
    constant = block.follows(block.filtered)
    rows = block.filtered | block.same_call | origin.identity
    missing: list[MissingKey] = []
    while not (known := block.follows(given | rows)) & block.row:
        joined = block.follows(rows) & ~constant
        open_parts = [part for part in block.parts if not known & part.row and part.when & known == part.when]
        # A key that the joins alone would match is likelier than one that needs the grouping too.
        doubts = ((part, by) for by in (joined, known & ~constant) for part in open_parts if _may_have_key(part, by))
        part, matched = next(doubts, (None, 0))
        if part is None:
            culprit = _culprit(block, open_parts or block.parts, origin, known, joined)
            return [Repeat(block, node, origin, culprit, joined, write)]
        missing.append(_missing_key(part, node, matched, constant))
        rows |= part.row
    return missing


def _may_have_key(part: RowPart, joined: Facts) -> bool:
    if part.shape.opaque:
        return True
    matched = (part.columns & joined).bit_count()
    # A history table is known to have several rows for an entity, unless its period is matched too.
    return matched > 1 or (matched == 1 and not (part.relation.table and is_history(part.relation.table)))


def _missing_key(part: RowPart, node: exp.Expr, matched: Facts, constant: Facts) -> MissingKey:
    table = part.relation.table
    if not (table and part.columns):
        return MissingKey(label(part.relation), (), node)
    pairs = zip(table.columns, each(part.columns), strict=False)
    names = tuple(column.name for column, bit in pairs if bit & matched or (column.partition and bit & constant))
    return MissingKey(table.qualified_name, names, node)


def _culprit(block: Block, parts: list[RowPart], origin: Origin, known: Facts, joined: Facts) -> RowPart:
    """A relation joined to the repeated row, not a subquery that holds that row, and one that explains the most."""
    attributes = origin.identity & block.dependencies.attributes_since(0)

    def blame(part: RowPart) -> tuple[bool, ...]:
        is_other, is_enough = not part.inside & attributes, bool(block.follows(known | part.row) & block.row)
        return is_other, bool(part.inside & joined), is_enough, not is_other and part.relation.table is not None

    return max(parts[:MAX_SUSPECTS], key=blame)
