"""A view stands for its query, where every table in that query may be seen."""

from counterfoil.sql.binding.bind import bind
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.script import Unparsable, parse_script
from counterfoil.sql.tables import Table

MAX_DEPTH = 20


def bound_view(table: Table, catalog: Catalog) -> Bound | None:
    """Returns None for a table, and for a view that must be treated as one."""
    if not table.query:
        return None
    try:
        bound = bind(parse_script(table.query, catalog.dialect), catalog)
    except Unparsable:
        return None
    root = bound.statements[0].root if len(bound.statements) == 1 else None
    is_whole = root and len(root.outputs) == len(table.columns) and not (bound.unresolved or bound.unsupported)
    return bound if is_whole and not bound.statements[0].writes else None
