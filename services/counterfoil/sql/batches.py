"""Where statements end without a semicolon: at T-SQL's GO or next statement, and at Oracle's slash."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from sqlglot.tokenizer_core import Token

from counterfoil.sql.dialects import Dialect
from counterfoil.sql.tokens import LINE_BREAK, words_of

WRITES = frozenset({"INSERT", "UPDATE", "DELETE", "MERGE"})
# All are reserved, so none is an alias, though the parser would take most for one.
STARTERS = WRITES | frozenset(
    """ALTER BACKUP BEGIN BREAK CHECKPOINT CLOSE COMMIT CONTINUE CREATE DBCC DEALLOCATE DECLARE DENY DROP EXEC EXECUTE
    GOTO GRANT IF KILL OPEN PRINT RAISERROR RECONFIGURE RESTORE RETURN REVERT REVOKE ROLLBACK SAVE SELECT SET SETUSER
    SHUTDOWN TRUNCATE USE WAITFOR WHILE""".split()  # noqa: SIM905
)
FOLLOWS_A_SLASH = WRITES | {"", "ALTER", "COMMENT", "COMMIT", "CREATE", "DROP", "SELECT", "TRUNCATE", "WITH"}
CONTINUES_AFTER = frozenset({"ALL", "AS", "EXCEPT", "FOR", "INTERSECT", "THEN", "UNION", ".", "@", "#"})


def statements_among(sql: str, dialect: Dialect, tokens: list[Token]) -> Iterable[list[Token]]:
    """The statements among tokens that hold no semicolon."""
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
    start = depth = 0
    awaited = _awaited(words[0])
    for at, word in enumerate(words[:-1]):
        depth += (word == "(") - (word == ")")
        if depth == 0 and word == "GO" and _has_own_line(sql, tokens, at):
            yield tokens[start:at]
            start, awaited = at + 1, _awaited(words[at + 1])
        elif depth == 1 and words[at - 1 : at + 1] == ["(", "SELECT"] and "VALUES" in awaited:
            awaited = frozenset()  # The INSERT's query is in parentheses.
        elif depth or at == start:
            continue
        elif word in awaited:
            awaited = _awaited(word)
        elif word in STARTERS and not _continues(words, start, at):
            yield tokens[start:at]
            start, awaited = at, _awaited(word)
    yield tokens[start:]


def _awaited(word: str) -> frozenset[str]:
    """The words that go on with a statement that has come this far."""
    if word in ("WITH", "IF"):
        return STARTERS
    return frozenset({"INSERT": ("SELECT", "VALUES", "EXEC", "EXECUTE"), "UPDATE": ("SET",)}.get(word, ()))


def _continues(words: list[str], start: int, at: int) -> bool:
    before, word, after = words[at - 1 : at + 2]
    if words[start] == "ALTER" and (before == "ON" or (word in ("ALTER", "DROP", "SET") and after != "TABLE")):
        return True
    is_phrase = (before, word) == ("UPDATE", "SET") or (word, after) == ("MERGE", "JOIN")
    return before in CONTINUES_AFTER or is_phrase or (word == "IF" and words[start] == "DROP" and at == start + 2)


def _has_own_line(sql: str, tokens: list[Token], at: int) -> bool:
    gaps = pairwise(tokens[max(at - 1, 0) : at + 2])
    return all(LINE_BREAK.search(sql, before.end, after.start) for before, after in gaps)
