"""PostgreSQL cannot move a column, so a table's order may differ from its file's. No load may rely on that order."""

from contextlib import suppress

from sqlglot import exp

from counterfoil.errors import Conflict
from counterfoil.platform.operations.releasing.definitions import Defined
from counterfoil.sql.catalog import table_key
from counterfoil.sql.footprint.trace import TableUse, Traced, trace
from counterfoil.sql.script import Unparsable, parse_script


class ColumnOrders:
    def __init__(self, defined: Defined) -> None:
        self._future = defined.future
        files = (file for file in defined.files if file.script.dialect == "postgres")
        self._written = {table: names for file in files for table, names in file.column_orders()}

    def require_names(self, sql: str) -> None:
        if not self._written:
            return
        catalog = self._future.catalog_for(sql)
        with suppress(Unparsable):  # Its check says why.
            for traced in trace(parse_script(sql, catalog.dialect), catalog).statements:
                if use := next((use for use in traced.uses if self._is_moved(use) and _by_place(traced, use)), None):
                    cause = f"PostgreSQL has the columns of {use.name} in another order than its file"
                    where = f"line {traced.statement.line} goes by their places"
                    raise Conflict("column_order", f"{cause}, and {where}; name them, or put new columns last")

    def _is_moved(self, use: TableUse) -> bool:
        written = [name.casefold() for name in self._written.get(table_key(use.name), ())]
        actual = [column.name.casefold() for column in use.table.columns] if use.table else []
        return [name for name in written if name in actual] != [name for name in actual if name in written]


def _by_place(traced: Traced, use: TableUse) -> bool:
    tree = traced.statement.tree
    inserts = list(tree.find_all(exp.Insert))
    if use.action != "read":
        return any(not isinstance(each.this, exp.Schema | exp.Tuple) for each in inserts)
    select = use.node.parent_select
    return bool(inserts and select and select.is_star)
