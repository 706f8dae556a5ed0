"""Cuts a dump into statements as its dialect's own client would, in one pass and without tokenising data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice

from counterfoil.sql.ddl.lexicon import MYSQL_FAMILY, lexicon
from counterfoil.sql.dialects import Dialect

ROUTINES = frozenset({"FUNCTION", "PROCEDURE", "PROC", "TRIGGER", "EVENT", "PACKAGE", "TASK", "MACRO"})
DATA = frozenset({"INSERT", "REPLACE", "COPY"})
_NOUNS = ROUTINES | {
    *("TABLE", "VIEW", "INDEX", "SCHEMA", "DATABASE", "SEQUENCE", "TYPE", "DOMAIN", "EXTENSION", "ROLE", "USER"),
    *("RULE", "POLICY", "STAGE", "STREAM", "PIPE", "SYNONYM", "DICTIONARY", "AGGREGATE", "PUBLICATION", "SESSION"),
}

# People leave semicolons out, and SHOW CREATE TABLE prints none. No statement goes on with a line that starts so.
_NEXT_STATEMENT = (
    r"CREATE\s++(?:OR|TABLE|VIEW|UNIQUE|INDEX|EXTERNAL|TEMP\w*|GLOBAL|MATERIALIZED|SCHEMA|DATABASE|ALGORITHM|FORCE"
    r"|TRANSIENT|UNLOGGED|VIRTUAL|SEQUENCE|PROC\w*|FUNCTION|TRIGGER|TYPE|\w*CLUSTERED)\b(?!\s*+(?:,|TO\s|ON\s))"
    r"|(?:ALTER|DROP)\s++(?:TABLE|VIEW)\s|COMMENT\s++ON\s|INSERT\s++INTO\s|USE[ \t]++[^\s(]++[ \t]*+$"
)
_NEXT_TSQL_STATEMENT = (
    r"|(?:EXEC|EXECUTE|INSERT|PRINT|BEGIN|DECLARE|GRANT|USE)\s|IF\b(?!\s++EXISTS\s++[^(])|SET\s++(?!NULL|DEFAULT|\()"
    r"|SELECT\s[^;\n]{1,1000}?\sINTO\s"
)
_BATCH_ENDS = {"tsql": r"GO(?:[ \t]++\d++)?[ \t;]*+(?:--[^\n]*+)?$", "oracle": r"/[ \t]*+$"}
_CLIENT_COMMANDS = {
    "mysql": r"(?:SOURCE|TEE|NOTEE|CHARSET|WARNINGS)\b",
    "sqlite": r"\.[a-z]",
    "duckdb": r"\.[a-z]",
    "tsql": r":[a-z]",
    "snowflake": r"![a-z]",
    "hive": r"![a-z]",
    "oracle": r"@|(?:REM|REMARK|PRO|PROMPT|SET|SPOOL|CONN|CONNECT|DEFINE|UNDEFINE|WHENEVER|SHOW|EXIT|ACCEPT|PAUSE"
    r"|COLUMN|HOST|EXEC|EXECUTE)\b",
}
_DELIMITER = re.compile(r"DELIMITER[ \t]++(\S{1,16})", re.I)
_FROM_STDIN = re.compile(r"\bFROM\s++STDIN\b", re.I)
_SELECT = re.compile(r"\s*+SELECT\s", re.I)
_END_OF_COPY = re.compile(r"\n\\\.[ \t]*+$", re.M)
_FLAGS = re.I | re.M | re.S
_NEXT_DEFINITION = re.compile(r"\n[ \t]*+CREATE\s", re.I)
_RUNS_ON = re.compile(r"[^\s,;:)\]|+*/=<>.\-]")


@dataclass(frozen=True, slots=True)
class DumpStatement:
    text: str
    line: int
    verb: str
    noun: str = ""
    """What a CREATE, ALTER or DROP acts on."""
    unclosed: str = ""
    """What it opens and never closes, so that it runs to the end of the dump."""
    stray_quote: int = 0
    """The line of a quote that pairs with the wrong one. The statement is then cut where the next seems to start."""


def split_statements(text: str, dialect: Dialect) -> Iterator[DumpStatement]:
    gap = lexicon(dialect).gap
    client_command = re.compile(rf"(?=\\|{_CLIENT_COMMANDS.get(dialect, '(?!)')})[^\n]*+", re.I)
    batch_end = re.compile(_BATCH_ENDS.get(dialect, "(?!)"), _FLAGS)
    in_batches = dialect == "tsql" and bool(re.search(rf"^[ \t]*+{batch_end.pattern}", text, _FLAGS))
    delimiter, line, counted, position = ";", 1, 0, 0
    while (start := _end_of(gap, text, position)) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        if text.startswith(delimiter, start):
            position = start + len(delimiter)
        elif found := batch_end.match(text, start):
            position = found.end()
        elif dialect in MYSQL_FAMILY and (found := _DELIMITER.match(text, start)):
            delimiter, position = found[1], found.end()
        elif found := client_command.match(text, start):
            position, unclosed = _past_rows(text, start, found.end())
            yield DumpStatement(found[0], line, found[0].split()[0][:20], unclosed=unclosed)
        else:
            verb, noun = _heading(text, start, dialect)
            stray_line = 0
            if _has_body(verb, noun, dialect):
                end, unclosed = _end_of_routine(text, start, dialect, delimiter, in_batches)
            else:
                end, unclosed = _end_of_statement(text, start, dialect, delimiter, _next_statement(dialect))
                if verb == "WITH" and _SELECT.match(text, end):  # The SELECT ... INTO belongs to these CTEs.
                    select = _end_of(gap, text, end)
                    end, unclosed = _end_of_statement(text, select, dialect, delimiter, _next_statement(dialect))
                # Rows may hold any text, and a CREATE in one must never be taken for a definition.
                if verb not in DATA and (stray := _stray_quote(text, start, end, dialect)) is not None:
                    stray_line = line + text.count("\n", start, stray)
                    if following := re.compile(rf"\n[ \t]*+(?:{_next_statement(dialect)})", _FLAGS).search(text, stray):
                        end, unclosed = following.start(), ""
            position = end = max(end, start + 1)
            if verb == "COPY" and not unclosed:
                position, unclosed = _past_rows(text, start, end)
            yield DumpStatement(text[start:end], line, verb, noun, unclosed, stray_line)


def _stray_quote(text: str, start: int, end: int, dialect: Dialect) -> int | None:
    """Where a text opens that is really the SQL between two texts, as after `COMMENT 'the user's name'`.

    Such a text is never closed, or is closed by the opening quote of a later one, so that words follow it at once.
    """
    for found in _comments_and_texts(dialect).finditer(text, start, end):
        if found["unclosed"]:
            return found.start() if found["unclosed"] in "'\"`" else None
        quoted = found[0]
        if quoted[0] not in "'\"`":
            continue
        runs_on = _RUNS_ON.match(text, found.end())
        starts_as_sql = quoted[1] in ",;)"
        if "\n" in quoted:
            if runs_on or (starts_as_sql and _NEXT_DEFINITION.search(quoted)):
                return found.start()
        elif runs_on and starts_as_sql and text[found.start() - 1].isalnum() and text[found.end()].isalnum():
            return found.start()
    return None


@cache
def _comments_and_texts(dialect: Dialect) -> re.Pattern[str]:
    words = lexicon(dialect)
    return re.compile(rf"(?=[-'\"`\[$/*#])(?:{words.quoted}|{words.comment}|(?P<unclosed>{words.opener}))", re.S)


def _heading(text: str, start: int, dialect: Dialect) -> tuple[str, str]:
    words = (found[2].upper() for found in lexicon(dialect).token.finditer(text, start))
    verb = previous = next(words)
    if verb in ("CREATE", "ALTER", "DROP"):
        for word in islice(words, 30):
            if word in _NOUNS and previous != "=":
                is_function = word == "TABLE" and dialect == "bigquery" and next(words, "") == "FUNCTION"
                return verb, "FUNCTION" if is_function else word
            if word in (";", "AS", "ON", "FOR", "CREATE"):
                break
            previous = word
    return verb[:20], ""


def _has_body(verb: str, noun: str, dialect: Dialect) -> bool:
    if dialect == "oracle" and (verb in ("BEGIN", "DECLARE") or (verb, noun) == ("CREATE", "TYPE")):
        return True
    return noun in ROUTINES and (verb == "CREATE" or (verb == "ALTER" and dialect == "tsql"))


def _end_of_routine(text: str, start: int, dialect: Dialect, delimiter: str, in_batches: bool) -> tuple[int, str]:
    if in_batches:
        return _end_of_statement(text, start, dialect, "", _BATCH_ENDS[dialect])
    if dialect == "oracle":  # PL/SQL holds no DDL outside quotes
        return _end_of_statement(text, start, dialect, "", rf"{_BATCH_ENDS[dialect]}|(?:CREATE|ALTER|DROP)\s")
    if delimiter != ";":
        return _end_of_statement(text, start, dialect, delimiter, "(?!)")
    end, unclosed = _end_of_statement(text, start, dialect, ";", "(?!)")
    depth = _blocks_opened(text[start:end], dialect)
    while depth > 0 and end < len(text):
        start = end + 1
        end, unclosed = _end_of_statement(text, start, dialect, ";", "(?!)")
        depth += _blocks_opened(text[start:end], dialect) if not unclosed else 0
    return end, unclosed or ("BEGIN" if depth > 0 else "")


def _blocks_opened(text: str, dialect: Dialect) -> int:
    words = ["", *(found[2].upper() for found in lexicon(dialect).token.finditer(text)), ""]
    depth = 0
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        if before == ".":
            continue
        if word == "BEGIN":
            depth += after == "ATOMIC" if dialect == "postgres" else after not in ("TRAN", "TRANSACTION", "")
        elif word == "CASE":
            depth += before != "END"
        elif word == "END":
            depth -= after not in ("IF", "LOOP", "WHILE", "REPEAT", "FOR")
    return depth


def _end_of_statement(text: str, start: int, dialect: Dialect, delimiter: str, boundary: str) -> tuple[int, str]:
    run, opener = _scanner(dialect, delimiter, boundary)
    while found := run.match(text, start):
        start = found.end()
    if found := opener.match(text, start):
        return len(text), found[0]
    return start, ""


@cache
def _next_statement(dialect: Dialect) -> str:
    extra = _NEXT_TSQL_STATEMENT if dialect == "tsql" else ""
    return f"{_NEXT_STATEMENT}{extra}|{_BATCH_ENDS.get(dialect, '(?!)')}"


@lru_cache(maxsize=64)
def _scanner(dialect: Dialect, delimiter: str, boundary: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """A stretch of a statement, bounded so that a long INSERT takes no memory, and what may stop it for good."""
    words = lexicon(dialect)
    plain = rf"""[^'"`\[$/*#\n\-{re.escape(delimiter[:1])}]++"""
    stop = rf"{re.escape(delimiter) or '(?!)'}|\n[ \t]*+(?:{boundary})"
    run = rf"(?:{plain}|(?!{stop})(?:(?-i:{words.quoted})|{words.comment}|(?!{words.opener}).)){{1,512}}"
    return re.compile(run, _FLAGS), re.compile(words.opener)


def _past_rows(text: str, start: int, end: int) -> tuple[int, str]:
    if not _FROM_STDIN.search(text, start, end):
        return end, ""
    found = _END_OF_COPY.search(text, end)
    return (found.end(), "") if found else (len(text), "COPY")


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start
