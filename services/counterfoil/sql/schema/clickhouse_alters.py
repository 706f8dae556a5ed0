"""The ALTERs that lead from a ClickHouse table to an edited CREATE TABLE. Only those known to be safe are derived."""

import re
from collections.abc import Collection, Hashable, Iterator, Mapping
from typing import TYPE_CHECKING

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from counterfoil.sql.schema.model import Unalterable
from counterfoil.sql.schema.sameness import same_type

if TYPE_CHECKING:
    from counterfoil.sql.schema.alters import Difference

_TABLE_CLAUSES = ("ENGINE", "PARTITION", "ORDER", "PRIMARY", "SAMPLE", "TTL", "SETTINGS", "COMMENT")
_COLUMN_CLAUSES = (
    *("EPHEMERAL", "MATERIALIZED", "ALIAS", "DEFAULT", "TTL"),
    *("STATISTICS", "SETTINGS", "CODEC", "COMMENT"),
)
_LOSSLESS_CODECS = frozenset(
    {"none", "default", "lz4", "lz4hc", "zstd", "delta", "doubledelta", "gcd", "gorilla", "fpc", "t64"}
)
_UNWRITTEN_SETTINGS = frozenset(
    {"index_granularity = 8192", "auto_statistics_types = ''", "default_compression_codec = 'LZ4'"}
)
_BETWEEN_EXPRESSIONS = frozenset({",", "where", "group", "set", "to", "check", "assume", "type", "granularity"})
_BEFORE_OPERANDS = frozenset({"by", "key", "where", "and", "or", "not", "!=", "<=", ">=", "||", *"+-*/%,.=<>"})
_WORD = re.compile(
    r"""(['"`])(?:\\.|\1\1|(?!\1).)*\1|\d+\.\d*(?!\w)|\w+|<=>|[<>!=]=|<>|->|::|\|\||\S""", flags=re.DOTALL
)
_SYNONYMS = {"<>": "!=", "==": "="}


def clickhouse_statements(difference: "Difference") -> list[str]:
    """A column cannot be renamed and changed in one statement, so the renames come first."""
    _require_same_storage(difference)
    drops = [f"DROP COLUMN {difference.quoted(name)}" for name in difference.change.dropped]
    return [f"{difference.alter} {each}" for each in drops] + difference.renames() + [*_changes(difference)]


def _changes(difference: "Difference") -> Iterator[str]:
    was = {column.name: column.sql for column in difference.old.columns}
    order = [old.name for old, _, _ in difference.columns if old]
    if order != [name for name in was if name in order]:
        raise _refusal(difference, "the order of the columns")
    actions, place = [], "FIRST"
    for old, new, written in difference.columns:
        if old is None:
            if new.type.casefold().startswith("nested"):
                raise _nested_refusal(difference, new.name)
            actions.append(f"ADD COLUMN {written.sql} {place}")
        else:
            is_restated = _is_restated(difference, new.name, was[old.name], written.sql)
            if old.nullable and not new.nullable:  # The server would accept it, and then fail to read the NULLs.
                raise _refusal(difference, f"whether {new.name} takes NULL")
            if is_restated or old.nullable != new.nullable or not same_type(old.type, new.type, "clickhouse"):
                actions.append(f"MODIFY COLUMN {written.sql}")
        place = f"AFTER {difference.quoted(new.name)}"
    if actions:
        yield f"{difference.alter}\n  " + ",\n  ".join(actions)


def _is_restated(difference: "Difference", name: str, old: str, new: str) -> bool:
    """Whether a clause of the column changes. One that decides its values may not.

    Rows that are older than a column are computed as they are read, so even a new DEFAULT would change them.
    """
    before, after = (_clauses(_words(sql)[1:], _COLUMN_CLAUSES) for sql in (old, new))
    is_restated = False
    for clause in _COLUMN_CLAUSES:
        if _key(before.get(clause), difference.change.renamed) == _key(after.get(clause)):
            continue
        codecs = {word for word in after.get("CODEC", ()) if word.isidentifier()}
        if clause not in after or not (clause == "COMMENT" or (clause == "CODEC" and codecs <= _LOSSLESS_CODECS)):
            raise _refusal(difference, f"the {clause} of {name}")
        is_restated = True
    return is_restated


def _require_same_storage(difference: "Difference") -> None:
    """The server prints a few settings that nobody wrote, so those may be left out."""
    old, new = (_clauses(_words(table.options), _TABLE_CLAUSES) for table in (difference.old, difference.new))
    was, now = ({" ".join(part) for part in _split(each.pop("SETTINGS", []), {","})} - {",", ""} for each in (old, new))
    if "ENGINE" not in new:
        old.pop("ENGINE", None)
    if "ORDER" not in new and old.get("ORDER") == old.get("PRIMARY"):
        old.pop("ORDER", None)
    for each in (old, new):
        if each.get("ENGINE", [])[1:] == ["(", ")"]:
            del each["ENGINE"][1:]
    for clause in _TABLE_CLAUSES:
        if _key(old.get(clause), difference.change.renamed) != _key(new.get(clause)):
            raise _refusal(difference, f"the {clause} clause")
    if now - was or was - now - _UNWRITTEN_SETTINGS:
        raise _refusal(difference, "the SETTINGS clause")
    entries = ([_words(key.sql) for key in table.keys] for table in (difference.old, difference.new))
    keys = [{(*words[:2], _key(words[2:])) for words in each} for each in entries]  # Each has a kind and a name first.
    if keys[0] != keys[1]:
        raise _refusal(difference, "the indexes, projections or constraints")


def _clauses(words: list[str], openers: tuple[str, ...]) -> dict[str, list[str]]:
    """A word that stands in brackets, or where a value is due, is a name and opens no clause."""
    found: dict[str, list[str]] = {}
    current: list[str] = []
    depth, is_value_due = 0, False
    for word in words:
        depth += (word in ("(", "[")) - (word in (")", "]"))
        if word.upper() in openers and word.upper() not in found and not depth and not is_value_due:
            current = found[word.upper()] = []
            is_value_due = word != "ephemeral"
            continue
        if current or word not in ("by", "key", "="):
            current.append(word)
        is_value_due = word in _BEFORE_OPERANDS and (not current or word not in ("by", "key"))
    return found


def _key(words: list[str] | None, renamed: Mapping[str, str] = {}) -> Hashable:
    """Equal for two clauses that differ only in brackets that do not change how they are read."""
    if words is None:
        return None
    names = {name.casefold(): to.casefold() for name, to in renamed.items()}
    pairs = zip(words, [*words[1:], ""], strict=False)
    words = [word if following == "(" else names.get(word, word) for word, following in pairs]
    bare = tuple(word for word in words if word not in ("(", ")"))
    return bare, tuple(_grouping(part) for part in _split(words, _BETWEEN_EXPRESSIONS))


def _split(words: list[str], separators: Collection[str]) -> list[list[str]]:
    """Each separator outside brackets becomes a part of its own."""
    parts: list[list[str]] = [[]]
    depth = 0
    for word in words:
        depth += (word in ("(", "[")) - (word in (")", "]"))
        if word in separators and not depth:
            parts += [[word], []]
        else:
            parts[-1].append(word)
    return parts


def _grouping(words: list[str]) -> Hashable:
    """What is no expression must have its brackets in the same places."""
    try:
        return _shape(sqlglot.parse_one(f"SELECT ({' '.join(words)})", dialect="clickhouse"))
    except SqlglotError:
        return tuple(words)


def _shape(node: exp.Expr) -> Hashable:
    if isinstance(node, exp.Paren):
        return _shape(node.this)
    return node.key, *(_shape(child) for child in node.iter_expressions())


def _words(sql: str) -> list[str]:
    """Spelled alike where the server prints a name, a constant or an interval in its own way."""
    words: list[str] = []
    for found in _WORD.finditer(sql):
        word = found[0]
        if word[0] == "'":
            word = "'" + re.sub(r"\\.|''", lambda each: r"\'" if each[0] == "''" else each[0], word[1:-1]) + "'"
        elif re.fullmatch(r"\d+\.\d*", word):
            word = word.rstrip("0")
        else:
            word = _SYNONYMS.get(word) or word.strip('`"').casefold()
        if words[-2:-1] == ["interval"] and words[-1].isdigit() and word.isalpha():
            words[-2:] = [f"tointerval{word.removesuffix('s')}", "(", words[-1], ")"]
        else:
            words.append(word)
    return words


def _nested_refusal(difference: "Difference", name: str) -> Unalterable:
    cause = f"ClickHouse keeps the Nested column {name} of {difference.change.name} as one array for each field"
    advice = f"list those as SHOW CREATE TABLE prints them, as in `{name}.field` Array(Int32), or use ALTER TABLE"
    return Unalterable("cannot_alter", f"{cause}; {advice}")


def _refusal(difference: "Difference", subject: str) -> Unalterable:
    cause = f"an edited CREATE cannot change {subject} of {difference.change.name} on ClickHouse"
    return Unalterable("cannot_alter", f"{cause}; write it as SHOW CREATE TABLE prints it, or change it by ALTER TABLE")
