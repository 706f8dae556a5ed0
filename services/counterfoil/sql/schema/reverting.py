"""Going back to an earlier CREATE TABLE. A rename that the later one declared is undone, and loses no values."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from counterfoil.sql.schema.definitions import Definition
from counterfoil.sql.schema.model import TableChange


def renamed_back(change: TableChange, renamed: Mapping[str, str]) -> TableChange | None:
    """The renames that should come before this change, given the new name of each column that was last renamed."""
    back = {new: old for old, new in renamed.items() if new in change.dropped and old in change.added}
    if not (back and (table := change.before)):
        return None

    def named(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(back.get(name, name) for name in names)

    after = replace(
        table,
        columns=tuple(replace(column, name=back.get(column.name, column.name)) for column in table.columns),
        primary_key=named(table.primary_key),
        unique_keys=tuple(map(named, table.unique_keys)),
    )
    return TableChange(change.name, table, after, {back.get(each.name, each.name): each.name for each in table.columns})


def with_renames(definition: Definition, renames: Sequence[TableChange]) -> Definition:
    """Takes a definition that was read after the renames, and returns it as if it declared them itself."""
    change, written = definition.change, definition.written
    first = next((each for each in renames if change and each.name == change.name), None)
    if not (first and change and written):
        return definition
    was = {new: old for old, new in first.renamed.items()}
    columns = tuple(
        replace(column, renamed_from=was.get(column.name, column.renamed_from)) for column in written.columns
    )
    return replace(definition, change=first.then(change), written=replace(written, columns=columns))
