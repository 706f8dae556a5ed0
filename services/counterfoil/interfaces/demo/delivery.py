"""The story: request a load, revise it, release it behind an approval, and compare its rows with an independent sum."""

from datetime import UTC, datetime, timedelta
from typing import Any

import duckdb
from pydantic import BaseModel

from counterfoil import bundled
from counterfoil.checks.examples.files import load_examples
from counterfoil.errors import Conflict
from counterfoil.home import Home
from counterfoil.interfaces.cli import progress
from counterfoil.interfaces.cli.card import report_lines
from counterfoil.interfaces.cli.changes import describe_changes
from counterfoil.interfaces.cli.operation_card import operation_card
from counterfoil.interfaces.cli.output import grid, show, styled
from counterfoil.interfaces.demo.recorded import Exchange, RecordedModel
from counterfoil.interfaces.demo.server import SOURCE, WAREHOUSE, DemoServer, fresh_home, serving_demo, show_heading
from counterfoil.interfaces.demo.warehouse import DemoWarehouse
from counterfoil.platform.commands.models import Command
from counterfoil.validation import read_yaml

FOLDER = bundled.ROOT / "ops/demo"
TABLE = "daily_order_summary"


class DeliveryRecording(BaseModel):
    answer: str
    build: Exchange
    revise: Exchange


def play(*, keep_serving: bool) -> None:
    story = read_yaml(FOLDER / "story.yaml", DeliveryRecording)
    home = fresh_home(Home.from_environment())
    warehouse = DemoWarehouse(last_day=datetime.now(UTC).date() - timedelta(days=1))
    warehouse.write(home.path / WAREHOUSE, (FOLDER / "warehouse.sql").read_text("utf-8"))
    with serving_demo(home, RecordedModel([story.build, story.revise], FOLDER), keep_serving=keep_serving) as demo:
        Delivery(demo, story, warehouse).play()


class Delivery:
    def __init__(self, demo: DemoServer, story: DeliveryRecording, warehouse: DemoWarehouse) -> None:
        self._demo, self._story, self._warehouse = demo, story, warehouse
        self.author, self._approver = demo.author, demo.user("approver")
        with demo.user("admin") as admin:
            admin.access.grant("author", SOURCE, ["*"], write=[TABLE])
            admin.access.grant("approver", SOURCE, ["*"])

    def play(self) -> None:
        show_heading("A generated warehouse")
        show(self._warehouse.describe())
        self._demo.introduce_model()

        show_heading("The request")
        built = self._ask(self._story.build.request)
        delivered = [self.author.artifacts.revision(item.id) for item in built.artifacts if item.delivered]
        ddl = next((revision for revision in delivered if revision.evidence.creates), None)
        load = next((revision for revision in delivered if revision.kind == "write"), None)
        if not (ddl and load):
            raise Conflict("demo_stopped", "the model did not deliver both a table and its load; run the demo again")

        show_heading("A person adds four business cases")
        change = self.author.artifacts.add_examples(load.artifact, load_examples(FOLDER / "examples.yaml"))
        show("\n".join(f"· {example.name}" for example in change.examples) + "\n")
        show(report_lines(change.revision.report))

        show_heading("A revision by reference")
        self._ask(self._story.revise.request, conversation=built.conversation, revise=load.artifact)
        show(describe_changes(self.author.artifacts.changes(load.artifact, since=load.revision)))

        show_heading("One release: the table, its job and its first day")
        job = {"job": TABLE, "artifact": load.artifact, "cron": "0 2 * * *"}
        first = self._release(jobs=[job])

        show_heading("The same day again")
        second = self._release(jobs=[{"job": TABLE}])

        show_heading("The loaded rows")
        self._show_rows(first, second)

    def _ask(self, request: str, **options: Any) -> Command:
        show(styled(f"> {request}", "cyan"))
        command = self.author.commands.submit(SOURCE, request, **options)
        command = progress.follow(self.author, command.id, lambda _: self._story.answer, err=False)
        progress.show_ending(self.author, command, with_sql=not options)
        if command.status != "succeeded":
            raise Conflict("demo_stopped", f"the demo cannot go on: {command.reason}")
        return command

    def _release(self, **fields: Any) -> list[tuple[Any, ...]]:
        """Returns the table's rows once the last day has been loaded."""
        fields |= {"bizdate": self._warehouse.last_day, "to": self._warehouse.last_day}
        preview = self.author.operations.request("preview", of="release", wait=60, **fields)
        open_concerns = [concern for concern in preview.concerns if not concern.confirmation]
        for concern in open_concerns:
            show(styled(f"the author confirms {concern.code}: {concern.message}", "yellow"))
        waiting = self.author.operations.request("release", confirm=[each.code for each in open_concerns], **fields)
        show(operation_card(waiting))
        show(f"The approver approves digest {waiting.digest[:12]}.")
        done = self._approver.operations.approve(waiting.id, wait=120)
        if done.status != "succeeded":
            raise Conflict("demo_stopped", f"the demo cannot go on: the release is {done.status}: {done.reason}")
        show(styled("✓ succeeded, as read back from the warehouse and the scheduler", "green"))
        with duckdb.connect(self._demo.platform.home.path / WAREHOUSE, read_only=True) as database:
            columns = "pay_date, tier, paid_orders, gross_revenue, refunded, net_revenue"
            return database.execute(f"SELECT {columns} FROM {TABLE} ORDER BY pay_date, tier").fetchall()

    def _show_rows(self, first: list[tuple[Any, ...]], second: list[tuple[Any, ...]]) -> None:
        show(grid(("pay_date", "tier", "paid_orders", "gross_revenue", "refunded", "net_revenue"), first[:9]))
        show(f"and {max(len(first) - 9, 0)} more rows\n")
        loaded = [((day, tier), net) for day, tier, *_, net in first]
        if loaded != sorted(self._warehouse.net_revenue().items()):
            raise Conflict("demo_differs", "the loaded rows differ from the totals computed in Python")
        show(styled(f"✓ All {len(first)} rows equal the totals computed independently in Python.", "green"))
        if second != first:
            raise Conflict("demo_differs", "the second run changed the rows")
        show(styled("✓ The second run left them unchanged.", "green"))
