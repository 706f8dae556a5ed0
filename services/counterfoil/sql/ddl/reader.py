"""Reads a dump by playing its statements, in order, against a model of the database."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from counterfoil.errors import Invalid, TooLarge
from counterfoil.sql.ddl import commands
from counterfoil.sql.ddl.alter import alter
from counterfoil.sql.ddl.create import create, create_type, select_into
from counterfoil.sql.ddl.cursor import Cursor, Unreadable
from counterfoil.sql.ddl.decoding import require_decoded
from counterfoil.sql.ddl.definition import derive_columns
from counterfoil.sql.ddl.dump import MAX_DEFINITION_SIZE, MAX_DUMP_SIZE, Dump, Skipped
from counterfoil.sql.ddl.frames import unframe
from counterfoil.sql.ddl.schema import Passed, Schema
from counterfoil.sql.ddl.statements import DATA, ROUTINES, DumpStatement, split_statements
from counterfoil.sql.declared_functions import declared_function
from counterfoil.sql.dialects import Dialect

_READERS: dict[tuple[str, str], Callable[[Cursor, Schema], None]] = {
    ("CREATE", "TABLE"): create,
    ("CREATE", "VIEW"): create,
    ("CREATE", "DICTIONARY"): create,
    ("CREATE", "TYPE"): create_type,
    ("CREATE", "INDEX"): commands.create_index,
    ("CREATE", "SCHEMA"): commands.create_namespace,
    ("CREATE", "DATABASE"): commands.create_namespace,
    ("ALTER", "TABLE"): alter,
    ("ALTER", "VIEW"): alter,
    ("ALTER", "SESSION"): commands.set_search_path,
    ("DROP", "TABLE"): commands.drop_table,
    ("DROP", "VIEW"): commands.drop_table,
    ("DROP", "INDEX"): commands.drop_index,
    ("DROP", "SCHEMA"): commands.drop_namespace,
    ("DROP", "DATABASE"): commands.drop_namespace,
    ("RENAME", ""): commands.rename_table,
    ("COMMENT", ""): commands.comment_on,
    ("SELECT", ""): select_into,
    ("WITH", ""): select_into,
    ("USE", ""): commands.use,
    ("SET", ""): commands.set_search_path,
    ("EXEC", ""): commands.execute,
    ("EXECUTE", ""): commands.execute,
}
_DEFINES = r"CREATE\s++(?:OR\s++REPLACE\s++)?(?:EXTERNAL\s++)?(?:TABLE|VIEW)\s++(?!TO\b|ON\b)[^\s,]"
_HIDDEN = re.compile(rf"\b{_DEFINES}", re.I)
_HIDDEN_IN_DATA = re.compile(rf";[ \t]*+\n\s*+{_DEFINES}", re.I)
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_SIGNATURES: tuple[tuple[Dialect, str], ...] = (
    ("postgres", r"PostgreSQL database dump"),
    ("mysql", r"MySQL dump|MariaDB dump|ENGINE ?= ?(?:InnoDB|MyISAM)|AUTO_INCREMENT"),
    ("tsql", r"^GO$|\[dbo\]"),
    ("clickhouse", r"MergeTree"),
    ("hive", r"ROW FORMAT|STORED AS"),
    ("oracle", r"VARCHAR2"),
)


def read_ddl(text: str, dialect: Dialect) -> Dump:
    """The tables and views that exist once the dump has run, and each statement that was not used."""
    dump = read_definitions(text, dialect)
    if not dump.tables:
        raise Invalid("no_tables", _why_empty(text, dialect, dump.skipped))
    return dump


def read_definitions(text: str, dialect: Dialect) -> Dump:
    """Reads as `read_ddl` does, but accepts a text that defines no table."""
    if len(text) > MAX_DUMP_SIZE:
        raise TooLarge("dump_too_large", f"this dump is over {MAX_DUMP_SIZE >> 20} MB; export it without its data")
    text = plain_text(text)
    schema = Schema(dialect)
    for is_data, statements in groupby(split_statements(text, dialect), _is_data):
        if is_data:
            _pass_data(statements, schema)
        else:
            for statement in statements:
                _play(statement, schema)
    _settle_views(schema)
    tables = schema.finish()
    skipped = tuple(sorted(schema.skipped, key=lambda skipped: skipped.line))
    return Dump(tables, skipped, frozenset(schema.functions))


def plain_text(dump: str) -> str:
    """Returns the text with one kind of line ending and no boxes or colours of a client.

    Every line keeps its number.
    """
    return unframe(_COLOUR.sub("", dump).replace("\r\n", "\n").replace("\r", "\n"))


def _is_data(statement: DumpStatement) -> bool:
    return statement.verb in DATA and not statement.unclosed and not _HIDDEN_IN_DATA.search(statement.text)


def _pass_data(statements: Iterator[DumpStatement], schema: Schema) -> None:
    first = next(statements)
    more = sum(1 for _ in statements)
    schema.skipped.append(Skipped(first.line, f"data: {first.verb}" + (f" and {more:,} more after it" if more else "")))


def _play(statement: DumpStatement, schema: Schema) -> None:
    schema.line = statement.line
    if statement.verb not in DATA:
        require_decoded(statement.text, statement.line)
    if schema.dialect == "tsql" and statement.verb in ("IF", "ELSE", "BEGIN", "END", "EXEC", "EXECUTE"):
        statement = _unwrapped(statement)
    if function := declared_function(statement.text):
        schema.functions.add(function)
    reader = _READERS.get((statement.verb, statement.noun))
    try:
        if statement.unclosed:
            raise Unreadable(f"its {statement.unclosed} is never closed, so nothing after it could be read")
        if statement.stray_quote:
            raise Unreadable(f"a quote on line {statement.stray_quote} is not closed; double any quote inside a text")
        if not reader:
            raise Passed
        if len(statement.text) > MAX_DEFINITION_SIZE:
            raise Unreadable(f"it is longer than {MAX_DEFINITION_SIZE >> 20} MB")
        reader(Cursor(statement.text, schema.dialect, statement.line), schema)
    except Unreadable as error:
        matters = (
            bool(statement.unclosed or statement.stray_quote)
            or statement.noun in ("TABLE", "VIEW", "DICTIONARY")
            or statement.verb in ("SELECT", "WITH", "RENAME")
            or _hides_table(statement)
        )
        schema.skipped.append(Skipped(statement.line, f"{_title(statement)}: {error}", unreadable=matters))
    except Passed as passed:
        if reader is not create and _hides_table(statement):
            reason = "it holds a CREATE that cannot be followed; make that a statement of its own, or check the quotes"
            schema.skipped.append(Skipped(statement.line, f"{_title(statement)}: {reason}", unreadable=True))
        else:
            schema.skipped.append(Skipped(statement.line, f"{_title(statement)}: {str(passed) or 'defines no table'}"))


def _unwrapped(statement: DumpStatement) -> DumpStatement:
    """The DDL under T-SQL's IF, or in the quoted text by which SSMS creates a view only when it is missing."""
    cursor = Cursor(statement.text[:MAX_DEFINITION_SIZE], "tsql")
    try:
        cursor.skip_to(("CREATE", "ALTER", "DROP", "EXEC", "EXECUTE"))
        start = cursor.at
        if cursor.word.startswith("EXEC") and (cursor.peek() == "(" or "SP_EXECUTESQL" in cursor.words[start:][:4]):
            while not cursor.at_string:
                cursor.advance()
            text = cursor.string() if cursor.peek() != "+" and cursor.peek(2) != "+" else ""
        else:
            cursor.skip_to(())
            text = cursor.text_since(start)
    except Unreadable:
        return statement
    inner = list(split_statements(text, "tsql"))
    return replace(inner[0], line=statement.line) if len(inner) == 1 and not statement.unclosed else statement


def _hides_table(statement: DumpStatement) -> bool:
    if statement.noun in ROUTINES or statement.verb.upper() in ("GRANT", "REVOKE", "REM", "PROMPT", "PRINT", "SHOW"):
        return False
    return statement.verb != "COMMENT" and bool(_HIDDEN.search(statement.text))


def _settle_views(schema: Schema) -> None:
    """Some dumps put a view before what it selects from, so those get further tries while any succeeds."""
    waiting = list(schema.unsettled)
    while waiting:
        failures = []
        for draft in reversed(waiting):
            try:
                derive_columns(draft, draft.query or "", schema)
            except Unreadable as error:
                failures.append((draft, error))
        if len(failures) == len(waiting):
            for draft, reason in failures:
                schema.discard(draft, f"CREATE VIEW {draft.label}: {reason}")
            return
        waiting = [draft for draft, _ in failures]


def _title(statement: DumpStatement) -> str:
    opening = re.split(r"[(\n]|\sAS\s", statement.text[:70], maxsplit=1, flags=re.I)[0]
    if statement.verb not in ("CREATE", "ALTER", "DROP") or statement.noun not in ("TABLE", "VIEW", "INDEX"):
        opening = f"{statement.verb} {statement.noun}"  # the rest may hold a password or a row
    return " ".join("".join(filter(str.isprintable, word)) for word in opening.partition("'")[0].split()) or "text"


def _why_empty(text: str, dialect: Dialect, skipped: Iterable[Skipped]) -> str:
    if not text.strip():
        return "this dump is empty; export the schema again, for example with pg_dump --schema-only"
    if text.startswith(("PGDMP", "SQLite format 3")):
        return "this is a binary file; turn it into SQL with pg_restore --schema-only -f, or sqlite3's .schema"
    signs = (other for other, sign in _SIGNATURES if re.search(sign, text[:100_000], re.M))
    likely = next(signs, dialect)
    advice = f"check that it is {dialect}" if likely == dialect else f"it looks like {likely}, so try that dialect"
    if first := next((entry for entry in skipped if entry.unreadable), None):
        return f"no table could be read as {dialect}. Line {first.line}: {first.reason}. Mend that, or else {advice}"
    return f"this dump leaves no table or view defined; export it with its CREATE TABLE statements, and {advice}"
