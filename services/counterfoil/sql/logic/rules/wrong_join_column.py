"""A join between two columns that the foreign keys show to identify different things."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.model import Bound
from counterfoil.sql.findings import Finding
from counterfoil.sql.logic.conventions import holds_days
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.keys.shape import StoredColumn
from counterfoil.sql.logic.repairs import Repair
from counterfoil.sql.logic.syntax import conditions, sides
from counterfoil.sql.logic.wording import finding, quoted, written
from counterfoil.sql.tables import Table

MAX_HOPS = 8
Place = tuple[str, str]
"""A table's qualified name and one of its columns."""


def wrong_join_column(derivation: Derivation) -> Iterator[Finding | Repair]:
    bound = derivation.bound
    for block in derivation.blocks.values():
        if len(block.scope.relations) < 2 and not block.parameters:
            continue
        for test in conditions(block.scope):
            if not (isinstance(test, exp.EQ) and all(isinstance(side, exp.Column) for side in sides(test)[0])):
                continue
            left, right = (_cell(derivation, side) for side in sides(test)[0])
            if left and right and _are_unrelated(bound, left, right):
                yield _report(bound, test, left, right)


def _cell(derivation: Derivation, column: exp.Expr) -> StoredColumn | None:
    reference = derivation.bound.reference(column)
    block = derivation.blocks.get(reference.scope) if reference else None
    return block.value(reference).cell if block and reference else None


def _are_unrelated(bound: Bound, left: StoredColumn, right: StoredColumn) -> bool:
    """Whether both columns are keys or foreign keys, and the definitions show that they are of different things."""
    if not (left.table.foreign_keys or right.table.foreign_keys) or left.column.name == right.column.name:
        return False
    roots = [_identified(bound, cell.table, cell.column.name) for cell in (left, right)]
    if None in roots or roots[0] == roots[1] or any(holds_days(c.column, bound.script.dialect) for c in (left, right)):
        return False
    pairs = (left, right), (right, left)
    if any(key.table == other.table.qualified_name for one, other in pairs for key in one.table.foreign_keys):
        return any((cell.column.name,) == cell.table.primary_key for cell in (left, right))
    return any(_refers_elsewhere(one, other) for one, other in pairs)


def _refers_elsewhere(one: StoredColumn, other: StoredColumn) -> bool:
    """A shared key such as `profiles.user_id` may have no foreign key of its own, and is then known by its name."""
    key = next((key for key in one.table.foreign_keys if one.column.name in key.columns), None)
    parent = key.table.rpartition(".")[2].lower().rstrip("s") if key else None
    is_named_after = other.table.name.lower().rstrip("s") in one.column.name.lower()
    return parent is not None and parent not in f"{other.table.name} {other.column.name}".lower() and not is_named_after


def _identified(bound: Bound, table: Table, name: str) -> Place | None:
    """The primary key column that this one is, or that it refers to through any number of foreign keys."""
    for hop in range(MAX_HOPS):
        key = next((key for key in table.foreign_keys if name in key.columns), None)
        parent = bound.catalog.find(key.table.split(".")) if key else None
        references = (key.references or parent.primary_key) if key and parent else ()
        if not (key and parent and len(references) == len(key.columns)):
            return (table.qualified_name, name) if hop or (name in table.primary_key and not key) else None
        table, name = parent, references[key.columns.index(name)]
    return None


def _report(bound: Bound, test: exp.EQ, left: StoredColumn, right: StoredColumn) -> Finding | Repair:
    roots = [".".join(_identified(bound, cell.table, cell.column.name) or ()) for cell in (left, right)]
    message = f"{quoted(bound, test)} compares a value of {roots[0]} with one of {roots[1]}, which is another key"
    for (kept, changed), (known, astray) in zip(sides(test), ((left, right), (right, left)), strict=True):
        wanted, reference = _identified(bound, known.table, known.column.name), bound.reference(changed)
        for field in reference.relation.fields if reference and reference.relation else ():
            column = field.origin.column
            if column in astray.table.columns and column and _identified(bound, astray.table, column.name) == wanted:
                repaired = kept.eq(exp.column(field.name, changed.args.get("table") and changed.args["table"].copy()))
                found = finding(bound, "wrong_join_column", "risk", test, message, written(bound, repaired))
                return Repair(found, test, repaired)
    return finding(bound, "wrong_join_column", "risk", test, message, "join along a declared foreign key")
