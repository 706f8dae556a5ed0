"""The statements that make a table, a view or a type."""

from collections.abc import Iterator
from contextlib import contextmanager

from counterfoil.sql.ddl.columns import read_column
from counterfoil.sql.ddl.cursor import END, Cursor, Unreadable
from counterfoil.sql.ddl.definition import DefinitionReader, derive_columns, read_query
from counterfoil.sql.ddl.drafts import TableDraft
from counterfoil.sql.ddl.phrases import read_type
from counterfoil.sql.ddl.schema import Passed, Schema


def create(cursor: Cursor, schema: Schema) -> None:
    cursor.skip_to(("TABLE", "VIEW", "DICTIONARY"))
    if cursor.word == "DICTIONARY" and cursor.dialect != "clickhouse":
        raise Passed
    modifiers = set(cursor.words[: cursor.at])
    is_view = cursor.advance() == "VIEW"
    if is_view and cursor.take("LOG", "ON"):
        raise Passed("a materialized view log")
    if_absent = cursor.take("IF", "NOT", "EXISTS")
    path = cursor.path()
    if (if_absent or cursor.take("IF", "NOT", "EXISTS")) and (earlier := schema.existing(path)):
        raise Passed(f"{earlier.label} is already defined on line {earlier.line}")
    if cursor.dialect == "sqlite" and path[-1].lower().startswith("sqlite_"):
        raise Passed("SQLite's own table")
    draft = TableDraft(schema.qualify(path), cursor.dialect, schema.line, "view" if is_view else "table")
    draft.temporary = path[-1].startswith("#") or (
        bool(modifiers & {"TEMP", "TEMPORARY", "VOLATILE"}) and cursor.dialect != "oracle"
    )
    definition = DefinitionReader(cursor, schema, draft)
    with _unless_temporary(draft):
        if "VIRTUAL" in modifiers:
            definition.read_module()
        else:
            definition.read()
    schema.define(draft, replaces=bool(modifiers & {"REPLACE", "ALTER"}))


def create_type(cursor: Cursor, schema: Schema) -> None:
    """PostgreSQL's composite types serve CREATE TABLE ... OF. DuckDB's are spelled out, as its own export does."""
    if cursor.dialect == "duckdb":
        cursor.skip_past("TYPE")
        cursor.take("IF", "NOT", "EXISTS")
        name = cursor.path()[-1]
        cursor.expect("AS")
        schema.type_aliases[name.casefold()] = read_type(cursor)
    if cursor.dialect == "postgres" and cursor.take("CREATE", "TYPE"):
        draft = TableDraft(cursor.path(), cursor.dialect, schema.line)
        if cursor.take("AS", "("):
            while cursor.at_name:
                draft.put(read_column(cursor, []))
                cursor.take(",")
            schema.row_types[draft.path[-1]] = draft
        elif cursor.take("AS", "ENUM") and cursor.peek() != ")":
            start = cursor.at
            cursor.skip_group()
            schema.enums[draft.path[-1].casefold()] = cursor.text_since(start)
    raise Passed


def select_into(cursor: Cursor, schema: Schema) -> None:
    cursor.skip_to(("INTO",))
    is_load = cursor.word != END and cursor.peek(-1) in ("INSERT", "MERGE")
    if cursor.word == END or is_load or cursor.dialect not in ("tsql", "postgres", "redshift"):
        raise Passed
    selection = cursor.text_since(0)
    cursor.advance()
    temporary = bool(cursor.take_any(("TEMP", "TEMPORARY")))
    cursor.pass_over("UNLOGGED", "TABLE")
    path = cursor.path()
    draft = TableDraft(schema.qualify(path), cursor.dialect, schema.line, temporary=temporary or path[-1][0] == "#")
    with _unless_temporary(draft):
        derive_columns(draft, f"{selection} {read_query(cursor)}", schema)
    schema.define(draft, replaces=False)


@contextmanager
def _unless_temporary(draft: TableDraft) -> Iterator[None]:
    """A temporary table is left out anyway, so nothing is lost if it cannot be read."""
    try:
        yield
    except Unreadable:
        if draft.temporary:
            raise Passed("a temporary table") from None
        raise
