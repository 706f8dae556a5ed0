"""What one ALTER TABLE, CREATE INDEX or COMMENT ON does to a table. The dump reader plays it on that table alone."""

from dataclasses import dataclass, field, replace

from sqlglot import exp

from counterfoil.sql.ddl import commands
from counterfoil.sql.ddl.alter import alter
from counterfoil.sql.ddl.cursor import Cursor, Path, Unreadable
from counterfoil.sql.ddl.drafts import DraftKey, TableDraft
from counterfoil.sql.ddl.schema import Passed, Schema
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.schema.losses import losses_between
from counterfoil.sql.schema.model import Loss, TableChange, Unalterable
from counterfoil.sql.schema.sameness import same_type
from counterfoil.sql.tables import Table

_READERS = {"ALTER": alter, "CREATE": commands.create_index, "COMMENT": commands.comment_on}
_FOLLOWED = (
    *(exp.ColumnDef, exp.Schema, exp.AlterColumn, exp.ModifyColumn, exp.RenameColumn),
    *(exp.AddConstraint, exp.Drop, exp.DropPrimaryKey),
)


def is_followed(tree: exp.Expr) -> bool:
    """Whether an ALTER changes only a table's columns, keys and checks."""
    actions = tree.args.get("actions") or ()
    is_plain = tree.text("kind") == "TABLE" and not tree.args.get("options") and bool(actions)
    return is_plain and all(isinstance(action, _FOLLOWED) for action in actions)


def is_done(table: Table, tree: exp.Expr, dialect: Dialect) -> bool:
    """Whether the table already has each column that an ALTER adds, and each name that it gives."""
    types = {column.name.casefold(): column.type for column in table.columns}

    def holds(action: exp.Expr) -> bool:
        if isinstance(action, exp.RenameColumn):
            return action.name.casefold() not in types and action.args["to"].name.casefold() in types
        if isinstance(action, exp.ColumnDef) and action.kind and action.name.casefold() in types:
            return same_type(types[action.name.casefold()], action.kind.sql(dialect), dialect)
        return False

    return isinstance(tree, exp.Alter) and is_followed(tree) and all(map(holds, tree.actions))


def unchanged(table: Table) -> TableChange:
    return TableChange(table.qualified_name, table, table, {column.name: column.name for column in table.columns})


def follow(table: Table, sql: str, tree: exp.Expr, dialect: Dialect) -> TableChange:
    """Raises `Unalterable` if the statement does not fit the table."""
    schema, cursor = _OneTable(table, dialect), Cursor(sql, dialect)
    try:
        _READERS[cursor.word](cursor, schema)
    except Passed:
        return unchanged(table)
    except Unreadable as error:
        message = str(error).replace("is defined twice", f"is already in {table.qualified_name}")
        code = "unknown_column" if "has no column" in message else "duplicate_column" if "already" in message else None
        raise Unalterable(code or "cannot_alter", message) from None
    (result,) = schema.finish()
    after = replace(result, name=table.name, namespace=table.namespace, inherits=table.inherits)
    origins = schema.draft.origins
    losses = (*losses_between(table, after, origins, dialect), *_rewrites(table, tree))
    return TableChange(
        table.qualified_name, table, after, origins, tuple({each.column: each for each in losses}.values())
    )


def _rewrites(table: Table, tree: exp.Expr) -> list[Loss]:
    """A USING that does more than cast the column to its new type replaces its values."""
    names, losses = {column.name.casefold(): column.name for column in table.columns}, []
    for action in tree.find_all(exp.AlterColumn):
        value = action.args.get("using")
        if isinstance(value, exp.Cast) and value.to == action.args.get("dtype"):
            value = value.this
        if value and not (isinstance(value, exp.Column) and value.name.casefold() == action.name.casefold()):
            name = names.get(action.name.casefold(), action.name)
            message = f"USING replaces the values of {table.qualified_name}.{name}"
            losses.append(Loss(table.qualified_name, name, "narrowed", message))
    return losses


@dataclass(slots=True, eq=False)
class _TrackedDraft(TableDraft):
    origins: dict[str, str] = field(default_factory=dict)
    """As in a `TableChange`. A column that is dropped and added again has none."""

    def drop(self, name: str) -> None:
        self.origins.pop(self.column(name).name, None)
        TableDraft.drop(self, name)

    def rename(self, old: str, new: str) -> None:
        origin = self.origins.pop(self.column(old).name, None)
        TableDraft.rename(self, old, new)
        if origin:
            self.origins[new] = origin


class _OneTable(Schema):
    """The caller has already found the table that the statement names."""

    def __init__(self, table: Table, dialect: Dialect) -> None:
        super().__init__(dialect)
        path = (*table.namespace, table.name)
        self.draft = draft = _TrackedDraft(path, dialect, 1, table.kind, comment=table.comment, query=table.query)
        keys = [DraftKey("primary" if key == table.primary_key else "unique", key) for key in table.keys]
        for key in table.foreign_keys:
            keys.append(DraftKey("foreign", key.columns, "", tuple(key.table.split(".")), key.references))
        draft.columns = {draft.slot(column.name): column for column in table.columns}
        draft.add_keys([*keys, *(DraftKey("check", (), condition=check) for check in table.checks)])
        # A declared key does not make its columns NOT NULL, as the engine's own does.
        draft.columns = {draft.slot(column.name): column for column in table.columns}
        draft.origins = {column.name: column.name for column in table.columns}
        self.define(draft, replaces=True)

    def subject(self, path: Path) -> TableDraft:
        return self.draft
