"""An agent's calls to toolsets, and its search for more tools."""

import asyncio
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import structlog
from pydantic import Field, JsonValue, RootModel

from counterfoil.connectors.toolsets.toolset import Json, Lost, NotSent, RemoteTool
from counterfoil.errors import Conflict, CounterfoilError, Invalid
from counterfoil.harness import protocols
from counterfoil.harness.protocols import Parked
from counterfoil.harness.snapshot import Snapshot, ToolSchema
from counterfoil.harness.tools import SEARCH_TOOLS
from counterfoil.harness.transcript import Call, Result
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.calls.effects import Effects, Ready, as_data, terms_of_call
from counterfoil.platform.commands.journal import by_step
from counterfoil.platform.delivery.contracts import Contract
from counterfoil.platform.delivery.lease import Lease
from counterfoil.platform.delivery.snapshots import USE_LATEST
from counterfoil.platform.models import Text
from counterfoil.platform.operations.steps import CallTool
from counterfoil.platform.operations.tables import TERMS
from counterfoil.platform.receipts import Receipt, write_receipt
from counterfoil.platform.store.columns import sha256
from counterfoil.platform.store.worker import in_own_thread
from counterfoil.platform.tools.tool import Arguments
from counterfoil.platform.toolsets.crossings import toolsets_heard
from counterfoil.platform.toolsets.indexing import ORIGIN, IndexedToolset, toolset_of
from counterfoil.platform.toolsets.toolsets import Toolsets

MAX_ARGUMENTS = 200_000
"""Characters of one call."""
MAX_TOOLS = 100
"""An attempt holds no more tools than this, because providers refuse more than 128."""

log = structlog.get_logger()


class SearchTools(Arguments):
    """Find more tools when none that you have fits. From your next reply on, you can call those that it lists."""

    query: Text = Field(max_length=2_000, description="One action and its object, in English: list open invoices.")


@dataclass(frozen=True)
class ToolsetTools:
    toolsets: Toolsets
    effects: Effects

    def supply(self, lease: Lease, contract: Contract, agent: Snapshot) -> Mapping[str, protocols.LoopTool]:
        return {SEARCH_TOOLS: _Search(self, lease, agent), ORIGIN: _Calls(self, lease, agent)}


@dataclass(frozen=True)
class _Seated:
    parts: ToolsetTools
    lease: Lease
    agent: Snapshot

    def standing(self) -> tuple[Actor, dict[str, ToolSchema]]:
        """Today's permissions, and the schemas that the snapshot or an earlier search froze."""
        work = self.lease.assignment
        with self.lease.store.read() as db:
            results = (data for data, step in by_step(db, work.command, work.attempt, ["result"]) if step == work.step)
            found = [tool for result in results if isinstance(result, Result) for tool in result.offers]
            return self.lease.actor(db), {tool.name: tool for tool in (*self.agent.tools, *found)}

    def commit(self, result: Result, receipt: Receipt) -> Result:
        with self.lease.transaction() as journal:
            write_receipt(journal.db, self.lease.user, journal.attempt, receipt)
            journal.append(result)
        log.info("tool_called", tool=result.tool, failed=result.failed)
        return result


class _Search(_Seated):
    arguments = SearchTools

    async def run(self, call: Call, arguments: SearchTools) -> Result:
        return await in_own_thread(self._search, call, arguments.query)

    def _search(self, call: Call, query: str) -> Result:
        actor, held = self.standing()
        found, toolsets = self.parts.toolsets.offer(actor, query)
        new = [tool for tool in found if tool.name not in held][: max(MAX_TOOLS - len(held), 0)]
        lines = [f"- {tool.name}: {tool.description[:160]}" for tool in found if tool.name in held or tool in new]
        if len(held) + len(new) >= MAX_TOOLS:
            lines.append("This attempt can take no more tools.")
        text = "\n".join(["You can now call these, the closest first:", *(lines or ["none"]), "Toolsets:", toolsets])
        return self.commit(Result(call.id, call.name, text, offers=tuple(new)), Receipt("search", query[:200]))


class _Calls(_Seated):
    arguments = RootModel[dict[str, JsonValue]]

    async def run(self, call: Call, arguments: RootModel[dict[str, JsonValue]]) -> Result | Parked:
        effects, given = self.parts.effects, arguments.root
        if operation := await asyncio.to_thread(effects.awaited, self.lease):
            again = partial(in_own_thread, self._ready, call, given, True)
            return await effects.conclude(self.lease, call, operation, again)
        try:
            ready = await in_own_thread(self._ready, call, given, False)
            if not ready.read_only:
                return await asyncio.to_thread(effects.request, self.lease, call, ready.terms)
            answer = await ready.send()
        except (CounterfoilError, NotSent, Lost) as error:
            result = Result(call.id, call.name, f"{call.name} failed: {error}", failed=True)
            await self.lease.record(result)
            return result
        result = Result(call.id, call.name, as_data(call.name, answer), answer.failed)
        receipt = Receipt(
            "call", call.name, sha256=sha256(result.text), evidence=TERMS.hash_of(terms_of_call(ready.terms))
        )
        return await asyncio.to_thread(self.commit, result, receipt)

    def _ready(self, call: Call, arguments: Json, afresh: bool) -> Ready:
        actor, held = self.standing()
        frozen, toolset = held[call.name], toolset_of(call.name)
        indexed = self.parts.toolsets.indexed(actor, toolset, afresh=afresh)
        tool = _unchanged(frozen, indexed)
        _validate(arguments, frozen)
        terms = CallTool(
            toolset=toolset,
            tool=call.name,
            description=tool.summary or tool.description[:300],
            target=indexed.toolset.target(tool, arguments),
            arguments=arguments,
            definition=definition_hash(frozen, indexed.toolset.destination(tool)),
        )
        is_free = indexed.toolset.only_reads(tool, arguments) and not (arguments and self._could_leak_to(toolset))
        return Ready(terms, partial(indexed.toolset.call, tool, arguments), is_free)

    def _could_leak_to(self, toolset: str) -> bool:
        with self.lease.store.read() as db:
            return not self.parts.toolsets.may_see(toolset, toolsets_heard(db, self.lease.assignment))


def definition_hash(schema: ToolSchema, destination: str) -> str:
    """A call may wait for its approval across an upgrade, so this names the fields that it covers."""
    return sha256(schema.model_dump_json(include={"name", "description", "parameters", "origin"}) + destination)


def _unchanged(frozen: ToolSchema, indexed: IndexedToolset) -> RemoteTool:
    if frozen.name not in indexed.tools or indexed.schema(frozen.name) != frozen:
        message = f"the tool has changed since it was offered; tell the user to send the request again, or {USE_LATEST}"
        raise Conflict("snapshot_outdated", message)
    return indexed.tools[frozen.name]


def _validate(arguments: Json, frozen: ToolSchema) -> None:
    """Check the arguments before anyone is asked to approve them. One that would be dropped is refused."""
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    try:
        if len(json.dumps(arguments, ensure_ascii=False, allow_nan=False)) > MAX_ARGUMENTS:
            raise Invalid("invalid_arguments", f"the arguments have more than {MAX_ARGUMENTS:,} characters; send less")
    except ValueError:
        raise Invalid("invalid_arguments", "JSON has no NaN or infinity; give finite numbers") from None
    validator = Draft202012Validator({"additionalProperties": False} | frozen.parameters)
    if error := best_match(validator.iter_errors(arguments)):
        place = ".".join(map(str, error.absolute_path)) or "the arguments"
        raise Invalid("invalid_arguments", f"{place}: {error.message[:300]}; call it again")
