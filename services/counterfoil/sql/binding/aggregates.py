"""Which calls aggregate rows."""

from sqlglot import exp

WINDOW_ONLY = (
    exp.RowNumber,
    exp.Rank,
    exp.DenseRank,
    exp.PercentRank,
    exp.CumeDist,
    exp.Ntile,
    exp.Lag,
    exp.Lead,
    exp.FirstValue,
    exp.LastValue,
    exp.NthValue,
)
_DECORATIONS = (exp.Filter, exp.WithinGroup, exp.IgnoreNulls, exp.RespectNulls)
_ALSO_AGGREGATES = (exp.JSONArrayAgg, exp.JSONObjectAgg)
_UNMODELLED = frozenset(
    """total every std median mean json_agg jsonb_agg json_object_agg jsonb_object_agg xmlagg range_agg
    range_intersect_agg json_arrayagg json_objectagg json_group_array json_group_object bit_and bit_or bit_xor
    collect_list collect_set percentile percentile_approx histogram_numeric histogram try_sum try_avg count_min_sketch
    bitmap_union bitmap_union_count hll_union hll_union_agg ndv arbitrary map_agg checksum_agg product
    geometric_mean""".split()  # noqa: SIM905
)
CANDIDATES = (exp.AggFunc, exp.Anonymous, exp.Any, *_ALSO_AGGREGATES)


def is_aggregate_function(node: exp.Expr) -> bool:
    """Whether this is a call of an aggregate function, with or without OVER."""
    if isinstance(node, exp.Anonymous):
        return node.name.lower() in _UNMODELLED or isinstance(node.parent, exp.Filter | exp.WithinGroup)
    if isinstance(node, exp.Any):
        return not (isinstance(node.parent, exp.Binary) and node.arg_key == "expression")  # Spark's any(condition).
    if isinstance(node, WINDOW_ONLY):
        return isinstance(node.parent, exp.WithinGroup)
    if isinstance(node, exp.Max | exp.Min) and node.expressions:
        return False  # SQLite's two-argument forms compare values.
    return isinstance(node, CANDIDATES)


def is_aggregate(node: exp.Expr) -> bool:
    return is_aggregate_function(node) and window_of(node) is None


def whole_call(call: exp.Expr) -> exp.Expr:
    """The call with its FILTER, WITHIN GROUP, KEEP and null treatment."""
    while call.arg_key == "this" and (parent := call.parent) and (isinstance(parent, _DECORATIONS) or is_keep(parent)):
        call = parent
    return call


def bare_call(node: exp.Expr) -> exp.Expr:
    while isinstance(node, _DECORATIONS) or is_keep(node):
        node = node.this
    return node


def is_keep(node: exp.Expr) -> bool:
    """Oracle's KEEP (DENSE_RANK ...) parses as a window, and is not one."""
    return isinstance(node, exp.Window) and str(node.args.get("over")).upper() == "KEEP"


def window_of(call: exp.Expr) -> exp.Window | None:
    whole = whole_call(call)
    return whole.parent if isinstance(whole.parent, exp.Window) and whole.arg_key == "this" else None


def enclosing_aggregate(node: exp.Expr) -> exp.Expr | None:
    """The aggregate of the same query that has this node among its arguments."""
    ancestor = whole_call(node).parent
    while ancestor is not None and not isinstance(ancestor, exp.Query):
        if is_aggregate(call := bare_call(ancestor)):
            return call
        ancestor = ancestor.parent
    return None
