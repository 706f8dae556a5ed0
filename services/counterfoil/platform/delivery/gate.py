"""The gate: compare a claim with an attempt's receipts and its contract. No I/O, and no opinion of the model's."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from pydantic import Field

from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.commands.models import Acknowledgement, Outcome
from counterfoil.platform.delivery.contracts import Contract
from counterfoil.platform.tools.tool import Arguments


class Claim(Arguments):
    """Claim that the work is done. The platform compares the claim with its receipts, and either ends the attempt or
    lists what is missing. Call it in the same reply as your last save."""

    summary: str = Field(description="For the user: the result and your assumptions. No SQL.")
    artifacts: list[str] | None = Field(None, description="Only names saved for this request. Default: all of those.")
    acknowledge: list[Acknowledgement] | None = Field(None, description="Risks in the reports that you accept.")


@dataclass(frozen=True)
class Facts:
    """What the store says about one attempt, read in the transaction that would end it."""

    operated: bool
    summary: str
    """As the user will see it: under a contract for reports, with its figures filled in."""
    saves: Mapping[str, Revision] = field(default_factory=dict)
    """By name: its last save of each artifact, with that save's report."""
    outdated: Mapping[str, str] = field(default_factory=dict)
    """By name: what has happened since that makes its work on an artifact stale."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """The name that an artifact goes by here, for each other name that the conversation has for it."""
    unasked: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By name: the changes to existing columns and tables that it makes or relies on, and that nobody named."""
    unchanged: frozenset[str] = frozenset()
    """The names whose save added no revision."""
    to_revise: str | None = None
    showed_unsaved_sql: bool = False
    """Whether any reply of the attempt did."""
    summary_shows_unsaved_sql: bool = False
    unsourced: tuple[str, ...] = ()
    """What is wrong with the figures of the summary."""


@dataclass(frozen=True)
class Ruling:
    gaps: tuple[str, ...]
    outcome: Outcome
    summary: str
    delivered: tuple[Revision, ...]
    warnings: tuple[str, ...]


def rule(claim: Claim, facts: Facts, contract: Contract) -> Ruling:
    """The attempt succeeds only if the ruling has no gaps."""
    claimed = [*facts.saves, *facts.outdated] if claim.artifacts is None else claim.artifacts
    names = list(dict.fromkeys(facts.renamed.get(name, name) for name in claimed))
    outcome: Outcome = "delivered" if names else "operated" if facts.operated else "answered"
    acknowledged = {item.code for item in claim.acknowledge or ()}
    gaps = [*_unmet_obligations(claim, names, outcome, facts, contract), *facts.unsourced]
    for name in names:
        if name in facts.outdated:
            gaps.append(f"{name}: {facts.outdated[name]}.")
        elif name not in facts.saves:
            gaps.append(f"{name} was not saved in this attempt. Leave it out if it needs no change, or else save it.")
        else:
            gaps += _faults(name, facts.saves[name], acknowledged, contract)
            if unasked := facts.unasked.get(name):
                how = "Leave that as it is and write every column, or ask the user, whose answer must name it"
                gaps.append(f"{name}: {'; '.join(unasked[:5])}, and the request does not name that. {how}.")
            gaps += _undelivered_definitions(name, names, facts)
    delivered = tuple(facts.saves[name] for name in names if name in facts.saves)
    warnings = [f"{name} is unchanged: this attempt added no revision" for name in names if name in facts.unchanged]
    if facts.summary_shows_unsaved_sql:
        warnings.append("the summary shows SQL that is not what was saved")
    return Ruling(tuple(gaps), outcome, facts.summary, delivered, tuple(warnings))


def _unmet_obligations(
    claim: Claim, names: list[str], outcome: Outcome, facts: Facts, contract: Contract
) -> Iterator[str]:
    if facts.to_revise and facts.to_revise not in names:
        yield f"You were asked to revise {facts.to_revise}. Save the change under that name, and deliver it."
    elif facts.showed_unsaved_sql and (
        not names or (facts.summary_shows_unsaved_sql and facts.unchanged.issuperset(names))
    ):
        yield "You showed SQL that was never saved. SQL in a message is no delivery: save it with save_sql."
    elif outcome not in contract.outcomes:
        step = (
            "Name what you deliver in `artifacts`"
            if facts.saves
            else f"Nothing is saved: call save_{contract.deliverable}"
        )
        yield f"This command must end as {' or '.join(contract.outcomes)}, not {outcome}. {step}."
    elif outcome == "answered" and not claim.summary.strip():
        yield "The reply was empty. Answer the request."


def _faults(name: str, revision: Revision, acknowledged: set[str], contract: Contract) -> Iterator[str]:
    for level, verdict in revision.report.levels.items():
        if verdict.status == "failed":
            errors = [item for item in revision.report.findings if (item.level, item.severity) == (level, "error")]
            cause = f"line {errors[0].line}: {errors[0].message}" if errors else verdict.reason
            yield f"{name} failed the {level} check ({cause}). Fix it and save again."
    for code, risk in {risk.code: risk for risk in revision.report.risks}.items():
        if code in contract.never_acknowledge:
            yield f"{name} has the risk {code} ({risk.message}). It cannot be acknowledged: fix it and save again."
        elif code not in acknowledged:
            yield f"{name} has the risk {code} ({risk.message}). Fix it, or acknowledge it with a reason."


def _undelivered_definitions(name: str, names: list[str], facts: Facts) -> Iterator[str]:
    proposers = {proposal.artifact for proposal in facts.saves[name].evidence.proposals}
    for other, revision in facts.saves.items():
        if revision.artifact in proposers and other not in names:
            yield f"{name} needs the table that {other} defines. Deliver the two together."
