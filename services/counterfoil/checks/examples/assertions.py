"""An assertion is a condition on `result`, or a whole query, in the source's dialect. Every row must be true."""

import re
from dataclasses import replace

from counterfoil.checks.examples.given import Malformed
from counterfoil.checks.examples.model import RESULT
from counterfoil.checks.examples.playing import PreparedRun
from counterfoil.connectors.scratch.protocol import ScratchResult
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.binding.stored_types import stored_type
from counterfoil.sql.kinds import kind_of
from counterfoil.sql.script import Unparsable, parse_script
from counterfoil.sql.tables import Column, Table
from counterfoil.sql.translation.definitions import name_of
from counterfoil.sql.translation.program import ProgramView, Untranslatable
from counterfoil.sql.translation.translate import translate


def why_false(assertion: str, stage: PreparedRun, result: ScratchResult | None) -> str | None:
    """Returns None when the assertion holds. Raises `Malformed`."""
    script = stage.bound.script
    sql = (
        assertion if re.match(r"\s*(SELECT|WITH)\b", assertion, re.IGNORECASE) else f"SELECT {assertion}\nFROM {RESULT}"
    )
    try:
        parsed = parse_script(sql, script.dialect, script.values)
    except Unparsable as error:
        raise Malformed(f'the assertion "{assertion}" has a {error.message}') from None
    view = _result_view(stage, result)
    bound = bind(parsed, stage.bound.catalog.extended([*stage.program.targets, *([view.table] if view else [])]))
    if [kind_of(each.tree) for each in parsed.statements] != ["query"] or bound.statements[0].writes:
        raise Malformed(f'the assertion "{assertion}" must be a condition or one query')
    if bound.unresolved:
        return f"cannot be judged: {bound.unresolved[0].message}"
    program = translate(bound, stored=[table.qualified_name for table in stage.program.tables])
    if view:
        tables = tuple(table for table in program.tables if table is not view.table)
        program = replace(program, tables=tables, views=(*program.views, view))
    answer = stage.database.run_in_session(program).result
    if answer is None or not answer.rows:
        return "has no rows to judge"
    cells = [cell for row in answer.rows for cell in row]
    if odd := [cell for cell in cells if cell not in (True, False, None)]:
        raise Malformed(f'the assertion "{assertion}" gives {odd[0]!r}, not true or false; make it a comparison')
    return None if all(cells) else "is false" if False in cells else "is NULL"


def _result_view(stage: PreparedRun, result: ScratchResult | None) -> ProgramView | None:
    dialect, program = stage.bound.script.dialect, stage.program
    if any(table.name.casefold() == RESULT for table in (*program.tables, *program.targets)):
        return None
    if result is None:
        only = program.targets[0] if len(program.targets) == 1 else None
        return ProgramView(Table(RESULT, only.columns), f"SELECT * FROM {name_of(only, dialect)}") if only else None
    position = max(place for place, each in enumerate(program.statements) if each.columns is not None)
    root = stage.bound.statements[position].root
    if root is None or len(root.outputs) != len(result.columns):
        raise Untranslatable("the query's columns are not known, so an assertion cannot name them")
    pairs = zip(result.columns, root.outputs, strict=True)
    columns = tuple(Column(name, stored_type(stage.bound, output)) for name, output in pairs)
    return ProgramView(Table(RESULT, columns), program.statements[position].steps[-1].sql)
