"""The peer: a LangGraph agent behind FastAPI, with Counterfoil's prompt, catalog and checks as its tools.

It has no users, queue, receipts, prefetch or gate. It offers the model the tools that Counterfoil offered,
and has the four that the workload calls.
It runs in an environment of its own, in the folder that holds its databases.
"""

import asyncio
import json
import logging
import os
import uuid
from contextlib import asynccontextmanager
from urllib.request import urlopen

import aiosqlite
import yaml
from fastapi import FastAPI, Request
from langchain_core.messages import HumanMessage, SystemMessage
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from pydantic import BaseModel
from pydantic_core import to_json

from counterfoil import bundled
from counterfoil.checks.check import Options, check
from counterfoil.platform.catalog.search import SearchIndex
from counterfoil.platform.delivery.tools.wording import describe_report
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl
from counterfoil.sql.ddl.render import create_statement
from ops.benchmarks.service.workload import DDL, DIALECT

PROMPT = SystemMessage(yaml.safe_load((bundled.ROOT / "contracts/agents/sql.yaml").read_text())["prompt"])
CATALOG = Catalog.of(DIALECT, read_ddl(DDL, DIALECT).tables)
INDEX = SearchIndex(CATALOG)
DEFINITIONS = {table.qualified_name: create_statement(table, DIALECT) for table in CATALOG}

logging.basicConfig(level=logging.WARNING)
log = logging.getLogger("agent")
log.setLevel(logging.INFO)


def tools_on(artifacts: aiosqlite.Connection) -> list:
    @tool
    async def search_tables(query: str) -> str:
        """Find tables by words in their names, columns and comments."""
        return "\n".join(name for name, _ in INDEX.rank(query))

    @tool
    async def read_table(name: str) -> str:
        """Read a table's definition."""
        return DEFINITIONS[name]

    @tool
    async def save_sql(name: str, sql: str) -> str:
        """Save complete SQL and get its check report."""
        checked = await asyncio.to_thread(check, sql, CATALOG, Options())
        row = name, sql, to_json(checked.report), to_json(checked.plan)
        await artifacts.execute("INSERT INTO artifacts VALUES (?, ?, ?, ?)", row)
        return f"{'Draft' if checked.report.failed else 'Saved'} {name}.\n{describe_report(checked.report)}"

    @tool
    async def finish(summary: str) -> str:
        """Claim that the work is done."""
        return summary

    return [search_tables, read_table, save_sql, finish]


def agent(tools: list) -> StateGraph:
    chat = ChatOpenAI(model="scripted", base_url=os.environ["MODEL_URL"], api_key="none", streaming=True)
    with urlopen(f"{os.environ['MODEL_URL']}/tools") as offered:
        model = chat.bind_tools(json.load(offered))

    async def call_model(state: MessagesState) -> dict:
        return {"messages": [await model.ainvoke([PROMPT, *state["messages"]])]}

    async def after_model(state: MessagesState) -> str:
        return tools_condition(state)

    async def after_tools(state: MessagesState) -> str:
        return END if state["messages"][-1].name == "finish" else "model"

    graph = StateGraph(MessagesState).add_node("model", call_model).add_node("tools", ToolNode(tools))
    graph.add_edge(START, "model")
    return graph.add_conditional_edges("model", after_model).add_conditional_edges("tools", after_tools)


@asynccontextmanager
async def lifespan(app: FastAPI):
    async with (
        AsyncSqliteSaver.from_conn_string("checkpoints.db") as checkpointer,
        aiosqlite.connect("artifacts.db", isolation_level=None) as artifacts,
    ):
        await artifacts.executescript("PRAGMA journal_mode = WAL; CREATE TABLE artifacts (name, sql, report, plan)")
        app.state.graph = agent(tools_on(artifacts)).compile(checkpointer=checkpointer)
        yield


app = FastAPI(lifespan=lifespan)


class Command(BaseModel):
    text: str


@app.post("/v1/commands")
async def submit(command: Command, request: Request) -> dict[str, str | None]:
    thread = uuid.uuid4().hex
    state = await request.app.state.graph.ainvoke(
        {"messages": [HumanMessage(command.text)]}, {"configurable": {"thread_id": thread}}, durability="sync"
    )
    saved = any(message.name == "save_sql" and message.text.startswith("Saved") for message in state["messages"])
    log.info("finished %s", thread)
    return {"id": thread, "outcome": "delivered" if saved else None}


@app.get("/health")
async def health() -> dict[str, str]:
    return {"status": "ready"}
