"""The loop's tools and gate for one attempt. Each call's effect, receipt and result commit together, once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import structlog

from counterfoil.errors import CounterfoilError, Invalid
from counterfoil.harness.protocols import Accepted
from counterfoil.harness.snapshot import Skill, Snapshot
from counterfoil.harness.teams.host import Work
from counterfoil.harness.transcript import Call, Prompt, Result, Turn, refusal
from counterfoil.platform.artifacts.holding import release
from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.commands.journal import JournalWriter
from counterfoil.platform.commands.models import Ended, Refused
from counterfoil.platform.delivery.claimed_work import work_of
from counterfoil.platform.delivery.contracts import Contract
from counterfoil.platform.delivery.facts import (
    AnswerCheck,
    CheckedAnswer,
    facts_without_artifacts,
    gather_facts,
    last_saves,
    with_figures,
)
from counterfoil.platform.delivery.gate import Claim, Ruling, rule
from counterfoil.platform.delivery.lease import Lease
from counterfoil.platform.store.database import Db
from counterfoil.platform.tools.tool import Arguments, Caller, Effect, Reply, Tool

log = structlog.get_logger()


def caller(db: Db, lease: Lease, contract: Contract, skills: tuple[Skill, ...] = ()) -> Caller:
    return Caller(lease.actor(db), _source(lease), contract.check_options(), skills, lease.assignment)


def _source(lease: Lease) -> str:
    if lease.source is None:
        raise Invalid("no_source", "the agent used a tool that needs a source; send the request again with one")
    return lease.source


@dataclass(frozen=True)
class JournalledTool:
    lease: Lease
    contract: Contract
    agent: Snapshot
    tool: Tool[Any]

    @property
    def arguments(self) -> type[Arguments]:
        return self.tool.arguments

    async def run(self, call: Call, arguments: Arguments) -> Result:
        def write(journal: JournalWriter) -> Result:
            reply = effect(journal.db)
            result = Result(call.id, call.name, reply.text, reply.failed)
            journal.append(*reply.entries, result)
            return result

        effect = await self.lease.store.in_turn(self._prepare, call, arguments)
        try:
            result = await self.lease.commit(write)
        except CounterfoilError as error:
            result = Result(call.id, call.name, _failure(call, error), failed=True)
            await self.lease.record(result)
        log.info("tool_called", tool=call.name, failed=result.failed)
        return result

    def _prepare(self, call: Call, arguments: Arguments) -> Effect:
        with self.lease.store.read() as db:
            today = caller(db, self.lease, self.contract, self.agent.skills)
        try:
            return self.tool.prepare(today, arguments)
        except CounterfoilError as error:
            reply = Reply(_failure(call, error), failed=True)
            return lambda _: reply


def _failure(call: Call, error: CounterfoilError) -> str:
    return f"{call.name} failed: {error.message}"


@dataclass(frozen=True)
class ReceiptGate:
    lease: Lease
    contract: Contract
    catalogs: Catalogs
    check_answer: AnswerCheck
    arguments = Claim

    async def judge(
        self, call: Call | None, arguments: Claim | None, said: Sequence[Turn]
    ) -> Accepted | Result | Prompt:
        claim = arguments or Claim(summary=said[-1].text)
        return await self.lease.commit(partial(self.decide, call, claim, said, answer=await self._answer(claim)))

    async def preview(self, call: Call | None, arguments: Claim | None, said: Sequence[Turn]) -> Work | Result | Prompt:
        claim = arguments or Claim(summary=said[-1].text)
        return await self.lease.commit(partial(self._preview, call, claim, said, await self._answer(claim)))

    async def _answer(self, claim: Claim) -> CheckedAnswer | None:
        """Checking a summary's figures may run queries, so it comes before the transaction that rules."""

        def check() -> CheckedAnswer:
            with self.lease.store.read() as db:
                today, saves = caller(db, self.lease, self.contract), last_saves(db, self.lease.assignment.attempt)
            return self.check_answer(today, claim.summary, saves)

        return await self.lease.store.in_turn(check) if self.contract.deliverable == "report" else None

    def ruling(self, db: Db, claim: Claim, said: Sequence[Turn], answer: CheckedAnswer | None = None) -> Ruling:
        if self.contract.deliverable == "nothing":
            return rule(claim, facts_without_artifacts(db, self.lease.assignment, claim.summary), self.contract)
        tables = self.catalogs.granted(db, self.lease.actor(db), _source(self.lease))
        facts = gather_facts(db, self.lease.assignment, tables, claim.summary, (turn.text for turn in said))
        return rule(claim, with_figures(facts, answer, claim, self.contract) if answer else facts, self.contract)

    def decide(
        self,
        call: Call | None,
        claim: Claim,
        said: Sequence[Turn],
        journal: JournalWriter,
        answer: CheckedAnswer | None = None,
    ) -> Accepted | Result | Prompt:
        ruling = self.ruling(journal.db, claim, said, answer)
        if ruling.gaps:
            return _refuse(journal, call, ruling)
        if "result" in self.lease.assignment.checkpoints:
            for revision in ruling.delivered:
                release(journal.db, revision.artifact)
        codes = {risk.code for revision in ruling.delivered for risk in revision.report.risks}
        of_answer = [risk for risk in (answer.risks if answer else ()) if risk.code not in codes]
        codes |= {risk.code for risk in of_answer}
        journal.warn(
            [*ruling.warnings, *(f"the answer has the risk {risk.code}: {risk.message}" for risk in of_answer)]
        )
        journal.end(
            Ended(status="succeeded", outcome=ruling.outcome),
            summary=ruling.summary,
            delivered=[revision.report_id for revision in ruling.delivered],
            acknowledged=[item for item in claim.acknowledge or () if item.code in codes],
        )
        return Accepted()

    def _preview(
        self,
        call: Call | None,
        claim: Claim,
        said: Sequence[Turn],
        answer: CheckedAnswer | None,
        journal: JournalWriter,
    ) -> Work | Result | Prompt:
        ruling = self.ruling(journal.db, claim, said, answer)
        if ruling.gaps:
            return _refuse(journal, call, ruling)
        doubts = [f"The answer has the risk {risk.code}: {risk.message}" for risk in (answer.risks if answer else ())]
        doubts += [f"Its author accepts the risk {item.code}: {item.reason}" for item in claim.acknowledge or ()]
        return work_of(journal.db, self.lease.actor(journal.db), ruling.summary, ruling.delivered, doubts)


def _refuse(journal: JournalWriter, call: Call | None, ruling: Ruling) -> Result | Prompt:
    entry = refusal(call, "\n- ".join(["The platform did not accept this as done:", *ruling.gaps]))
    journal.append(Refused(gaps=list(ruling.gaps)), entry)
    return entry
