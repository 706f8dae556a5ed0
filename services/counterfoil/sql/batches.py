"""Where statements end: at a semicolon outside a block, at T-SQL's GO or next statement, and at Oracle's slash."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from sqlglot.tokenizer_core import Token, TokenType

from counterfoil.sql.dialects import Dialect
from counterfoil.sql.tokens import LINE_BREAK, words_of

WRITES = frozenset({"INSERT", "UPDATE", "DELETE", "MERGE"})
# All are reserved, so none is an alias, though the parser would take most for one.
STARTERS = WRITES | frozenset(
    """ALTER BACKUP BEGIN BREAK BULK CHECKPOINT CLOSE COMMIT CONTINUE CREATE DBCC DEALLOCATE DECLARE DENY DROP ELSE
    END EXEC EXECUTE FETCH GOTO GRANT IF KILL OPEN PRINT RAISERROR RECONFIGURE RESTORE RETURN REVERT REVOKE ROLLBACK
    SAVE SELECT SET SETUSER SHUTDOWN TRUNCATE USE WAITFOR WHILE""".split()  # noqa: SIM905
)
FOLLOWS_A_SLASH = WRITES | {"", "ALTER", "COMMENT", "COMMIT", "CREATE", "DROP", "SELECT", "TRUNCATE", "WITH"}
CONTINUES_AFTER = frozenset({"ALL", "AS", "BULK", "EXCEPT", "FOR", "INTERSECT", "OR", "THEN", "UNION", ".", "@", "#"})
GUARDED_DROP = re.compile(r"IF OBJECT_ID \( 's'( , 's')? \) IS NOT NULL DROP (TABLE|VIEW)")
_ROUTINE = r"(CREATE|ALTER)( OR REPLACE| OR ALTER| DEFINER = \S+( @ \S+)?)? (PROC|PROCEDURE|FUNCTION|TRIGGER|PACKAGE) "
_COMPOUND = r"BEGIN (?!;|TRAN|WORK|NAME )|(IF|WHILE|LOOP|REPEAT|FOR|CASE) "
BLOCKS: dict[Dialect, re.Pattern[str]] = {
    "bigquery": re.compile(rf"CREATE( OR REPLACE)? PROCEDURE |{_COMPOUND}"),
    "mysql": re.compile(rf"{_ROUTINE}|DELIMITER |{_COMPOUND}"),
    "oracle": re.compile(rf"{_ROUTINE}|DECLARE |{_COMPOUND}"),
    "snowflake": re.compile(rf"CREATE( OR REPLACE)? PROCEDURE |DECLARE |{_COMPOUND}"),
    "spark": re.compile(_COMPOUND),
    "sqlite": re.compile(r"CREATE( TEMP| TEMPORARY)? TRIGGER "),
    "tsql": re.compile(_ROUTINE),
}
"""How a routine or a procedural block starts. The semicolons inside one do not end it."""


def statements_among(sql: str, dialect: Dialect, tokens: list[Token]) -> Iterator[list[Token]]:
    """A block is never allowed, so where it ends does not matter: it takes the rest of the script."""
    ends = [at for at, token in enumerate(tokens) if token.token_type == TokenType.SEMICOLON]
    for start, end in pairwise([-1, *ends, len(tokens)]):
        at = start + 1
        for statement in _without_semicolons(sql, dialect, tokens[at:end]) if at < end else ():
            while tokens[at] is not statement[0]:
                at += 1
            if opens_block(tokens, at, dialect):
                yield tokens[at:]
                return
            yield statement


def opens_block(tokens: list[Token], at: int, dialect: Dialect) -> bool:
    opening = BLOCKS.get(dialect)
    return bool(opening and opening.match(" ".join(words_of(tokens[at : at + 8]))))


def _without_semicolons(sql: str, dialect: Dialect, tokens: list[Token]) -> Iterable[list[Token]]:
    if dialect not in ("oracle", "tsql"):
        return [tokens]
    return filter(None, (_tsql_statements if dialect == "tsql" else _oracle_statements)(sql, tokens))


def _oracle_statements(sql: str, tokens: list[Token]) -> Iterator[list[Token]]:
    words = [*words_of(tokens), ""]
    start = 0
    for at, word in enumerate(words):
        if word == "/" and words[at + 1] in FOLLOWS_A_SLASH and _has_own_line(sql, tokens, at):
            yield tokens[start:at]
            start = at + 1
    yield tokens[start:]


def _tsql_statements(sql: str, tokens: list[Token]) -> Iterator[list[Token]]:
    words = [*words_of(tokens), ""]
    start = depth = cases = 0
    awaited = _awaited(words[0])
    for at, word in enumerate(words[:-1]):
        depth += (word == "(") - (word == ")")
        if word == "CASE" or cases:
            cases += (word == "CASE") - (word == "END")
            continue
        if depth == 0 and word == "GO" and _has_own_line(sql, tokens, at):
            yield tokens[start:at]
            start, awaited = at + 1, _awaited(words[at + 1])
        elif depth == 1 and words[at - 1 : at + 1] == ["(", "SELECT"] and "VALUES" in awaited:
            awaited = frozenset()  # The INSERT's query is in parentheses.
        elif depth or at == start:
            continue
        elif word in awaited or words[at - 1 : at + 1] == ["AS", "WITH"]:
            awaited = _awaited(word)
        elif _starts(words, start, at):
            yield tokens[start:at]
            start, awaited = at, _awaited(word)
    yield tokens[start:]


def _awaited(word: str) -> frozenset[str]:
    """The words that go on with a statement that has come this far."""
    if word == "WITH":
        return STARTERS
    return frozenset({"INSERT": ("SELECT", "VALUES", "EXEC", "EXECUTE"), "UPDATE": ("SET",)}.get(word, ()))


def _starts(words: list[str], start: int, at: int) -> bool:
    if words[at] in ("THROW", "WITH") and words[start] in ("BEGIN", "ELSE", "END", "IF"):
        return True  # Neither is in STARTERS, because THROW may be an alias, and WITH has other uses.
    if words[at : at + 2] == ["RENAME", "OBJECT"]:
        return True
    return words[at] in STARTERS and not _continues(words, start, at)


def _continues(words: list[str], start: int, at: int) -> bool:
    before, word, after = words[at - 1 : at + 2]
    if words[start] == "IF" and word == "DROP" and GUARDED_DROP.fullmatch(" ".join(words[start : at + 2])):
        return True
    if words[start] == "ALTER" and (before == "ON" or (word in ("ALTER", "DROP", "SET") and after != "TABLE")):
        return True
    is_phrase = (before, word) == ("UPDATE", "SET") or (word, after) == ("MERGE", "JOIN")
    is_phrase |= word == "FETCH" and before in ("ROW", "ROWS")
    return before in CONTINUES_AFTER or is_phrase or (word == "IF" and words[start] == "DROP" and at == start + 2)


def _has_own_line(sql: str, tokens: list[Token], at: int) -> bool:
    gaps = pairwise(tokens[max(at - 1, 0) : at + 2])
    return all(LINE_BREAK.search(sql, before.end, after.start) for before, after in gaps)
