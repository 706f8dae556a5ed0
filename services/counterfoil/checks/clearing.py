"""A shortcut through the second run of the commonest load, which clears rows and then inserts them from other tables.

If its DELETEs alone take back every row, the INSERTs start from what they had the first time and give the same again.
They are by far the slower part, so they need not run.
"""

from dataclasses import replace

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Write
from counterfoil.sql.logic.appends import only_adds
from counterfoil.sql.logic.loads import is_target, reads
from counterfoil.sql.translation.program import ScratchProgram

_MAY_VARY = (exp.Rand, exp.Uuid, exp.TableSample, exp.Anonymous)


def clearing_part(bound: Bound, program: ScratchProgram) -> ScratchProgram | None:
    """The program with only its DELETEs, if the shortcut holds for it. Running them twice does no more than once."""
    if program.reads_clock or program.views or program.temporary:
        return None
    if any(is_target(bound, table) for _, _, table in reads(bound)):
        return None
    filled, clearing = set(), []
    for statement, translated in zip(bound.statements, program.statements, strict=True):
        if not translated.steps:
            continue
        if len(statement.writes) != 1 or statement.statement.tree.find(*_MAY_VARY):
            return None
        [write] = statement.writes
        if only_adds(write):
            filled.add(write.target.table)
        elif _only_clears(write) and write.target.table not in filled:
            clearing.append(translated)
        else:
            return None
    return replace(program, statements=tuple(clearing))


def _only_clears(write: Write) -> bool:
    return isinstance(write.node, (exp.Delete, exp.TruncateTable)) and not write.node.args.get("limit")
