"""The statements around the queries of a script: USE, variables, control flow, and those that are never checked.

Dialects spell these in many ways, and the parser reads only some. They are given one shape here, so that the footprint
and binding need not tell the spellings apart.
"""

import re
from collections.abc import Sequence

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from counterfoil.sql.dialects import Dialect
from counterfoil.sql.tokens import words_of

CONDITIONS = frozenset({"IF", "WHILE"})
_CONTROL = re.compile(
    r"(BEGIN|END)( TRY| CATCH)?|ELSE|BREAK|CONTINUE"
    r"|(THROW|RAISERROR|PRINT|RETURN)(?!.* SELECT )( .*)?"  # With a subquery, one of these could read a table.
)
_NEVER_CHECKED = re.compile(
    r"""(ADD|ASSERT|ATTACH|BACKUP|BEGIN|BULK|CACHE|CALL|CHECKPOINT|CLOSE|CLUSTER|COMMIT|COPY|DBCC|DEALLOCATE|DELIMITER
    |DENY|DESCRIBE|DETACH|DISCARD|DO|END|EXEC|EXECUTE|EXPLAIN|EXPORT|FETCH|FLUSH|GOTO|GRANT|IMPORT|INSTALL|INVALIDATE
    |KILL|LISTEN|LOAD|LOCK|MSCK|NOTIFY|OPEN|OPTIMIZE|PRAGMA|PREPARE|PUT|RAISE|REFRESH|REINDEX|RELEASE|RENAME|RESET
    |RESTORE|RETURN|REVOKE|ROLLBACK|SAVE|SAVEPOINT|SET|SHOW|START|UNCACHE|UNDROP|UNLOAD|UNLOCK|USE|VACUUM|WAITFOR|\\
    |DECLARE\ \S+(\ \w+){0,3}\ CURSOR|UPDATE\ STATISTICS|INSERT\ OVERWRITE(\ LOCAL)?\ DIRECTORY|ALTER
    |INSERT\ ((?!SELECT\ |VALUES\ )\S+\ )+EXEC(UTE)?|.*\ INTO\ (OUTFILE|DUMPFILE)|\w+\ :
    |(CREATE|DROP)(\ (?!TABLE\ |VIEW\ )\w+){0,4}?\ (DATABASE|EXTENSION|FUNCTION|MACRO|MODEL|PACKAGE|PIPE|POLICY
    |PROC|PROCEDURE|ROLE|SCHEMA|SEQUENCE|STAGE|STATISTICS|STREAM|SYNONYM|TASK|TRIGGER|TYPE|USER))(\ |$)""",
    re.VERBOSE,
)
_USE_KINDS: dict[Dialect, tuple[str, ...]] = {
    **dict.fromkeys(("clickhouse", "doris", "duckdb", "hive", "mysql", "starrocks", "trino", "tsql"), ("",)),
    "snowflake": ("", "DATABASE", "SCHEMA", "WAREHOUSE"),
    "spark": ("", "CATALOG", "DATABASE", "SCHEMA"),
}
_SEARCH_PATH = re.compile(r"SET (?:SESSION |LOCAL )?SEARCH_PATH (?:TO|=) (\S+(?: , \S+){0,99})")
_NAME = r'(?:[^\W\d]\w*|"q")'
_REFRESH = re.compile(rf"REFRESH MATERIALIZED VIEW (?:CONCURRENTLY )?({_NAME}(?: \. {_NAME})?)")
_CREATE_SCHEMA = re.compile(rf"CREATE SCHEMA (?:IF NOT EXISTS )?({_NAME})")
# With one of these in the path, a temporary table or a built-in function no longer comes first.
_SPECIAL_SCHEMA = re.compile(r"pg_.*|\W.*|default|", re.IGNORECASE)


def read_from_words(tokens: Sequence[Token], dialect: Dialect) -> exp.Expr | None:
    """The tree of a statement that the parser does not know, if its words alone tell what it does."""
    if tokens[0].token_type in (TokenType.SELECT, TokenType.WITH, TokenType.INSERT):
        return None
    text = " ".join(words_of(tokens))
    if dialect == "tsql" and _CONTROL.fullmatch(text):
        return as_control(exp.Command(this=tokens[0].text.upper()))
    if _USE_KINDS.get(dialect) == ("",) and re.fullmatch(r"USE (WAREHOUSE|ROLE)", text):
        return exp.Use(this=exp.table_(tokens[1].text))  # The parser takes these names for Snowflake's keywords.
    if dialect == "snowflake" and re.fullmatch(r"UNSET [\w (),]+", text):
        return exp.Declare(expressions=[])
    if dialect in ("postgres", "redshift") and (path := _SEARCH_PATH.fullmatch(text)):
        names = tokens[-len(path[1].split()) :: 2]
        if not any(_SPECIAL_SCHEMA.fullmatch(name.text) or name.token_type == TokenType.NUMBER for name in names):
            quoted = (TokenType.IDENTIFIER, TokenType.STRING)
            return exp.Use(expressions=[exp.Identifier(this=n.text, quoted=n.token_type in quoted) for n in names])
    if dialect == "postgres" and (named := _REFRESH.fullmatch(text)):
        return _plain(exp.Refresh(this=_table_ending(tokens, named[1]), kind="MATERIALIZED VIEW"))
    if dialect != "sqlite" and (named := _CREATE_SCHEMA.fullmatch(text)):
        return _plain(exp.Create(this=_table_ending(tokens, named[1]), kind="SCHEMA"))
    if dialect in ("hive", "spark") and re.match(r"SET \w+( [.-] \S+)+ = ", text):
        return exp.Set()  # The value is plain text, whatever it looks like.
    return None


def _plain(tree: exp.Expr) -> exp.Expr:
    """Marks a statement that is only its keywords and a name. Longer forms of it may do anything."""
    tree.meta["plain"] = True
    return tree


def _table_ending(tokens: Sequence[Token], words: str) -> exp.Table:
    """The dotted name that a statement ends with."""
    parts = [
        exp.Identifier(this=token.text, quoted=token.token_type == TokenType.IDENTIFIER).update_positions(token)
        for token in tokens[-len(words.split()) :: 2]
    ]
    return exp.Table(this=parts[-1], db=parts[0] if len(parts) > 1 else None)


def chooses_namespace(tokens: Sequence[Token]) -> bool:
    words = words_of(tokens[:3])
    return words[0] == "USE" or (words[0] == "SET" and "SEARCH_PATH" in words)


def as_control(tree: exp.Expr) -> exp.Expr:
    tree.meta["control"] = True
    return tree


def is_never_checked(tokens: Sequence[Token]) -> bool:
    """Whether a statement is of a kind that is refused whatever its syntax, so that it need not parse."""
    return bool(_NEVER_CHECKED.match(" ".join(words_of(tokens))))


def in_one_shape(tree: exp.Expr, dialect: Dialect) -> exp.Expr | None:
    """Whatever gives variables their values becomes a Declare, and each value or function body becomes a query.

    Returns None for a USE or DECLARE that the checks cannot follow.
    """
    if isinstance(tree, exp.Use):
        is_named = isinstance(tree.this, exp.Table) and all(isinstance(p, exp.Identifier) for p in tree.this.parts)
        return tree if is_named and tree.text("kind").upper() in _USE_KINDS.get(dialect, ()) else None
    if isinstance(tree, exp.Declare):
        return _declaration(tree) if dialect in ("bigquery", "spark", "tsql") else None
    if isinstance(tree, exp.Set) and tree.expressions and all(_sets_variable(i, dialect) for i in tree.expressions):
        return exp.Declare(expressions=[_assigned(item.this.this, item.this.expression) for item in tree.expressions])
    if isinstance(tree, exp.Create) and (body := function_body(tree)):
        tree.set("expression", _as_query(body))
    return tree


def without_into_variables(tokens: list[Token], dialect: Dialect) -> list[Token] | None:
    """The query of MySQL's `SELECT ... INTO @a, @b`. None for any other statement."""
    kinds = [token.token_type for token in tokens] if dialect == "mysql" else []
    if TokenType.INTO not in kinds or kinds[0] not in (TokenType.SELECT, TokenType.WITH):
        return None
    start = end = kinds.index(TokenType.INTO)
    while kinds[end : end + 2] == [TokenType.COMMA if end > start else TokenType.INTO, TokenType.PARAMETER]:
        end += 3
    return [*tokens[:start], *tokens[end:]] if end > start else None


def name_table_variables(tree: exp.Expr) -> None:
    """T-SQL's `@t` in the place of a table is a temporary table in all but its name."""
    for table in tree.find_all(exp.Table):
        if _is_variable(table.this):
            table.set("this", _table_variable(table.this))


def function_body(create: exp.Create) -> exp.Expr | None:
    """The SQL that a function or macro stands for. None when it is a string, such as a class's name or JavaScript."""
    body = create.expression.this if isinstance(create.expression, exp.Return) else create.expression
    is_text = isinstance(body, exp.Heredoc | exp.RawString) or (isinstance(body, exp.Literal) and body.is_string)
    is_sql = create.kind == "MACRO" or (create.kind == "FUNCTION" and not is_text)
    return (
        body
        if is_sql and isinstance(body, exp.Expr) and not isinstance(body, exp.DML | exp.Block | exp.MacroOverloads)
        else None
    )


def function_name(create: exp.Expr) -> str:
    """Returns the name in lower case, as calls are recorded."""
    name = create.this.this if isinstance(create.this, exp.UserDefinedFunction) else create.this
    return name.name.lower() if isinstance(name, exp.Expr) else ""


def _declaration(tree: exp.Declare) -> exp.Expr | None:
    for item in tree.expressions:
        if isinstance(columns := item.args.get("kind"), exp.Schema):
            if len(tree.expressions) > 1 or not _is_variable(item.this[0]):
                return None
            columns.set("this", exp.Table(this=_table_variable(item.this[0])))
            return exp.Create(this=columns, kind="TABLE")
        if value := item.args.get("default"):
            item.set("default", _as_query(value))
    return tree


def _table_variable(variable: exp.Expr) -> exp.Identifier:
    name = exp.Identifier(this=f"@{variable.name}", quoted=False, temporary=True)
    return name.update_positions(variable.this)


def _sets_variable(item: exp.Expr, dialect: Dialect) -> bool:
    if not isinstance(item.this, exp.EQ):
        return False
    kind, name = item.text("kind").upper(), item.this.this
    if dialect in ("duckdb", "snowflake", "spark"):
        return kind == "VARIABLE"
    if dialect == "bigquery":
        return not name.find(exp.Parameter)
    return dialect in ("doris", "mysql", "starrocks", "tsql") and not kind and _is_variable(name)


def _is_variable(node: exp.Expr | None) -> bool:
    """`@name`, as opposed to the server's `@@name`."""
    return isinstance(node, exp.Parameter) and isinstance(node.this, exp.Var | exp.Identifier)


def _assigned(names: exp.Expr, value: exp.Expr) -> exp.DeclareItem:
    return exp.DeclareItem(
        this=names.expressions if isinstance(names, exp.Tuple) else [names], default=_as_query(value)
    )


def _as_query(value: exp.Expr) -> exp.Expr:
    return value if isinstance(value, exp.Query) else exp.Select(expressions=[value])
