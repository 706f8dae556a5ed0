"""The story: a cause is planted in generated data, and the analyst team is asked for it."""

import duckdb
from pydantic import BaseModel

from counterfoil import bundled
from counterfoil.errors import Conflict
from counterfoil.home import Home
from counterfoil.interfaces.cli import progress
from counterfoil.interfaces.cli.output import show, styled
from counterfoil.interfaces.demo.recorded import Exchange, RecordedModel
from counterfoil.interfaces.demo.server import SOURCE, WAREHOUSE, DemoServer, fresh_home, serving_demo, show_heading
from counterfoil.validation import read_yaml

FOLDER = bundled.ROOT / "ops/demo/analysis"
REPORT = "report.html"


class AnalysisRecording(BaseModel):
    request: str
    answer: str
    cause: str
    exchanges: list[Exchange]


def play(*, keep_serving: bool) -> None:
    story = read_yaml(FOLDER / "story.yaml", AnalysisRecording)
    home = fresh_home(Home.from_environment())
    with duckdb.connect(home.path / WAREHOUSE) as warehouse:
        warehouse.execute((FOLDER / "warehouse.sql").read_text("utf-8"))
    with serving_demo(home, RecordedModel(story.exchanges, FOLDER), keep_serving=keep_serving) as demo:
        _analyse(demo, story)


def _analyse(demo: DemoServer, story: AnalysisRecording) -> None:
    with demo.user("admin") as admin:
        admin.access.grant("author", SOURCE, ["*"])
        admin.metrics.put(SOURCE, (FOLDER / "metrics.yaml").read_bytes())
    show_heading("A generated warehouse")
    show(f"Half a year of renewals. Planted in it, and told to no model: those paid by {story.cause} begin to fail.")
    demo.introduce_model()

    show_heading("The question")
    show(styled(f"> {story.request}", "cyan"))
    command = demo.author.commands.submit(SOURCE, story.request, agent="analyst")
    command = progress.follow(demo.author, command.id, lambda _: story.answer, err=False)
    progress.show_ending(demo.author, command)
    if not (report := next((saved.id for saved in command.artifacts if saved.delivered), None)):
        raise Conflict("demo_stopped", f"the team delivered no report: {command.reason or 'run the demo again'}")

    show_heading("The report")
    path = demo.platform.home.path / REPORT
    path.write_bytes(demo.author.reports.export(report, "html"))
    filled = demo.author.reports.get(report)
    show(f"{path}\nEach of its {len(filled.figures)} figures links to the query behind it.")
    if story.cause not in filled.markdown.casefold():
        raise Conflict("demo_differs", f"the report does not name the planted cause, {story.cause}")
    show(styled(f"✓ It names the planted cause: {story.cause}.", "green"))
