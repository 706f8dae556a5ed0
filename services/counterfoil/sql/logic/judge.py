"""Run every rule of the `logic` level."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from counterfoil.sql.binding.model import Bound
from counterfoil.sql.findings import Finding
from counterfoil.sql.logic.keys.derive import Derivation, derive_keys
from counterfoil.sql.logic.repeats import MissingKey, Repeat, find_repeats
from counterfoil.sql.logic.rules.assumed_history import assumed_history
from counterfoil.sql.logic.rules.day_cut_off import day_cut_off
from counterfoil.sql.logic.rules.distinct_sum import distinct_sum
from counterfoil.sql.logic.rules.equals_null import equals_null
from counterfoil.sql.logic.rules.fan_out import fan_out
from counterfoil.sql.logic.rules.integer_division import integer_division
from counterfoil.sql.logic.rules.missing_join_condition import missing_join_condition
from counterfoil.sql.logic.rules.missing_partition_filter import missing_partition_filter
from counterfoil.sql.logic.rules.not_in_nullable import not_in_nullable
from counterfoil.sql.logic.rules.outer_join_undone import outer_join_undone
from counterfoil.sql.logic.rules.overwrite_erases import overwrite_erases
from counterfoil.sql.logic.rules.swapped_columns import swapped_columns
from counterfoil.sql.logic.rules.unordered_pick import unordered_pick
from counterfoil.sql.logic.wording import listed, quoted

RULES: tuple[Callable[[Derivation], Iterable[Finding]], ...] = (
    assumed_history,
    day_cut_off,
    distinct_sum,
    equals_null,
    integer_division,
    missing_join_condition,
    missing_partition_filter,
    not_in_nullable,
    outer_join_undone,
    overwrite_erases,
    swapped_columns,
    unordered_pick,
)


@dataclass(frozen=True, slots=True)
class Judgement:
    findings: tuple[Finding, ...]
    """In the order of the text."""
    missing_keys: tuple[str, ...]
    """A sentence for each key that a result depends on and nobody has declared. Any leaves the level unchecked."""
    repeats: tuple[tuple[Finding, Repeat], ...]
    """What lies behind each `fan_out`, from which a counterexample is built."""


def judge_logic(bound: Bound) -> Judgement:
    derivation = derive_keys(bound)
    found = list(find_repeats(derivation))
    repeats = tuple(fan_out(bound, [each for each in found if isinstance(each, Repeat)]))
    findings = [finding for finding, _ in repeats] + [finding for rule in RULES for finding in rule(derivation)]
    missing = {(each.table, each.columns): each for each in reversed(found) if isinstance(each, MissingKey)}
    return Judgement(
        tuple(sorted(dict.fromkeys(findings), key=lambda finding: (finding.line, finding.column))),
        tuple(_describe(bound, key) for key in reversed(missing.values())),
        repeats,
    )


def _describe(bound: Bound, key: MissingKey) -> str:
    result = f"the {key.node.key.upper()}" if key.node.key in ("update", "merge") else quoted(bound, key.node)
    if not key.columns:
        return f"{result} depends on how many rows of {key.table} match, which declared keys cannot tell"
    columns = listed(key.columns)
    return f"{result} is right only if {key.table} has one row for each {columns}: if it has, declare that key"
