"""Tokens and time of a 200-command conversation, a 200-call attempt and a 10,000-table source.

    python -m ops.benchmarks.context [tokenizer.json]

The platform, store and checks are real; the model is scripted, over HTTP. With a tokenizer file (and `tokenizers`
1.0 or later) the largest request of each is also counted exactly.
"""

import asyncio
import io
import json
import statistics
import sys
import tempfile
import time
from contextlib import aclosing, closing
from itertools import pairwise
from pathlib import Path

from counterfoil.bootstrap import Platform
from counterfoil.harness.tokens import tokens
from counterfoil.home import Home
from counterfoil.platform.access.models import NewToken
from counterfoil.platform.catalog.models import NewSource
from counterfoil.platform.commands.models import NewCommand
from counterfoil.platform.delivery.runner import Runner
from counterfoil.platform.logs import configure_logs
from tests.scripted_model import ScriptedModel, call, finish, save
from tests.service import QUERY, SHOP, configure, model_entry

LONG_CONTRACT = "{description: Deliver., outcomes: [delivered], budget: {model_calls: 201, tokens: 20000000}}"
SUBJECTS = "order", "payment", "refund", "customer", "shipment", "invoice", "coupon", "session", "ticket", "stock"


class Bench:
    def __init__(self, folder: Path, model: ScriptedModel) -> None:
        configure(Home(folder), "models", "default", model_entry(model))
        (folder / "contracts").mkdir()
        (folder / "contracts/long.yaml").write_text(LONG_CONTRACT)
        self.model, self.platform = model, Platform(Home(folder))
        token = self.platform.accounts.issue_token(None, NewToken(user="admin", role="admin")).token
        self.actor = self.platform.authenticator.authenticate(token)
        self.requests: list[dict] = []
        self.seconds: list[float] = []

    def source(self, name: str, dump: str) -> None:
        self.platform.sources.create(self.actor, NewSource(name=name, dialect="sqlite"))
        self.platform.definitions.import_dump(self.actor, name, dump.encode())

    async def ask(self, source: str, text: str, *turns: object, **options: str | None) -> str:
        self.model.plays(text, *turns)
        started, commands = time.process_time(), self.platform.commands
        command_id = commands.submit(self.actor, NewCommand(source=source, text=text, **options))
        await self.platform.services[Runner].run(commands.get(self.actor, command_id).attempts[0].id)
        self.seconds.append(time.process_time() - started)
        command = commands.get(self.actor, command_id)
        assert command.outcome == "delivered", command.reason
        self.requests += self.model.requests.pop(text)
        del self.model.scripts[text]
        return command.conversation

    def report(self, title: str, shared_of: slice) -> None:
        """`shared_of` picks the messages that the next request should begin with."""
        texts = list(map(content, self.requests))
        largest = max(texts, key=len)
        starts = ((old["messages"][shared_of], new["messages"]) for old, new in pairwise(self.requests))
        kept = sum(new[: len(old)] == old for old, new in starts)
        print(
            f"{title}: {len(texts)} calls; largest request {tokens(largest):,} tokens{exactly(largest)};"
            f" prefix kept {kept} of {len(texts) - 1} times;"
            f" CPU a command: first {self.seconds[0]:.3f} s, median {statistics.median(self.seconds):.3f} s,"
            f" last {self.seconds[-1]:.3f} s"
        )
        self.requests, self.seconds = [], []


async def measure(bench: Bench) -> None:
    bench.source("shop", SHOP)
    await bench.ask("shop", "Warm up", [save("totals", QUERY), finish()])
    bench.requests, bench.seconds, conversation = [], [], None
    for n in range(200):
        text = f"Change {n}: count only the orders above {n}, keep one row a day, and leave the other columns alone."
        turn = [save(f"totals{n % 20}", f"{QUERY} HAVING SUM(amount) > {n}"), finish("One row is one day. " * 12)]
        conversation = await bench.ask("shop", text, turn, conversation=conversation)
    bench.report("200 commands", slice(-2))

    names = [f"{SUBJECTS[n % 10]}_{SUBJECTS[n // 10 % 10]}_{n}" for n in range(10_000)]
    columns = ", ".join(f"{subject}_{kind} INTEGER" for subject in SUBJECTS for kind in ("id", "amount"))
    bench.source("lake", "".join(f"CREATE TABLE {name} (id INTEGER PRIMARY KEY, {columns});\n" for name in names))
    for name in names[::1_111]:
        deliver = [save("sums", f"SELECT SUM(order_amount) AS total FROM {name}"), finish()]
        await bench.ask("lake", f"Sum the order amounts of {name}", [call("search_tables", query="order")], deliver)
    bench.report("10,000 tables", slice(1))

    reads = [[call("read_table", name=name) for name in names[n * 3 : n * 3 + 3]] for n in range(200)]
    await bench.ask("lake", "Look at everything", *reads, deliver, contract="long")
    bench.report("200 calls in one attempt", slice(None))


def content(request: dict) -> str:
    """What the model reads, without a chat template's framing."""
    calls = (made["function"] for message in request["messages"] for made in message.get("tool_calls", ()))
    said = (message["content"] for message in request["messages"])
    return "\n".join([json.dumps(request["tools"]), *said, *(made["name"] + made["arguments"] for made in calls)])


def exactly(text: str) -> str:
    if len(sys.argv) < 2:
        return ""
    from tokenizers import Tokenizer

    return f" ({len(Tokenizer.from_file(sys.argv[1]).compile().encode(text).ids):,} by the tokenizer)"


async def main() -> None:
    configure_logs(io.StringIO())
    with tempfile.TemporaryDirectory() as folder, ScriptedModel().serving() as model:
        bench = Bench(Path(folder), model)
        with closing(bench.platform.store):
            async with aclosing(bench.platform._models):
                await measure(bench)


if __name__ == "__main__":
    asyncio.run(main())
