"""What a definition says that no `Table` records, such as a collation. An edit of it must not be passed over."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from counterfoil.sql.ddl.cursor import Cursor
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.schema.sameness import tree_key, words_of

_TABLE_OPTIONS = {
    "ENGINE": "engine",
    "CHARSET": "character set",
    "SET": "character set",
    "COLLATE": "collation",
}


@dataclass(frozen=True, slots=True)
class ColumnTraits:
    collation: str | None
    """As it is written."""
    character_set: str | None
    follows_updates: bool
    """It has MySQL's ON UPDATE."""
    is_always_numbered: bool
    """It is an identity that a write cannot override."""

    @classmethod
    def of(cls, entry: str, dialect: Dialect) -> "ColumnTraits":
        cursor, said = Cursor(entry, dialect), dict[str, str]()
        cursor.advance()
        while cursor.word:
            if cursor.take("COLLATE"):
                said["collation"] = _value(cursor)
            elif cursor.take("CHARACTER", "SET") or cursor.take("CHARSET"):
                said["character set"] = _value(cursor)
            elif cursor.take("ON", "UPDATE"):
                said["on update"] = ""
            elif cursor.take("ALWAYS", "AS", "IDENTITY"):
                said["always"] = ""
            else:
                cursor.skip()
        return cls(said.get("collation"), said.get("character set"), "on update" in said, "always" in said)


def same_name(first: str | None, second: str | None) -> bool:
    """Of two collations, character sets or engines. MySQL prints utf8 as utf8mb3."""

    def plain(name: str | None) -> str:
        bare = re.sub(r"^pg_catalog\.|[\"'`]", "", (name or "default").casefold())
        return re.sub(r"^utf8(?=_|$)", "utf8mb3", bare)

    return plain(first) == plain(second)


def table_options(options: str, dialect: Dialect) -> dict[str, str]:
    """Of MySQL's options after the list of columns, those that change what a table means."""
    cursor, said = Cursor(options, dialect), {}
    while cursor.word:
        if option := _TABLE_OPTIONS.get(cursor.take_any(_TABLE_OPTIONS)):
            cursor.take("=")
            said[option] = _value(cursor)
        else:
            cursor.skip()
    return said


def partitioning(create: str, dialect: Dialect) -> tuple[str, ...]:
    """The words that say by what a table is partitioned. MySQL prints them in a comment that it executes."""
    cursor = Cursor(re.sub(r"/\*!\d*|\*/", " ", create), dialect)
    while cursor.word and not cursor.take("PARTITION", "BY"):
        cursor.skip()
    start = cursor.at
    cursor.skip_to(("(",))
    cursor.skip_group()
    return plain_words(cursor.text_since(start), dialect) if cursor.at > start else ()


def key_options(entry: str, dialect: Dialect) -> frozenset[str]:
    """Those that are not the default. To MySQL, RESTRICT is the same as NO ACTION."""
    actions = "CASCADE|SET NULL|SET DEFAULT" + "|RESTRICT" * (dialect in ("postgres", "sqlite"))
    options = (
        rf"ON (?:DELETE|UPDATE) (?:{actions})|MATCH FULL|INITIALLY DEFERRED|NULLS NOT DISTINCT|(?<!NOT )DEFERRABLE"
    )
    found = set(re.findall(options, " ".join(words_of(entry, dialect))))
    return frozenset(found | {"DEFERRABLE"} if "INITIALLY DEFERRED" in found else found)


def index_key(create: str, dialect: Dialect, renamed: Mapping[str, str] = {}) -> Hashable:
    """Equal for two CREATE INDEX that index the same rows in the same way, however an engine prints them."""
    words = plain_words(create, dialect)
    method = words[words.index("using") + 1] if "using" in words and dialect == "postgres" else "btree"
    try:
        index = sqlglot.parse_one(create, dialect=dialect).find(exp.IndexParameters)
    except SqlglotError:
        index = None
    if index is None:
        return words[1], words[words.index("on") + 1 :]
    columns = [each if isinstance(each, exp.Ordered) else exp.Ordered(this=each) for each in index.args["columns"]]
    # DuckDB keeps no direction.
    falling = [bool(each.args.get("desc")) and dialect != "duckdb" for each in columns]
    parts = [[each.this for each in columns], index.args.get("include") or [], index.args.get("where")]
    return words[1], method, tuple(falling), tree_key(parts, renamed)


def plain_words(sql: str, dialect: Dialect) -> tuple[str, ...]:
    """In lower case, and without quotes around names or any brackets."""
    return tuple(word.strip('"`').casefold() for word in words_of(sql, dialect) if word not in "()")


def _value(cursor: Cursor) -> str:
    start = cursor.at
    cursor.advance()
    while cursor.take("."):
        cursor.advance()
    return cursor.text_since(start)
