"""The SQL agent's tools and a few more, with the same checks and receipts. None of them approves or confirms."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from pydantic import JsonValue

from counterfoil.errors import CounterfoilError, Invalid, NotFound
from counterfoil.harness.tools import tool_schema
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.analysis.statistics import ANALYSES
from counterfoil.platform.artifacts.checker import Checker
from counterfoil.platform.artifacts.models import Sql
from counterfoil.platform.catalog.sources import Sources
from counterfoil.platform.delivery.contracts import Library
from counterfoil.platform.delivery.tools.wording import describe_report
from counterfoil.platform.models import Paging
from counterfoil.platform.receipts import Receipt
from counterfoil.platform.store.columns import sha256
from counterfoil.platform.store.database import Store
from counterfoil.platform.toolbox.commanding import Commanding, FollowCommand, SendCommand
from counterfoil.platform.toolbox.models import ToolDescription, ToolResult
from counterfoil.platform.tools.tool import Arguments, Caller, Reading, Tool
from counterfoil.validation import validated

READING = (
    "search_tables",
    "read_table",
    "read_profile",
    "read_document",
    "search_artifacts",
    "read_artifact",
    "read_skill",
    "run_query",
)
MEANINGS = "search_metrics", "compile_metrics", "search_memory"
CHANGING = (
    "save_sql",
    "edit_sql",
    "propose_examples",
    "propose_memory",
    "make_chart",
    "save_report",
    "edit_report",
    "operate_job",
)
ANALYSING = *ANALYSES, "run_python"
SOURCE: JsonValue = {"type": "string", "description": "From list_sources. Not needed if there is only one."}


class ListSources(Arguments):
    """List the warehouses that you may work on, with their dialects, and the skills that read_skill offers."""


class CheckSql(Arguments):
    """Check SQL against the source's trusted tables, without saving it."""

    sql: Sql


class Toolbox:
    def __init__(
        self,
        store: Store,
        sources: Sources,
        library: Library,
        checker: Checker,
        tools: Mapping[str, Tool[Any]],
        commanding: Commanding,
    ) -> None:
        self._store = store
        self._sources = sources
        self._library = library
        self._checker = checker
        self._commanding = commanding
        self._tools = {name: tools[name] for name in (*READING, *MEANINGS, *ANALYSING, *CHANGING)}
        self._tools["check_sql"] = Tool("check_sql", CheckSql, self._check_sql)
        self._arguments: dict[str, type[Arguments]] = {
            "list_sources": ListSources,
            **{name: tool.arguments for name, tool in self._tools.items()},
            "send_command": SendCommand,
            "follow_command": FollowCommand,
        }

    @cached_property
    def descriptions(self) -> list[ToolDescription]:
        return [_describe(name, arguments) for name, arguments in self._arguments.items()]

    async def call(self, actor: Actor, name: str, arguments: Mapping[str, JsonValue]) -> ToolResult:
        """A refusal is a failed result, so that the calling model can read it and try again."""
        if name not in self._arguments:
            raise NotFound("unknown_tool", f'there is no tool "{name}"; choose from {", ".join(self._arguments)}')
        given = dict(arguments)
        source = given.pop("source", None)
        try:
            # Whoever's token it is, a model is using it.
            return await self._call(replace(actor, agent=True), name, source, validated(self._arguments[name], given))
        except CounterfoilError as error:
            return ToolResult(text=f"{name} failed: {error.message}", failed=True)

    async def _call(self, actor: Actor, name: str, source: JsonValue, arguments: Arguments) -> ToolResult:
        if isinstance(arguments, ListSources):
            return await asyncio.to_thread(self._list_sources, actor)
        if isinstance(arguments, FollowCommand):
            await asyncio.to_thread(self._commanding.answer, actor, arguments)
            return await self._commanding.result(actor, arguments.command, arguments.wait)
        source = await asyncio.to_thread(self._choose_source, actor, source)
        if isinstance(arguments, SendCommand):
            command = await asyncio.to_thread(self._commanding.send, actor, source, arguments)
            return await self._commanding.result(actor, command, arguments.wait)
        return await asyncio.to_thread(self._run, actor, source, self._tools[name], arguments)

    def _run(self, actor: Actor, source: str, tool: Tool[Any], arguments: Arguments) -> ToolResult:
        caller = Caller(actor, source, self._checker.default_options(), tuple(self._library().skills.values()))
        effect = tool.prepare(caller, arguments)
        with self._store.write() as db:
            return ToolResult.model_validate(effect(db))

    def _check_sql(self, caller: Caller, arguments: CheckSql) -> Reading:
        caller.actor.require("author")
        report = self._checker.report_for_model(self._checker.check(caller.actor, caller.source, arguments.sql))
        return Reading(caller, describe_report(report), Receipt("check", caller.source, sha256=sha256(arguments.sql)))

    def _list_sources(self, actor: Actor) -> ToolResult:
        sources = [f"- {item.name} ({item.dialect})" for item in self._sources.page(actor, Paging(limit=500)).items]
        skills = [f"- {skill.name}: {skill.description}" for skill in self._library().skills.values()]
        return ToolResult(text="\n".join(["Sources:", *(sources or [_no_grant(actor)]), "Skills:", *skills]))

    def _choose_source(self, actor: Actor, given: JsonValue) -> str:
        names = [source.name for source in self._sources.page(actor, Paging(limit=500)).items]
        if given in names or (not given and len(names) == 1):
            return str(given or names[0])
        raise Invalid("unknown_source", f"give `source` as one of: {', '.join(names) or _no_grant(actor)}")


def _no_grant(actor: Actor) -> str:
    return f"none is granted; ask an admin to run `counterfoil grant add {actor.name} SOURCE '*'`"


def _describe(name: str, arguments: type[Arguments]) -> ToolDescription:
    schema = tool_schema(name, arguments)
    source = {} if arguments in (ListSources, FollowCommand) else {"source": SOURCE}
    return ToolDescription(
        name=name,
        description=schema.description,
        parameters=schema.parameters | {"properties": schema.parameters["properties"] | source},
        read_only=name in (*READING, *MEANINGS, *ANALYSING, "list_sources", "check_sql"),
        needs_approval=name == "operate_job",
    )
