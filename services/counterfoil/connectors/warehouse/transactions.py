"""Whether a script's statements take effect together."""

from collections.abc import Sequence

from counterfoil.sql.dialects import Dialect
from counterfoil.sql.tokens import Misread, tokenize

_TRANSACTIONAL: frozenset[Dialect] = frozenset({"duckdb", "postgres", "sqlite"})
_MYSQL_TRANSACTIONAL = frozenset({"(", "DELETE", "INSERT", "REPLACE", "SELECT", "TABLE", "UPDATE", "VALUES", "WITH"})


def has_transaction(dialect: Dialect, statements: Sequence[str]) -> bool:
    """Whether a failure anywhere undoes all of them. In MySQL that also takes tables of a transactional engine."""
    return not any(commits_itself(dialect, statement) for statement in statements)


def commits_itself(dialect: Dialect, statement: str) -> bool:
    """MySQL commits before and after DDL and TRUNCATE. Of other engines, nothing is promised."""
    if dialect != "mysql":
        return dialect not in _TRANSACTIONAL
    try:
        words = [token.text.upper() for token in tokenize(statement, dialect)[:4]] or [""]
    except Misread:
        return True
    if words[0] in ("CREATE", "DROP"):
        return [word for word in words[1:] if word not in ("OR", "REPLACE")][:1] != ["TEMPORARY"]
    if words[0] == "SET":  # Of what may be assigned, only autocommit commits.
        return "autocommit" in statement.lower()
    return words[0] != "USE" and words[0] not in _MYSQL_TRANSACTIONAL
