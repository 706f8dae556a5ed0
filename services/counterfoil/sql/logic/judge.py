"""Run every rule of the `logic` level."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice

from counterfoil.sql.binding.model import Bound
from counterfoil.sql.findings import Finding
from counterfoil.sql.logic.grain import FinerGrain, finer_grains
from counterfoil.sql.logic.keys.derive import Derivation, derive_keys
from counterfoil.sql.logic.repairs import Repair
from counterfoil.sql.logic.repeats import MissingKey, Repeat, find_repeats
from counterfoil.sql.logic.rules.assumed_history import assumed_history
from counterfoil.sql.logic.rules.counts_too_much import counts_too_much
from counterfoil.sql.logic.rules.day_cut_off import day_cut_off
from counterfoil.sql.logic.rules.depends_on_clock import depends_on_clock
from counterfoil.sql.logic.rules.distinct_sum import distinct_sum
from counterfoil.sql.logic.rules.empty_watermark import empty_watermark
from counterfoil.sql.logic.rules.equals_null import equals_null
from counterfoil.sql.logic.rules.fan_out import fan_out
from counterfoil.sql.logic.rules.fixed_day import fixed_day
from counterfoil.sql.logic.rules.impossible_value import impossible_value
from counterfoil.sql.logic.rules.integer_division import integer_division
from counterfoil.sql.logic.rules.key_in_pieces import key_in_pieces
from counterfoil.sql.logic.rules.missing_join_condition import missing_join_condition
from counterfoil.sql.logic.rules.missing_partition_filter import missing_partition_filter
from counterfoil.sql.logic.rules.not_equal_drops_null import not_equal_drops_null
from counterfoil.sql.logic.rules.not_in_nullable import not_in_nullable
from counterfoil.sql.logic.rules.null_addend import null_addend
from counterfoil.sql.logic.rules.number_for_column import number_for_column
from counterfoil.sql.logic.rules.or_precedence import or_precedence
from counterfoil.sql.logic.rules.outer_join_undone import outer_join_undone
from counterfoil.sql.logic.rules.overlapping_union import overlapping_union
from counterfoil.sql.logic.rules.overwrite_erases import overwrite_erases
from counterfoil.sql.logic.rules.stays_empty import stays_empty
from counterfoil.sql.logic.rules.swapped_columns import swapped_columns
from counterfoil.sql.logic.rules.unfiltered_rows import unfiltered_rows
from counterfoil.sql.logic.rules.unordered_pick import unordered_pick
from counterfoil.sql.logic.rules.wrong_join_column import wrong_join_column
from counterfoil.sql.logic.wording import listed, quoted

MAX_FAN_OUTS = 20
RULES: tuple[Callable[[Derivation], Iterable[Finding | Repair]], ...] = (
    assumed_history,
    counts_too_much,
    day_cut_off,
    depends_on_clock,
    distinct_sum,
    empty_watermark,
    equals_null,
    fixed_day,
    impossible_value,
    integer_division,
    key_in_pieces,
    missing_join_condition,
    missing_partition_filter,
    not_equal_drops_null,
    not_in_nullable,
    null_addend,
    number_for_column,
    or_precedence,
    overlapping_union,
    outer_join_undone,
    overwrite_erases,
    stays_empty,
    swapped_columns,
    unfiltered_rows,
    unordered_pick,
    wrong_join_column,
)


@dataclass(frozen=True, slots=True)
class Judgement:
    findings: tuple[Finding, ...]
    """The findings in the order of the text."""
    missing_keys: tuple[str, ...]
    """A sentence for each key that a result depends on and nobody has declared, and one if there are more `fan_out`
    risks than are listed. Any leaves the level unchecked, even after the listed risks are confirmed."""
    repeats: tuple[tuple[Finding, Repeat], ...]
    """What lies behind each `fan_out`, from which a counterexample is built."""
    repairs: tuple[Repair, ...] = ()
    grains: tuple[FinerGrain, ...] = ()
    """What lies behind each `repeats_target_key`."""


def judge_logic(bound: Bound) -> Judgement:
    derivation = derive_keys(bound)
    found = list(find_repeats(derivation))
    fan_outs = fan_out(bound, [each for each in found if isinstance(each, Repeat)])
    repeats = tuple(islice(fan_outs, MAX_FAN_OUTS))
    unlisted = [f"only the first {MAX_FAN_OUTS} fan_out risks are listed"] if next(fan_outs, None) else []
    grains = tuple(finer_grains(derivation))
    traps = [trap for rule in RULES for trap in rule(derivation)]
    findings = [finding for finding, _ in repeats] + [grain.finding for grain in grains]
    findings += [trap.finding if isinstance(trap, Repair) else trap for trap in traps]
    missing = {(each.table, each.columns): each for each in reversed(found) if isinstance(each, MissingKey)}
    return Judgement(
        tuple(sorted(dict.fromkeys(findings), key=lambda finding: (finding.line, finding.column))),
        (*(_describe(bound, key) for key in reversed(missing.values())), *unlisted),
        repeats,
        tuple(trap for trap in traps if isinstance(trap, Repair)),
        grains,
    )


def _describe(bound: Bound, key: MissingKey) -> str:
    result = f"the {key.node.key.upper()}" if key.node.key in ("update", "merge") else quoted(bound, key.node)
    if not key.columns:
        return f"{result} depends on how many rows of {key.table} match, which declared keys cannot tell"
    columns = listed(key.columns)
    return f"{result} is right only if {key.table} has one row for each {columns}: if it has, declare that key"
