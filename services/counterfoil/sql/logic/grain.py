"""Whether an INSERT can give several rows for one value of its target's key."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Reference, Scope, Write
from counterfoil.sql.findings import Finding
from counterfoil.sql.logic.keys.dependencies import Facts, not_null, together
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.keys.shape import RelationShape, RowPart
from counterfoil.sql.logic.loads import lasting_writes
from counterfoil.sql.logic.syntax import filters, label
from counterfoil.sql.logic.wording import finding, listed, quoted, row_sources
from counterfoil.sql.rows.domains import as_moment
from counterfoil.sql.tables import Table
from counterfoil.sql.translation.semantics import SEMANTICS

_DESCRIBES = re.compile(r"name|title|label|desc|email", re.I)


@dataclass(frozen=True, slots=True)
class FinerGrain:
    finding: Finding
    table: Table
    key: tuple[str, ...]
    write: Write


def finer_grains(derivation: Derivation) -> Iterator[FinerGrain]:
    bound = derivation.bound
    for table, write in lasting_writes(bound):
        if write.kind != "insert" or not write.source or _settles_repeats(bound, write):
            continue
        for key in table.keys:
            if cause := _cause(derivation, write, write.source, key):
                message = f"the query can give several rows for one {listed(key)}, the key of {table.name}: {cause[0]}"
                context = row_sources(write.source)
                found = finding(bound, "repeats_target_key", "risk", write.target.node, message, cause[1], *context)
                yield FinerGrain(found, table, key, write)
                break


def _settles_repeats(bound: Bound, write: Write) -> bool:
    """Whether the statement or the table's storage says what becomes of a second row for a key."""
    node, dialect = write.node, bound.script.dialect
    conflict, alternative = node.args.get("conflict"), node.text("alternative").upper()
    adds_to_stored = conflict and any(each.expression.find(exp.Add) for each in conflict.expressions)
    has_totals = write.source and any(isinstance(each, exp.Sum | exp.Count) for each in write.source.aggregates)
    if has_totals and not adds_to_stored and not SEMANTICS[dialect].merges_rows and isinstance(node, exp.Insert):
        return False  # Keeping one of several partial totals loses the others.
    if node.args.get("ignore") or alternative == "IGNORE" or (conflict and not conflict.expressions):
        return True
    is_row_by_row = dialect in ("mysql", "sqlite") and bool(conflict or alternative)
    return is_row_by_row or SEMANTICS[dialect].merges_rows or not isinstance(node, exp.Insert)


def _cause(derivation: Derivation, write: Write, source: Scope, key: tuple[str, ...]) -> tuple[str, str] | None:
    """What makes the rows finer than the key, and the remedy. None unless declared keys show that they are."""
    shape = derivation.shapes.get(source)
    values = {each.column.name: each.value for each in write.assignments}
    if shape is None or shape.opaque or not all(name in values for name in key):
        return None
    places = [source.outputs.index(values[name]) for name in key if values[name] in source.outputs]
    attributes = together(shape.values[place].attribute for place in places)
    known = shape.dependencies.closure(attributes | not_null(attributes))
    if known & shape.row or source not in derivation.blocks:
        return None
    if source.is_grouped:
        return _extra_group_key(derivation, source, known)
    if any(part.columns or part.shape.opaque for part in shape.parts) or source.node.args.get("distinct"):
        return None
    part = _finer_table(shape, known, places)
    if part is None or part.relation.table is None:
        return None
    name, own_key = label(part.relation), listed(part.relation.table.keys[0])
    cause = f"several rows of {name} can go with it, since that table has one for each {own_key}"
    return cause, f"reduce {name} to one row for each key first, or use EXISTS if it only filters"


def _extra_group_key(derivation: Derivation, source: Scope, known: Facts) -> tuple[str, str] | None:
    """A name that is grouped beside its id probably depends on it, although no key says so."""
    block = derivation.blocks[source]
    for key in source.group_by:
        value = block.value(key)
        is_written = any(block.output(output).attribute == value.attribute for output in source.outputs)
        is_looked_up = value.cell is None or not value.cell.table.keys or _DESCRIBES.search(value.cell.column.name)
        if not value.attribute & known and not (is_written and is_looked_up) and value.cell and value.cell.table.keys:
            name = key.field.name if isinstance(key, Reference) else quoted(derivation.bound, key)
            return f"it also groups by {name}", f"take {name} out of GROUP BY, or add it to the table's key"
    return None


def _finer_table(shape: RelationShape, known: Facts, places: list[int]) -> RowPart | None:
    """A table whose rows the key leaves open, when the key is known to stand for something coarser."""
    tables = [part for part in shape.parts if part.relation.table and part.relation.table.keys]
    open_parts = [part for part in tables if not known & part.row and part.when & known == part.when]
    cells = [cell for place in places if (cell := shape.values[place].cell)]
    is_coarser = bool(cells) and all(
        cell.column.name in cell.table.primary_key
        or any(cell.column.name in k.columns for k in cell.table.foreign_keys)
        for cell in cells
    )
    is_computed = any(shape.values[place].node is None and shape.values[place].cell is None for place in places)
    if not is_coarser or (is_computed and len(open_parts) == len(tables)) or any(map(_picks_rows, shape.parts)):
        return None
    return max(
        open_parts, key=lambda part: bool(shape.dependencies.closure(known | part.row) & shape.row), default=None
    )


def _picks_rows(part: RowPart) -> bool:
    """Whether the query keeps some of the rows in a way that probably leaves one, although no key can say so.

    It may take the latest, among which ties are rare, or the one kind of event that happens once.
    """
    node = part.scope.node
    if len(part.scope.relations) == 1 and any(_is_kind_of_row(test) for test in filters(part.scope)):
        return True
    looks_at_others = (table for test in node.find_all(exp.Exists) for table in test.find_all(exp.Table))
    is_compared_with_its_like = any(table.name == label(part.relation) for table in looks_at_others)
    return is_compared_with_its_like or bool(node.find(exp.Rank, exp.DenseRank, exp.Max, exp.Min, exp.Distinct))


def _is_kind_of_row(test: exp.Expr) -> bool:
    is_flag = isinstance(test, exp.Column)
    return is_flag or (isinstance(test, exp.EQ) and test.expression.is_string and not as_moment(test.expression.name))
