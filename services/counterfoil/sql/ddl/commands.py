"""The short statements that bear on definitions: indexes, comments, drops, renames and the current schema."""

from counterfoil.sql.ddl.constraints import read_key_columns
from counterfoil.sql.ddl.cursor import END, Cursor, Path
from counterfoil.sql.ddl.drafts import DraftKey
from counterfoil.sql.ddl.lexicon import POSTGRES_FAMILY
from counterfoil.sql.ddl.schema import Passed, Schema

_PROPERTY_ARGUMENTS = (
    *("@NAME", "@VALUE", "@LEVEL0TYPE", "@LEVEL0NAME"),
    *("@LEVEL1TYPE", "@LEVEL1NAME", "@LEVEL2TYPE", "@LEVEL2NAME"),
)


def create_index(cursor: Cursor, schema: Schema) -> None:
    cursor.skip_past("INDEX")
    if "UNIQUE" not in cursor.words[: cursor.at]:
        raise Passed("it is not unique")
    cursor.pass_over("CONCURRENTLY", "IF NOT EXISTS")
    index = ("",) if cursor.word == "ON" else cursor.path()
    cursor.skip_past("ON")
    cursor.take("ONLY")
    draft = schema.subject(cursor.path())
    cursor.skip_to(("(",))
    columns = read_key_columns(cursor)
    cursor.skip_to(("WHERE",))
    if not columns or cursor.word == "WHERE":
        raise Passed("a partial or expression index is not a key")
    schema.add_keys(draft, [DraftKey("unique", columns, index[-1])])
    schema.indexes[index[-1].casefold()].append(draft)


def drop_index(cursor: Cursor, schema: Schema) -> None:
    cursor.skip_past("INDEX")
    cursor.pass_over("CONCURRENTLY", "IF EXISTS")
    paths = _read_paths(cursor)
    owner = schema.subject(cursor.path()) if cursor.take("ON") else None
    for path in paths:
        name = path[-1].casefold()
        for draft in [owner] if owner else schema.indexes[name]:
            if len(path) == 1 or path[-2].casefold() in map(str.casefold, draft.path) or len(draft.path) == 1:
                draft.drop_keys(lambda key: key.kind != "foreign" and key.name.casefold() == name)  # noqa: B023


def drop_table(cursor: Cursor, schema: Schema) -> None:
    cursor.skip_past("TABLE", "VIEW")
    only_temporary = "TEMPORARY" in cursor.words[: cursor.at]
    cursor.take("IF", "EXISTS")
    for path in _read_paths(cursor):
        if (draft := schema.existing(path)) and (draft.temporary or not only_temporary):
            schema.drop(draft)


def drop_namespace(cursor: Cursor, schema: Schema) -> None:
    if cursor.skip_past("SCHEMA", "DATABASE") == "DATABASE" and cursor.dialect in POSTGRES_FAMILY:
        raise Passed  # their databases are no part of a name, and a schema may share one's name
    cursor.take("IF", "EXISTS")
    for path in _read_paths(cursor):
        for draft in schema.within(path):
            schema.drop(draft)


def rename_table(cursor: Cursor, schema: Schema) -> None:
    cursor.pass_over("RENAME", "TABLE")
    while True:
        draft = schema.subject(cursor.path())
        cursor.expect("TO")
        schema.rename(draft, cursor.path())
        if not cursor.take(","):
            return


def comment_on(cursor: Cursor, schema: Schema) -> None:
    cursor.pass_over("COMMENT", "IF EXISTS", "ON", "MATERIALIZED", "FOREIGN")
    subject = cursor.take_any(("TABLE", "VIEW", "COLUMN"))
    if not subject:
        raise Passed
    path = cursor.path()
    cursor.expect("IS")
    comment = "" if cursor.word == "NULL" else cursor.string()
    while cursor.at_string:
        comment += cursor.string()
    if subject == "COLUMN":
        _describe(schema, path[:-1] or path, path[-1], comment)
    else:
        schema.subject(path).comment = comment


def use(cursor: Cursor, schema: Schema) -> None:
    cursor.advance()
    scope = (
        cursor.take_any(("DATABASE", "SCHEMA", "CATALOG", "ROLE", "WAREHOUSE", "SECONDARY")) if cursor.peek() else ""
    )
    if scope in ("ROLE", "WAREHOUSE", "SECONDARY"):
        raise Passed
    path = cursor.path()
    default_schema = {"tsql": "dbo", "snowflake": "PUBLIC"}.get(cursor.dialect)
    if scope == "CATALOG":
        schema.database = path
    elif cursor.dialect == "duckdb" and path == ("main",):
        schema.database, schema.search_path = (), [()]
    elif default_schema and scope != "SCHEMA" and len(path) == 1:
        schema.database, schema.search_path = path, [(default_schema,)]
    else:
        schema.database, schema.search_path = path[:-1] or schema.database, [path[-1:]]


def create_namespace(cursor: Cursor, schema: Schema) -> None:
    """Snowflake moves into what it creates, and GET_DDL's output relies on that."""
    if cursor.dialect != "snowflake":
        raise Passed
    scope = cursor.skip_past("SCHEMA", "DATABASE")
    cursor.take("IF", "NOT", "EXISTS")
    path = cursor.path()
    if cursor.word == "CLONE":
        raise Passed("the tables of a clone are not listed")
    if scope == "DATABASE":
        path = (*path, "PUBLIC")
    schema.database, schema.search_path = path[:-1] or schema.database, [path[-1:]]


def set_search_path(cursor: Cursor, schema: Schema) -> None:
    cursor.pass_over("ALTER SESSION", "SET", "SESSION", "LOCAL")
    if not cursor.take_any(("SEARCH_PATH", "SCHEMA", "CURRENT_SCHEMA")):
        raise Passed
    cursor.take_any(("=", "TO"))
    names: list[str] = []
    while cursor.word != END and not cursor.take("DEFAULT"):
        names += map(str.strip, cursor.string().split(",")) if cursor.word[0] == "'" else [cursor.name()]
        cursor.take(",")
    schema.search_path = [(name,) for name in names if name not in ("", "$user", "pg_catalog")] or [()]


def execute(cursor: Cursor, schema: Schema) -> None:
    """SQL Server keeps comments, and renames things, through system procedures."""
    cursor.advance()
    procedure = cursor.path()[-1].lower() if cursor.at_name else ""
    if procedure in ("sp_addextendedproperty", "sp_updateextendedproperty"):
        given = _read_arguments(cursor, _PROPERTY_ARGUMENTS)
        name, value, _, owner, _, table, part, column = (given.get(key, "") for key in _PROPERTY_ARGUMENTS)
        if name.lower() != "ms_description" or not table or part.upper() not in ("", "COLUMN"):
            raise Passed
        _describe(schema, (owner, table), column, value)
    elif procedure == "sp_rename":
        given = _read_arguments(cursor, ("@OBJNAME", "@NEWNAME", "@OBJTYPE"))
        path, new = Cursor(given.get("@OBJNAME", ""), "tsql").path(), given.get("@NEWNAME", "")
        if given.get("@OBJTYPE", "").upper() == "COLUMN":
            schema.subject(path[:-1] or path).rename(path[-1], new)
        else:
            schema.rename(schema.subject(path), (new,))
    else:
        raise Passed


def _describe(schema: Schema, table: Path, column: str, comment: str) -> None:
    draft = schema.subject(table)
    if not column:
        draft.comment = comment
    elif draft.has(column):
        draft.change(column, comment=comment)
    else:
        raise Passed(f'{draft.label} has no column "{column}"')


def _read_arguments(cursor: Cursor, names: tuple[str, ...]) -> dict[str, str]:
    given = {}
    for name in names:
        if cursor.peek() == "=":
            name = cursor.advance()
            cursor.expect("=")
        if cursor.at_string:
            given[name] = cursor.string()
        elif cursor.at_name and cursor.word not in ("NULL", "DEFAULT"):
            given[name] = cursor.name()
        cursor.skip_to((",",))
        if not cursor.take(","):
            break
    return given


def _read_paths(cursor: Cursor) -> list[Path]:
    paths = [cursor.path()]
    while cursor.take(","):
        paths.append(cursor.path())
    return paths
