"""The `logic` level: the rules' findings, what reruns and later days do, and what missing keys leave unproved."""

from dataclasses import replace

from counterfoil.checks.structure import unsupported
from counterfoil.checks.trials import trial_finding
from counterfoil.checks.verdicts import Outcome, unchecked
from counterfoil.sql.binding.constants import with_constants
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.footprint.trace import Trace
from counterfoil.sql.logic.appends import REMEDY, bare_append
from counterfoil.sql.logic.judge import judge_logic
from counterfoil.sql.metrics.model import Registry


def logic_level(bound: Bound, trace: Trace, obstacle: str | None, thorough: bool) -> Outcome:
    """`obstacle` is why the SQL may not run on a scratch database. What runs it is loaded only when it may."""
    bound = with_constants(bound)
    judgement = judge_logic(bound)
    unproved = list(judgement.missing_keys)
    if unsupported(bound, trace):
        unproved.append("part of the SQL could not be followed")
    proved = "by the declared keys no row is counted twice, and no known trap is present; the data may break those keys"
    findings = judgement.findings
    if any(finding.code == "assumed_history" for finding in findings):
        proved += ", and the periods of a history table are assumed never to overlap"
    if (judgement.repeats or judgement.grains or judgement.repairs) and not obstacle:
        from counterfoil.checks.counterexamples import with_counterexamples

        findings = with_counterexamples(bound, judgement)
    if trace.kind != "write":
        return Outcome(findings, unproved, proved)
    trials = _trials(bound, obstacle, thorough)
    # `overwrite_erases` already says what the trial over days would.
    said = {"erases_history"} if any(finding.code == "overwrite_erases" for finding in findings) else set()
    findings = (*findings, *(finding for finding in trials.findings if finding.code not in said))
    return Outcome(findings, [*unproved, *trials.unproved], "; ".join(filter(None, (trials.proved, proved))))


def _trials(bound: Bound, obstacle: str | None, thorough: bool) -> Outcome:
    if obstacle:
        outcome = unchecked(f"a rerun was not tried: {obstacle}")
    else:
        from counterfoil.checks.days import losses_over_days
        from counterfoil.checks.rerun import rerun_safety

        outcome = rerun_safety(bound, thorough=thorough)
        if thorough and not outcome.findings:
            days = losses_over_days(bound)
            outcome = replace(outcome, findings=days.findings, unproved=outcome.unproved or days.unproved)
    if outcome.unproved and not outcome.findings and (append := bare_append(bound)):
        table, write = append
        message = (
            f"nothing clears {table.name} or looks at what it holds, so a second run with the same parameters "
            f"inserts the same rows again; {REMEDY}"
        )
        return replace(outcome, findings=[trial_finding(bound, "not_rerunnable", write.node, message, None)])
    return outcome


def with_misnamed_metrics(logic: Outcome, bound: Bound, registry: Registry | None) -> Outcome:
    if registry is None:
        return logic
    from counterfoil.sql.metrics.misnamed import misnamed_metrics

    return replace(logic, findings=[*logic.findings, *misnamed_metrics(bound, registry)])
