"""The `logic` level: the rules' findings, and what missing keys leave unproved."""

from counterfoil.checks.structure import unsupported
from counterfoil.checks.verdicts import Outcome
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.footprint import Trace
from counterfoil.sql.logic.judge import judge_logic


def logic_level(bound: Bound, trace: Trace) -> Outcome:
    judgement = judge_logic(bound)
    unproved = list(judgement.missing_keys)
    if unsupported(bound, trace):
        unproved.append("part of the SQL could not be followed")
    if trace.kind == "write":
        unproved.append("a rerun was not tried")
    proved = "by the declared keys no row is counted twice, and no known trap is present; the data may break those keys"
    return Outcome(judgement.findings, unproved, proved)
