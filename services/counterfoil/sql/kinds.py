"""What kind of statement a tree is, in the words that contracts use."""

from collections.abc import Sequence

from sqlglot import exp

from counterfoil.sql.dialects import Dialect

QUERIES = (exp.Query, exp.Values, exp.Pivot)
KINDS: dict[type[exp.Expr], str] = {
    exp.Insert: "insert",
    exp.MultitableInserts: "insert",
    exp.Update: "update",
    exp.Delete: "delete",
    exp.Merge: "merge",
    exp.TruncateTable: "truncate",
    exp.Set: "set",
    exp.Use: "use",
    exp.Declare: "variable",
    exp.Transaction: "transaction",
    exp.Commit: "transaction",
    exp.Comment: "comment",
    exp.Analyze: "analyze",
    exp.Refresh: "refresh_view",
}
ADDITIONS = frozenset({"create_index", "comment"})
"""After a CREATE TABLE, these are part of its definition."""
DEFINITIONS = ADDITIONS | {"create_table", "create_view", "create_schema", "alter_table", "alter_view"}
DEFINITIONS |= {"drop_table", "drop_view", "drop_index"}
ROW_CHANGES = frozenset({"insert", "update", "delete", "merge"})
SESSION_KINDS = frozenset({"set", "use", "variable", "function", "control", "transaction"})
"""These leave nothing behind once the connection ends. `control` is T-SQL's IF, BEGIN, THROW and the like."""
OPTIONAL_KINDS = frozenset(
    {"truncate", "comment", "analyze", "create_schema", "refresh_view"}
    | {f"{verb}_{subject}" for verb in ("create", "drop", "alter") for subject in ("table", "view", "index")}
)
"""What a contract may list. Any other statement is either always allowed or never."""
TEMPORARY_SCHEMAS = {"duckdb": "temp", "postgres": "pg_temp", "sqlite": "temp"}


def kind_of(tree: exp.Expr) -> str | None:
    """Returns a word such as `query` or `create_table`, or None if the tree does not show the statement's effect."""
    if tree.meta_get("control"):
        return "control"
    if isinstance(tree, QUERIES):
        if "selects_into" not in tree.meta:  # Many checks ask, and each search would walk the whole query.
            tree.meta["selects_into"] = tree.find(exp.Into) is not None
        return "create_table" if tree.meta["selects_into"] else "query"
    if isinstance(tree, exp.Create | exp.Drop | exp.Alter):
        subject = str(tree.args.get("kind")).lower()
        if subject in ("function", "macro"):
            return "function" if tree.args.get("temporary") or tree.find(exp.TemporaryProperty) else None
        if subject == "schema":
            return "create_schema" if tree.meta_get("plain") else None
        if subject == "session":
            return "set"
        return f"{tree.key}_{subject}" if subject in ("table", "view", "index") else None
    if isinstance(tree, exp.Refresh) and not tree.meta_get("plain"):
        return None
    return None if tree.args.get("is_database") else KINDS.get(type(tree))


def is_temporary(node: exp.Expr, table: exp.Table, dialect: Dialect) -> bool:
    """Whether a CREATE, DROP or INTO is about a table that ends with the connection."""
    if table.db.lower() == TEMPORARY_SCHEMAS.get(dialect) or table.this.args.get("temporary"):
        return True
    properties = node.args.get("properties")
    kinds = {type(item) for item in properties.expressions} if properties else set()
    # The definition of a global temporary table outlives the connection, and others see it.
    return bool(node.args.get("temporary")) or (exp.TemporaryProperty in kinds and exp.GlobalProperty not in kinds)


def outside_temporary_schema(path: Sequence[str], dialect: Dialect) -> tuple[str, ...]:
    """`temp.a` as `a`, which is the same table if the script made one."""
    schema = [part if dialect == "postgres" else part.lower() for part in path[:-1]]
    is_inside = schema == [TEMPORARY_SCHEMAS.get(dialect)] or (dialect == "duckdb" and schema == ["temp", "main"])
    return tuple(path[-1:] if is_inside else path)
