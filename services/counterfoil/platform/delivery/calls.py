"""The loop's tools and gate for one attempt. Each call's effect, receipt and result commit together, once."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import structlog
from pydantic import Field

from counterfoil.errors import CounterfoilError
from counterfoil.harness.protocols import Accepted, Parked
from counterfoil.harness.snapshot import Skill, Snapshot
from counterfoil.harness.transcript import Call, Prompt, Result, Turn, refusal
from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.conversations.journal import JournalWriter
from counterfoil.platform.conversations.models import Asked, Ended, Refused
from counterfoil.platform.delivery.contracts import Contract
from counterfoil.platform.delivery.facts import gather_facts
from counterfoil.platform.delivery.gate import Claim, Ruling, rule
from counterfoil.platform.delivery.lease import Lease
from counterfoil.platform.delivery.tools.tool import Arguments, Caller, Tool
from counterfoil.platform.models import Text
from counterfoil.platform.store.database import Db

log = structlog.get_logger()


def caller(db: Db, lease: Lease, contract: Contract, skills: tuple[Skill, ...] = ()) -> Caller:
    return Caller(lease.actor(db), lease.source, contract.check_options(), skills, lease.assignment)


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
        result = await asyncio.to_thread(self._run, call, arguments)
        log.info("tool_called", tool=call.name, failed=result.failed)
        return result

    def _run(self, call: Call, arguments: Arguments) -> Result:
        with self.lease.store.read() as db:
            today = caller(db, self.lease, self.contract, self.agent.skills)
        try:
            effect = self.tool.prepare(today, arguments)
            with self.lease.transaction() as journal:
                reply = effect(journal.db)
                result = Result(call.id, call.name, reply.text, reply.failed)
                journal.append(*reply.happenings, result)
        except CounterfoilError as error:
            result = Result(call.id, call.name, f"{call.name} failed: {error.message}", failed=True)
            self.lease.append(result)
        return result


class Question(Arguments):
    """Ask the user and wait for the answer. Only for a choice that changes the result and that the request, tables
    and documents leave open. Ask everything in one question, and call nothing else in that reply."""

    question: Text = Field(max_length=10_000)
    options: list[Text] | None = Field(None, max_length=20, description="Answers to pick from, your advice first.")


@dataclass(frozen=True)
class AskUser:
    lease: Lease
    arguments = Question

    async def run(self, call: Call, arguments: Question) -> Parked:
        await asyncio.to_thread(
            self._park, Asked(call=call.id, question=arguments.question, options=arguments.options or [])
        )
        return Parked()

    def _park(self, asked: Asked) -> None:
        with self.lease.transaction() as journal:
            journal.move_to("waiting", asked)


@dataclass(frozen=True)
class ReceiptGate:
    lease: Lease
    contract: Contract
    catalogs: Catalogs
    arguments = Claim

    async def judge(
        self, call: Call | None, arguments: Claim | None, said: Sequence[Turn]
    ) -> Accepted | Result | Prompt:
        return await asyncio.to_thread(self._judge, call, arguments or Claim(summary=said[-1].text), said)

    async def rehearse(self, call: Call | None, arguments: Claim | None, said: Sequence[Turn]) -> str | Result | Prompt:
        return await asyncio.to_thread(self._rehearse, call, arguments or Claim(summary=said[-1].text), said)

    def ruling(self, db: Db, claim: Claim, said: Sequence[Turn]) -> Ruling:
        tables = self.catalogs.granted(db, self.lease.actor(db), self.lease.source)
        facts = gather_facts(db, self.lease.assignment, tables, claim.summary, (turn.text for turn in said))
        return rule(claim, facts, self.contract)

    def _judge(self, call: Call | None, claim: Claim, said: Sequence[Turn]) -> Accepted | Result | Prompt:
        with self.lease.transaction() as journal:
            ruling = self.ruling(journal.db, claim, said)
            if ruling.gaps:
                return _refuse(journal, call, ruling)
            codes = {risk.code for revision in ruling.delivered for risk in revision.report.risks}
            journal.update(
                summary=claim.summary,
                delivered=[revision.report_id for revision in ruling.delivered],
                acknowledged=[item for item in claim.acknowledge or () if item.code in codes],
            )
            journal.warn(ruling.warnings)
            journal.end(Ended(status="succeeded", outcome=ruling.outcome))
        return Accepted()

    def _rehearse(self, call: Call | None, claim: Claim, said: Sequence[Turn]) -> str | Result | Prompt:
        with self.lease.transaction() as journal:
            ruling = self.ruling(journal.db, claim, said)
            if ruling.gaps:
                return _refuse(journal, call, ruling)
            return "\n\n".join([claim.summary, *(revision.sql for revision in ruling.delivered)])


def _refuse(journal: JournalWriter, call: Call | None, ruling: Ruling) -> Result | Prompt:
    entry = refusal(call, "\n- ".join(["The platform did not accept this as done:", *ruling.gaps]))
    journal.append(Refused(gaps=list(ruling.gaps)), entry)
    return entry
