"""An INSERT that nothing guards. It is unsafe to run twice whatever it computes, so no trial is needed."""

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Write
from counterfoil.sql.kinds import kind_of
from counterfoil.sql.logic.loads import certain_writes, lasting_writes, reads, run_logs, writes_to
from counterfoil.sql.tables import Table
from counterfoil.sql.translation.semantics import SEMANTICS

REMEDY = "delete or overwrite all that the run is about to insert, or MERGE on the table's key"


def bare_append(bound: Bound) -> tuple[Table, Write] | None:
    """The first write that adds rows to a table that the script neither reads nor clears."""
    writes = lasting_writes(bound)
    read = [table for _, _, table in reads(bound)]
    # A script that marks or removes its source rows may find none the second time, and a view may read the target.
    names = {table.qualified_name for table in read}
    if any(table.qualified_name in names for table, _ in writes) or bound.unsupported:
        return None
    kinds = (kind_of(statement.statement.tree) for statement in bound.statements)
    if any(kind is None or kind.startswith("alter_") for kind in kinds):
        return None
    logs = run_logs(bound)
    for table, write in certain_writes(bound):
        if table.qualified_name in logs:
            continue
        may_merge = SEMANTICS[bound.script.dialect].merges_rows
        is_in_view = any(table.name.lower() in (view.query or "").lower() for view in read)
        if not (may_merge or is_in_view) and all(map(only_adds, writes_to(bound, table))):
            return table, write
    return None


def only_adds(write: Write) -> bool:
    """Whether it is an INSERT that neither replaces nor skips a row."""
    node = write.node
    is_guarded = write.overwrite or any(node.args.get(key) for key in ("conflict", "alternative", "ignore", "where"))
    return write.kind == "insert" and isinstance(node, exp.Insert) and not is_guarded
