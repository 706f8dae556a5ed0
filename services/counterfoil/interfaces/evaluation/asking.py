"""The two ways to put a request to a model. Neither is given the question, so neither can show its gold SQL."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from counterfoil.bootstrap import Platform
from counterfoil.errors import Invalid, Unavailable
from counterfoil.harness.protocols import ModelFailed
from counterfoil.harness.snapshot import Budget, ModelSettings, Snapshot
from counterfoil.harness.transcript import Prompt
from counterfoil.interfaces.evaluation.models import ModelAnswer, Setup
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.commands.journal import journal_entries
from counterfoil.platform.commands.models import ACTIVE, Command, JournalEntry, NewCommand, Refused
from counterfoil.platform.commands.tables import failures
from counterfoil.platform.delivery.snapshots import CommandSnapshot
from counterfoil.platform.store.columns import sha256
from counterfoil.platform.tools.models import Saved
from counterfoil.sql.ddl.render import create_statement

BASELINE_PROMPT = (
    "You are a senior data engineer. Answer the request with SQL on the given tables, in their dialect: one query or, "
    "if it asks for a load, one script in which ${bizdate} is the day. Reply with the SQL in one ```sql block."
)
OWN_FAILURES = "budget", "unproven_claims", "repetition", "context_full"
"""An attempt that ends for any other reason was stopped by its provider or by the platform."""
KEPT = "prefetched", "prompt", "turn", "result", "handoff", "saved", "refused", "ended"
_BLOCK = re.compile(r"```(?:[\w+-]*[ \t]*\r?\n|sql\s)?(.*?)```", re.DOTALL)


@dataclass(frozen=True)
class AskedQuestion:
    answer: ModelAnswer
    journal: Sequence[JournalEntry] = ()
    failed: bool = False
    """The provider or the platform failed, and the model is not to blame."""


class ThroughLoop:
    def __init__(self, platform: Platform, actor: Actor, agent: str) -> None:
        self._platform, self._actor, self._agent = platform, actor, agent
        shelf = platform.library()
        contract = shelf.agent(agent).contract(None)
        if shelf.contract(contract).deliverable != "sql":
            raise Invalid("no_sql", f"{agent} delivers no SQL, so it has no rows to score; name another --agent")
        frozen = platform.snapshots.of(shelf, contract, agent)
        models = {_configured(each.model).model for each in CommandSnapshot.model_validate_json(frozen).agents()}
        self.setup = Setup(agent=agent, model=" and ".join(sorted(models)), snapshot=sha256(frozen))

    async def ask(self, source: str, request: str) -> AskedQuestion:
        platform, actor = self._platform, self._actor
        command_id = await platform.commands.accept(actor, NewCommand(source=source, text=request, agent=self._agent))
        while (command := await platform.following.settled(actor, command_id, 60)).status in ACTIVE:
            pass
        if command.status == "waiting":
            await asyncio.to_thread(platform.commands.cancel, actor, command_id)
        return await asyncio.to_thread(self._read, command)

    def _read(self, command: Command) -> AskedQuestion:
        platform, attempt = self._platform, command.attempts[-1]
        with platform.store.read() as db:
            journal = journal_entries(db, command.id, attempt.id, KEPT)
            failure = db.scalar(sa.select(failures.c.reason).filter_by(attempt=attempt.id))
        saves = [each for each in journal if isinstance(each, Saved)]
        delivered = {each.id for each in command.artifacts if each.delivered}
        last = next((save for save in reversed(saves) if save.artifact in delivered), None)
        faulty = [save for save in saves if save.errors or save.risks]
        answer = ModelAnswer(
            sql=platform.artifacts.revision(self._actor, last.artifact, last.revision).sql if last else None,
            reason=None if last else command.reason or f"it ended as {command.outcome or command.status}, with no SQL",
            refused_claims=sum(isinstance(each, Refused) for each in journal),
            faulty_drafts=len(faulty),
            mended=bool(last and faulty and last not in faulty),
            usage=attempt.usage,
        )
        return AskedQuestion(answer, journal, failed=failure not in (None, *OWN_FAILURES))


class SingleCall:
    """The baseline makes one call, with every table's definition. It has no tools, checks or gate."""

    def __init__(self, platform: Platform, actor: Actor, model: str) -> None:
        self._platform, self._actor = platform, actor
        entry = platform.config().models.get(model)
        settings = _configured(entry.settings(model) if entry else None)
        self._snapshot = Snapshot(model=settings, prompt=BASELINE_PROMPT, skills=(), tools=(), budget=Budget())
        self.setup = Setup(agent=None, model=settings.model, snapshot=sha256(self._snapshot.model_dump_json()))

    async def ask(self, source: str, request: str) -> AskedQuestion:
        prompts = [Prompt(await asyncio.to_thread(self._schema, source)), Prompt(request)]
        try:
            turn = await self._platform.connect(self._snapshot.model).reply(self._snapshot, prompts, lambda _: None)
        except ModelFailed as error:
            return AskedQuestion(ModelAnswer(reason=str(error), usage=error.spent), prompts, failed=True)
        sql = [turn.text, *_BLOCK.findall(turn.text)][-1].strip() or None
        return AskedQuestion(
            ModelAnswer(sql=sql, reason=None if sql else "the reply was empty", usage=turn.usage), [*prompts, turn]
        )

    def _schema(self, source: str) -> str:
        with self._platform.store.read() as db:
            tables = self._platform.catalogs.granted(db, self._actor, source)
        dialect = tables.source.dialect
        definitions = (create_statement(each.definition, dialect) + ";" for each in tables)
        return "\n\n".join([f"Dialect: {dialect}.", *definitions])


def _configured(settings: ModelSettings | None) -> ModelSettings:
    if settings is None:
        how = "set COUNTERFOIL_MODEL=provider:model, or name an entry of `models` in counterfoil.yaml with --model"
        raise Unavailable("no_model", f"no model is configured; {how}")
    return settings
