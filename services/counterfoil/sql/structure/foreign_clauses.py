"""Clauses of other dialects, which the parser lets through and the engine refuses."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, BoundStatement
from counterfoil.sql.structure.faults import NodeFault


@dataclass(frozen=True, slots=True)
class Foreign:
    node: type[exp.Expr]
    refused_by: str
    """The dialects that certainly lack it."""
    name: str
    advice: str
    applies: Callable[[exp.Expr], object] = lambda _: True


def _has(*keys: str) -> Callable[[exp.Expr], object]:
    return lambda node: any(map(node.args.get, keys))


def _clause(key: str, inner: str) -> Callable[[exp.Expr], object]:
    return lambda node: isinstance(clause := node.args.get(key), exp.Expr) and clause.args.get(inner)


def _is_unnamed_source(node: exp.Expr) -> bool:
    is_source = isinstance(node.parent, exp.From | exp.Join) and node.arg_key == "this"
    return is_source and isinstance(node.this, exp.Select | exp.SetOperation) and not node.alias


def _limits_members(node: exp.Expr) -> object:
    return (query := node.args.get("query")) and query.unnest().args.get("limit")


def _has_computed_limit(node: exp.Expr) -> object:
    count = (limit := node.args.get("limit")) and limit.expression
    return count and not (count.is_int or count.is_string or isinstance(count, exp.Placeholder | exp.Column))


def _is_unparenthesised_branch(node: exp.Expr) -> object:
    return isinstance(node.parent, exp.SetOperation) and node.arg_key == "this" and _has("order", "limit")(node)


def _groups_with(kind: type[exp.Expr], suffixed: bool) -> Callable[[exp.Expr], object]:
    def applies(node: exp.Expr) -> bool:
        group = node.args.get("group")
        parts = group.iter_expressions() if group else ()
        return any(isinstance(part, kind) and bool(part.expressions) != suffixed for part in parts)

    return applies


# fmt: off
FOREIGN = (
    Foreign(exp.Select, "postgres mysql sqlite tsql trino", "QUALIFY", "filter in an outer query", _has("qualify")),
    Foreign(exp.Select, "mysql spark sqlite tsql oracle hive bigquery snowflake trino redshift", "DISTINCT ON",
            "number the rows with ROW_NUMBER", _clause("distinct", "on")),
    Foreign(exp.Select, "mysql sqlite", "GROUP BY ALL", "list the keys", _clause("group", "all")),
    Foreign(exp.Select, "postgres", "GROUP BY ALL", "list the keys",
            lambda node: _clause("group", "all")(node) and not node.args["group"].expressions),
    Foreign(exp.Select, "postgres sqlite duckdb", "WITH ROLLUP", "write ROLLUP (...)", _groups_with(exp.Rollup, True)),
    Foreign(exp.Select, "mysql sqlite", "GROUPING SETS", "use UNION ALL", _groups_with(exp.GroupingSets, False)),
    Foreign(exp.Select, "mysql sqlite", "CUBE", "use UNION ALL", _groups_with(exp.Cube, False)),
    Foreign(exp.Select, "postgres mysql sqlite", "LATERAL VIEW", "join the function instead", _has("laterals")),
    Foreign(exp.Select, "postgres mysql sqlite", "SORT, CLUSTER or DISTRIBUTE BY", "use ORDER BY",
            _has("sort", "cluster", "distribute")),
    Foreign(exp.Select, "mysql sqlite spark", "empty select list", "name a column", lambda node: not node.expressions),
    Foreign(exp.Select, "mysql sqlite", "OFFSET without LIMIT", "add a LIMIT",
            lambda node: node.args.get("offset") and not node.args.get("limit")),
    Foreign(exp.Select, "mysql", "expression in LIMIT", "write a whole number", _has_computed_limit),
    Foreign(exp.Select, "postgres", "FOR UPDATE with DISTINCT or GROUP BY", "lock the rows in a subquery",
            lambda node: node.args.get("locks") and _has("distinct", "group")(node)),
    Foreign(exp.Select, "spark sqlite hive", "FETCH FIRST", "use LIMIT",
            lambda node: isinstance(node.args.get("limit"), exp.Fetch)),
    Foreign(exp.Select, "postgres mysql sqlite duckdb", "ORDER BY or LIMIT before a set operation",
            "put that query in parentheses", _is_unparenthesised_branch),
    Foreign(exp.Subquery, "mysql tsql hive", "subquery in FROM without an alias", "name it", _is_unnamed_source),
    Foreign(exp.Join, "mysql", "FULL JOIN", "unite a LEFT and a RIGHT JOIN", lambda node: node.text("side") == "FULL"),
    Foreign(exp.Join, "postgres mysql sqlite tsql trino", "SEMI or ANTI JOIN", "use EXISTS",
            lambda node: node.text("kind") in ("SEMI", "ANTI")),
    Foreign(exp.Join, "tsql", "USING or NATURAL join", "join with ON", _has("using", "method")),
    Foreign(exp.Join, "postgres mysql tsql oracle trino duckdb", "outer join without a condition", "add ON",
            lambda node: node.text("side") and not _has("on", "using", "method")(node)),
    Foreign(exp.Lateral, "postgres mysql sqlite spark", "APPLY", "use a LATERAL join",
            lambda node: node.args.get("cross_apply") is not None),
    Foreign(exp.Star, "postgres mysql sqlite", "EXCEPT or REPLACE after a star", "list the columns",
            _has("except_", "replace", "rename")),
    Foreign(exp.ILike, "mysql sqlite tsql oracle bigquery trino", "ILIKE", "compare LOWER of both sides with LIKE"),
    Foreign(exp.SimilarTo, "mysql sqlite spark", "SIMILAR TO", "use a regular expression"),
    Foreign(exp.Glob, "postgres mysql spark", "GLOB", "use LIKE"),
    Foreign(exp.Filter, "mysql tsql snowflake", "FILTER", "put a CASE inside the aggregate"),
    Foreign(exp.IgnoreNulls, "mysql sqlite", "IGNORE NULLS", "filter the NULLs out first"),
    Foreign(exp.In, "mysql", "LIMIT in an IN subquery", "wrap it in another subquery", _limits_members),
    Foreign(exp.In, "postgres mysql spark tsql oracle", "empty IN list", "give it a value",
            lambda node: not _has("expressions", "query", "unnest", "field")(node)),
    Foreign(exp.Array, "mysql sqlite", "arrays", "use JSON"),
    Foreign(exp.Update, "mysql spark hive", "UPDATE ... FROM", "join before SET in MySQL, or use MERGE", _has("from_")),
    Foreign(exp.Update, "postgres sqlite duckdb spark", "join before SET", "use FROM or MERGE",
            _clause("this", "joins")),
    Foreign(exp.Update, "postgres duckdb", "ORDER BY or LIMIT in UPDATE", "use a subquery", _has("order", "limit")),
    Foreign(exp.Update, "mysql", "RETURNING in UPDATE", "select the rows afterwards", _has("returning")),
    Foreign(exp.Delete, "postgres duckdb", "ORDER BY or LIMIT in DELETE", "use a subquery", _has("order", "limit")),
    Foreign(exp.Delete, "postgres sqlite spark", "table before FROM in DELETE", "use DELETE FROM", _has("tables")),
    Foreign(exp.Insert, "postgres mysql sqlite duckdb tsql oracle", "INSERT OVERWRITE",
            "DELETE the rows, then INSERT", _has("overwrite")),
    Foreign(exp.Insert, "postgres", "INSERT IGNORE or REPLACE", "use ON CONFLICT", _has("ignore", "alternative")),
    Foreign(exp.Insert, "postgres sqlite duckdb spark", "ON DUPLICATE KEY", "use ON CONFLICT or MERGE",
            _clause("conflict", "duplicate")),
    Foreign(exp.Insert, "mysql spark hive tsql snowflake bigquery trino redshift oracle", "ON CONFLICT",
            "use MERGE, or ON DUPLICATE KEY UPDATE in MySQL",
            lambda node: node.args.get("conflict") and not _clause("conflict", "duplicate")(node)),
    Foreign(exp.Insert, "spark hive", "RETURNING", "select the rows afterwards", _has("returning")),
    Foreign(exp.Merge, "mysql sqlite", "MERGE", "use an INSERT that updates on a duplicate key"),
)
# fmt: on


def foreign_clauses(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    dialect = bound.script.dialect
    refused = _refused_by(dialect)
    for scope in statement.scopes:
        sources = (node for relation in scope.relations for node in (relation.node, relation.join_node) if node)
        stars = scope.node.expressions if isinstance(scope.node, exp.Select) else ()
        for node in (scope.node, *sources, *(star for star in stars if isinstance(star, exp.Star)), *scope.nodes):
            for foreign in refused.get(type(node), ()):
                if foreign.applies(node):
                    yield NodeFault("foreign_syntax", node, f"{dialect} has no {foreign.name}; {foreign.advice}")


@cache
def _refused_by(dialect: str) -> dict[type, list[Foreign]]:
    refused: dict[type, list[Foreign]] = {}
    for foreign in FOREIGN:
        if dialect in foreign.refused_by.split():
            refused.setdefault(foreign.node, []).append(foreign)
    return refused
