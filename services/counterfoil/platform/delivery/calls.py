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
from counterfoil.platform.delivery.facts import AnswerCheck, facts_without_artifacts, gather_facts, with_figures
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
        return await self.lease.commit(partial(self.decide, call, arguments or Claim(summary=said[-1].text), said))

    async def preview(self, call: Call | None, arguments: Claim | None, said: Sequence[Turn]) -> Work | Result | Prompt:
        return await self.lease.commit(partial(self._preview, call, arguments or Claim(summary=said[-1].text), said))

    def ruling(self, db: Db, claim: Claim, said: Sequence[Turn]) -> Ruling:
        if self.contract.deliverable == "nothing":
            return rule(claim, facts_without_artifacts(db, self.lease.assignment, claim.summary), self.contract)
        tables = self.catalogs.granted(db, self.lease.actor(db), _source(self.lease))
        facts = gather_facts(db, self.lease.assignment, tables, claim.summary, (turn.text for turn in said))
        if self.contract.deliverable == "report":
            facts = with_figures(db, caller(db, self.lease, self.contract), facts, self.catalogs, self.check_answer)
        return rule(claim, facts, self.contract)

    def decide(
        self, call: Call | None, claim: Claim, said: Sequence[Turn], journal: JournalWriter
    ) -> Accepted | Result | Prompt:
        ruling = self.ruling(journal.db, claim, said)
        if ruling.gaps:
            return _refuse(journal, call, ruling)
        if "result" in self.lease.assignment.checkpoints:
            for revision in ruling.delivered:
                release(journal.db, revision.artifact)
        codes = {risk.code for revision in ruling.delivered for risk in revision.report.risks}
        journal.warn(ruling.warnings)
        journal.end(
            Ended(status="succeeded", outcome=ruling.outcome),
            summary=ruling.summary,
            delivered=[revision.report_id for revision in ruling.delivered],
            acknowledged=[item for item in claim.acknowledge or () if item.code in codes],
        )
        return Accepted()

    def _preview(
        self, call: Call | None, claim: Claim, said: Sequence[Turn], journal: JournalWriter
    ) -> Work | Result | Prompt:
        ruling = self.ruling(journal.db, claim, said)
        if ruling.gaps:
            return _refuse(journal, call, ruling)
        return work_of(journal.db, self.lease.actor(journal.db), ruling.summary, ruling.delivered)


def _refuse(journal: JournalWriter, call: Call | None, ruling: Ruling) -> Result | Prompt:
    entry = refusal(call, "\n- ".join(["The platform did not accept this as done:", *ruling.gaps]))
    journal.append(Refused(gaps=list(ruling.gaps)), entry)
    return entry
