"""The `logic` level: the rules' findings, what a rerun does, and what missing keys leave unproved."""

from dataclasses import replace

from counterfoil.checks.structure import unsupported
from counterfoil.checks.verdicts import Outcome
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.footprint.trace import Trace
from counterfoil.sql.logic.judge import judge_logic
from counterfoil.sql.metrics.model import Registry


def logic_level(bound: Bound, trace: Trace, obstacle: str | None, thorough: bool) -> Outcome:
    """`obstacle` is why the SQL may not run on a scratch database. What runs it is loaded only when it may."""
    judgement = judge_logic(bound)
    unproved = list(judgement.missing_keys)
    if unsupported(bound, trace):
        unproved.append("part of the SQL could not be followed")
    proved = "by the declared keys no row is counted twice, and no known trap is present; the data may break those keys"
    findings = judgement.findings
    if any(finding.code == "assumed_history" for finding in findings):
        proved += ", and the periods of a history table are assumed never to overlap"
    if judgement.repeats and not obstacle:
        from counterfoil.checks.counterexamples import with_counterexamples

        findings = with_counterexamples(bound, judgement)
    if trace.kind != "write":
        return Outcome(findings, unproved, proved)
    if obstacle:
        return Outcome(findings, [*unproved, f"a rerun was not tried: {obstacle}"])
    from counterfoil.checks.rerun import rerun_safety

    rerun = rerun_safety(bound, thorough=thorough)
    proved = "; ".join(filter(None, (rerun.proved, proved)))
    return Outcome([*findings, *rerun.findings], [*unproved, *rerun.unproved], proved)


def with_misnamed_metrics(logic: Outcome, bound: Bound, registry: Registry | None) -> Outcome:
    if registry is None:
        return logic
    from counterfoil.sql.metrics.misnamed import misnamed_metrics

    return replace(logic, findings=[*logic.findings, *misnamed_metrics(bound, registry)])
