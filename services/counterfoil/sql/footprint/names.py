"""Which names in a statement are tables, and which of those it writes."""

from collections.abc import Iterator
from functools import lru_cache

import sqlglot
from sqlglot import exp

from counterfoil.sql.dialects import HAS_DUAL, Dialect

Path = tuple[exp.Identifier, ...]

RECURSES_UNASKED = frozenset({"oracle", "snowflake", "tsql"})
WRITERS: tuple[type[exp.Expr], ...] = (
    exp.Insert,
    exp.Update,
    exp.Delete,
    exp.Merge,
    exp.Create,
    exp.Into,
    exp.Alter,
    exp.Comment,
    exp.Analyze,
    exp.Refresh,
)


def table_path(node: exp.Expr, dialect: Dialect) -> Path | None:
    """The dotted name, if this node names a table or a CTE."""
    if isinstance(node, exp.Table):
        names_an_alias_or_index = isinstance(node.parent, exp.Lock | exp.JoinHint) or node.arg_key == "indexed"
        parts = [] if names_an_alias_or_index or _names_a_part(node) else node.parts
    elif isinstance(node, exp.Column) and isinstance(node.parent, exp.Comment):
        parts = [*node.parts[:-1]]
    elif isinstance(node, exp.Column) and isinstance(node.parent, exp.In) and _is_table_operand(node, dialect):
        parts = [*node.parts]
    else:
        return None
    path = tuple(part for part in parts if isinstance(part, exp.Identifier))
    is_dual = dialect in HAS_DUAL and len(path) == 1 and path[0].name.lower() == "dual" and not path[0].quoted
    return path if path and len(path) == len(parts) and not is_dual else None


def folded(name: exp.Identifier, dialect: Dialect) -> str:
    """Equal for two spellings only if the engine takes them for the same name."""
    prefix = "#" if name.args.get("temporary") else "##" if name.args.get("global_") else ""
    return prefix + _normalized(name.name, name.quoted, dialect)


@lru_cache(maxsize=4096)
def _normalized(name: str, quoted: bool, dialect: Dialect) -> str:
    return sqlglot.Dialect.get_or_raise(dialect).normalize_identifier(exp.Identifier(this=name, quoted=quoted)).name


def names_cte(node: exp.Expr, path: Path, dialect: Dialect) -> bool:
    if len(path) > 1:
        return False
    name = path[0].name.lower()
    for cte in _visible_ctes(node, dialect):
        alias = cte.args["alias"]
        alias = alias.this if isinstance(alias, exp.TableAlias) else alias
        is_alike = isinstance(alias, exp.Identifier) and alias.name.lower() == name
        if is_alike and folded(alias, dialect) == folded(path[0], dialect):
            return True
    return False


def targets(node: exp.Expr, dialect: Dialect) -> tuple[list[exp.Expr], list[exp.Expr]]:
    """What a node writes, and the names in it that only point at one of those by its alias."""
    if isinstance(node, exp.TruncateTable):
        return node.expressions, []
    if isinstance(node, exp.Drop):
        if owner := _owner_of_index(node):
            return [owner], []
        return ([] if node.parent else node.args.get("tables") or []), []
    if not isinstance(node, WRITERS) or isinstance(node.parent, exp.When):
        return [], []
    target = node.this
    if isinstance(target, exp.Schema):
        target = target.this
    if isinstance(target, exp.Index):
        target = target.args.get("table")
    if not isinstance(target, exp.Expr):
        return node.args.get("tables") or [], []
    if isinstance(node, exp.Update | exp.Delete):
        return _joined_targets(node, dialect)
    return [target], []


def _names_a_part(name: exp.Table) -> bool:
    """The parser takes the name of a dropped constraint or index for a table's."""
    drop = name.parent
    return isinstance(drop, exp.Drop) and (isinstance(drop.parent, exp.Alter) or _owner_of_index(drop) is not None)


def _owner_of_index(drop: exp.Drop) -> exp.Expr | None:
    """The table in DROP INDEX ... ON."""
    place = drop.args.get("cluster") if drop.kind == "INDEX" else None
    return place.find(exp.Table) if place else None


def _joined_targets(node: exp.Update | exp.Delete, dialect: Dialect) -> tuple[list[exp.Expr], list[exp.Expr]]:
    """MySQL and T-SQL let a statement join several tables, and say by alias which of them change."""
    if node.args.get("tables"):
        pointers, joined = node.args["tables"], list(_joined(node.this))
    elif dialect == "tsql" and node.args.get("from_"):
        pointers, joined = [node.this], list(_joined(node.args["from_"].this))
    elif dialect == "mysql" and node.args.get("using"):
        pointers, joined = list(_joined(node.this)), [t for item in node.args["using"] for t in _joined(item)]
    else:
        joined = list(_joined(node.this))
        assigned = {item.this.table.lower() if isinstance(item.this, exp.Column) else "" for item in node.expressions}
        chosen = [table for table in joined if table.alias_or_name.lower() in assigned]
        return (chosen if chosen and len(chosen) >= len(assigned) else joined), []
    written, aliases = [], []
    for pointer in pointers:
        meant = [table for table in joined if table.alias_or_name.lower() == pointer.name.lower()]
        if meant and not pointer.text("db"):
            written += meant
            aliases.append(pointer)
        else:
            written.append(pointer)
    return written, aliases


def _joined(table: exp.Expr) -> Iterator[exp.Expr]:
    yield table
    for join in table.args.get("joins") or ():
        yield from _joined(join.this)


def _is_table_operand(column: exp.Column, dialect: Dialect) -> bool:
    """SQLite and ClickHouse read a table in `x IN name`, and ClickHouse also in `x IN (name)`."""
    if column.arg_key == "field":
        return dialect in ("clickhouse", "sqlite")
    is_alone = column.arg_key == "expressions" and column.parent is not None and len(column.parent.expressions) == 1
    return dialect == "clickhouse" and is_alone


def _visible_ctes(node: exp.Expr, dialect: Dialect) -> Iterator[exp.Expr]:
    trail = [node]
    while (parent := trail[-1].parent) is not None:
        child = trail[-1]
        if isinstance(parent, exp.With) and child.arg_key == "expressions":
            recursive = bool(parent.args.get("recursive"))
            if dialect == "sqlite" or (dialect == "postgres" and recursive):
                yield from parent.expressions
            else:
                yield from reversed(parent.expressions[: child.index])
                # Elsewhere in its own body, a CTE's name still means the table.
                recurses = any(
                    isinstance(up.parent, exp.Union) and up.parent.parent is child and up.arg_key == "expression"
                    for up in trail[-3:]
                )
                if (recursive and dialect == "mysql") or (recurses and (recursive or dialect in RECURSES_UNASKED)):
                    yield child
        elif (with_ := parent.args.get("with_")) and with_ is not child:
            yield from with_.expressions
        trail.append(parent)
