"""The ALTERs that lead from a ClickHouse table to an edited CREATE TABLE. What they cannot say is refused."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from counterfoil.sql.schema.model import Unalterable
from counterfoil.sql.schema.sameness import same_type, words_of

if TYPE_CHECKING:
    from counterfoil.sql.schema.alters import Difference

_TABLE_CLAUSES = ("ENGINE", "PARTITION", "ORDER", "PRIMARY", "SAMPLE", "TTL", "SETTINGS", "COMMENT")
_COLUMN_CLAUSES = ("CODEC", "TTL", "COMMENT", "DEFAULT", "MATERIALIZED", "ALIAS", "EPHEMERAL")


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
            actions.append(f"ADD COLUMN {written.sql} {place}")
        else:
            before, after = (_clauses(sql, _COLUMN_CLAUSES, skip=1) for sql in (was[old.name], written.sql))
            if before.keys() - after.keys():
                raise _refusal(difference, f"the {min(before.keys() - after.keys())} of {new.name}")
            if old.nullable and not new.nullable:  # The server would accept it, and then fail to read the NULLs.
                raise _refusal(difference, f"whether {new.name} takes NULL")
            is_restated = any(before.get(name) != after.get(name) for name in ("CODEC", "TTL", "COMMENT"))
            if is_restated or difference.differs(old, new) or not same_type(old.type, new.type, "clickhouse"):
                actions.append(f"MODIFY COLUMN {written.sql}")
        place = f"AFTER {difference.quoted(new.name)}"
    if actions:
        yield f"{difference.alter}\n  " + ",\n  ".join(actions)


def _require_same_storage(difference: "Difference") -> None:
    """The server prints settings that nobody wrote, so of those only the written ones are compared."""
    old, new = (_clauses(table.options, _TABLE_CLAUSES) for table in (difference.old, difference.new))
    settings = [set(" ".join(each.pop("SETTINGS", ())).split(" , ")) - {""} for each in (old, new)]
    if "ENGINE" not in new:
        old.pop("ENGINE", None)
    if "ORDER" not in new and old.get("ORDER") == old.get("PRIMARY"):
        old.pop("ORDER", None)
    renamed = {name.casefold(): to.casefold() for name, to in difference.change.renamed.items()}
    for clause in _TABLE_CLAUSES:
        if [renamed.get(word, word) for word in old.get(clause, ())] != new.get(clause, []):
            raise _refusal(difference, f"the {clause} clause")
    if settings[1] - settings[0]:
        raise _refusal(difference, "the SETTINGS clause")
    if sorted(_words(key.sql) for key in difference.old.keys) != sorted(_words(key.sql) for key in difference.new.keys):
        raise _refusal(difference, "the indexes, projections or constraints")


def _clauses(sql: str, openers: tuple[str, ...], skip: int = 0) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    current: list[str] = []
    for word in _words(sql)[skip:]:
        if word.upper() in openers and word.upper() not in found:
            current = found[word.upper()] = []
        elif word not in ("by", "key") or current:
            current.append(word)
    return found


def _words(sql: str) -> list[str]:
    """Without the brackets, quotes and signs that the server adds or drops when it prints a definition."""
    words = words_of(sql, "clickhouse")
    return [word if word[0] == "'" else word.strip('`"').casefold() for word in words if word not in ("(", ")", "=")]


def _refusal(difference: "Difference", subject: str) -> Unalterable:
    cause = f"an edited CREATE cannot change {subject} of {difference.change.name} on ClickHouse"
    return Unalterable("cannot_alter", f"{cause}; write it as SHOW CREATE TABLE prints it, or change it by ALTER TABLE")
