"""Keys, and the other entries in a table's list that are not columns."""

from counterfoil.sql.ddl.cursor import END, Cursor, Path
from counterfoil.sql.ddl.drafts import DraftKey
from counterfoil.sql.ddl.lexicon import MYSQL_FAMILY

_KINDS = frozenset({"PRIMARY", "UNIQUE", "FOREIGN", "CHECK"})
_ORDERING = frozenset({"ASC", "DESC", "NULLS", "FIRST", "LAST", "AUTOINCREMENT", "TIMESERIES"})
_ENTRY_ENDS = frozenset({",", ")"})
_PHRASES = frozenset(
    {("NOT", "NULL"), ("PERIOD", "FOR"), ("SUPPLEMENTAL", "LOG"), ("EXCLUDE", "USING"), ("EXCLUDE", "(")}
)
_KEY_OPTIONS = _KINDS | {
    *("CONSTRAINT", "ADD", "ON", "USING", "WITH", "WITHOUT", "INCLUDE", "MATCH", "NOT", "DEFERRABLE", "INITIALLY"),
    *("ENABLE", "DISABLE", "VALIDATE", "NOVALIDATE", "RELY", "NORELY", "ENFORCED", "EXCEPTIONS", "COMMENT", "END"),
    *("KEY_BLOCK_SIZE", "VISIBLE", "INVISIBLE", "IGNORED", "CLUSTERED", "NONCLUSTERED", "GLOBAL", "LOCAL", "TYPE"),
    *("BLOCK_SIZE", "STORING", "ENGINE_ATTRIBUTE", "SECONDARY_ENGINE_ATTRIBUTE", "FILESTREAM_ON", "ELSE"),
}
_INDEX_WORDS = {
    "mysql": {"KEY", "INDEX", "FULLTEXT", "SPATIAL"},
    "doris": {"INDEX"},
    "starrocks": {"INDEX"},
    "tsql": {"INDEX"},
}


def at_constraint(cursor: Cursor) -> bool:
    """Most of these words may also name a column in some dialect, so what follows them decides."""
    word, following = cursor.word, cursor.peek()
    if word in ("PRIMARY", "FOREIGN"):
        return following == "KEY"
    if word in ("CONSTRAINT", "UNIQUE") or (word, following) in _PHRASES:
        return True
    if word == "CHECK":
        return following in ("(", "NOT") or cursor.dialect == "clickhouse"
    if cursor.dialect == "clickhouse":
        return (word == "PROJECTION" and cursor.peek(2) in ("(", "NOT")) or (word == "INDEX" and _has_type(cursor))
    if cursor.dialect == "snowflake" and word == "INDEX":
        return cursor.peek(2) == "(" and not cursor.peek(3).isdigit()
    if cursor.dialect == "mysql" and word == "VECTOR":
        return following in ("KEY", "INDEX")
    return word in _INDEX_WORDS.get(cursor.dialect, ())


def read_constraint(cursor: Cursor) -> list[DraftKey]:
    """The keys in one entry. SQLite needs no comma between two."""
    keys = _read_one(cursor)
    while True:
        if keys and keys[-1].columns and cursor.at_name and cursor.word not in _KEY_OPTIONS:
            raise cursor.unexpected('"," after a key')
        cursor.skip_to(_ENTRY_ENDS | {"CONSTRAINT", "PRIMARY", "FOREIGN", "UNIQUE", "ADD"})
        if cursor.word in (",", ")", "ADD", END):
            return keys
        if cursor.dialect in ("sqlite", "oracle") and at_constraint(cursor):
            keys += _read_one(cursor)
        elif cursor.peek() == "KEY" or cursor.word == "CONSTRAINT":
            raise cursor.unexpected('","')
        else:
            cursor.advance()


def read_reference(cursor: Cursor, columns: Path, name: str) -> DraftKey:
    """What follows REFERENCES."""
    target = cursor.path()
    references = read_key_columns(cursor) if cursor.word == "(" else ()
    return DraftKey("foreign", columns, name, target, references)


def read_check(cursor: Cursor, columns: Path, name: str) -> list[DraftKey]:
    """What follows CHECK."""
    cursor.take("NOT", "FOR", "REPLICATION")
    start = cursor.at
    cursor.skip_group()
    return [DraftKey("check", columns, name, condition=cursor.text_since(start))] if cursor.at > start else []


def read_key_columns(cursor: Cursor) -> Path:
    """Returns nothing if any part is an expression, since the columns alone need not be unique then."""
    start = cursor.at
    cursor.expect("(")
    names = []
    while cursor.at_name:
        names.append(cursor.name())
        if cursor.dialect in MYSQL_FAMILY and cursor.word == "(" and cursor.peek().isdigit():
            cursor.skip()  # a unique prefix makes the whole value unique
        if cursor.take("COLLATE"):
            cursor.path()
        if cursor.word.endswith("_OPS") or (cursor.peek(2).endswith("_OPS") and cursor.peek() == "."):
            cursor.path()
        while cursor.take_any(_ORDERING):
            pass
        if cursor.take(")"):
            return tuple(names)
        if not cursor.take(","):
            break
    cursor.seek(start)
    cursor.skip()
    return ()


def _read_one(cursor: Cursor) -> list[DraftKey]:
    name = ""
    if cursor.take("CONSTRAINT"):
        cursor.take("IF", "NOT", "EXISTS")
        name = "" if cursor.word in _KINDS else cursor.name()
    if cursor.word in _ENTRY_ENDS:
        return []
    kind = cursor.advance()
    if kind == "INDEX" and cursor.dialect == "tsql" and cursor.peek() == "UNIQUE":
        name, kind = cursor.name(), cursor.advance()
    if kind == "CHECK":
        return read_check(cursor, (), name)
    if kind not in ("PRIMARY", "UNIQUE", "FOREIGN"):
        return []
    cursor.take_any(("KEY", "INDEX"))
    cursor.take("IF", "NOT", "EXISTS")
    if cursor.dialect in MYSQL_FAMILY and cursor.at_name and cursor.word != "USING":
        index = cursor.name()
        name = name if name and kind == "FOREIGN" else index
    cursor.skip_to(("(", ",", ")"))
    if cursor.word != "(":
        return []  # USING INDEX, or ClickHouse's bare expression
    columns = read_key_columns(cursor)
    if kind == "FOREIGN":
        cursor.expect("REFERENCES")
        key = read_reference(cursor, columns, name)
    else:
        key = DraftKey("primary" if kind == "PRIMARY" else "unique", columns, name)
    return [key] if columns and cursor.word != "WHERE" else []


def _has_type(cursor: Cursor) -> bool:
    start = cursor.at
    cursor.skip_to(_ENTRY_ENDS | {"TYPE"})
    found = cursor.word == "TYPE"
    cursor.seek(start)
    return found
