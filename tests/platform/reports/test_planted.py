"""Each draft is stopped with its one fault, and passes once that is mended."""

import re
from pathlib import Path

import duckdb
import pytest
import yaml

pytestmark = pytest.mark.heavy
WRITTEN = Path(__file__).with_name("planted.yaml").read_text(encoding="utf-8")


def drafts(side):
    # A format's bar stands inside braces, and so divides nothing.
    text = re.sub(r"⟦((?:\{\{.*?\}\}|[^|⟧])*)\|(.*?)⟧", lambda found: found[side], WRITTEN.partition("\n")[2])
    kinds = yaml.safe_load(text).items()
    return [pytest.param(each, id=f"{kind} {n}") for kind, listed in kinds for n, each in enumerate(listed, 1)]


def objections(flights, draft):
    author, pins = flights.author, {}
    for step in draft["steps"]:
        [(name, what)] = step.items()
        if name == "change":
            with duckdb.connect(flights.warehouse) as database:
                database.execute(what)
        elif name == "tool":
            arguments = {key: value for key, value in what.items() if key != "tool"}
            assert not author.tools.call(what["tool"], {"source": flights.name, **arguments}).failed
        elif (result := author.queries.run(flights.name, what, name=name)).name == draft.get("pins_first"):
            pins.setdefault(name, result.id)
    findings = author.reports.create(flights.name, "draft", draft["text"], pins).report.findings
    return [finding.message for finding in findings if finding.severity != "note"]


@pytest.mark.parametrize("draft", drafts(1))
def test_a_planted_fault_is_stopped(flights, draft):
    assert objections(flights, draft)


@pytest.mark.parametrize("draft", drafts(2))
def test_the_mended_draft_passes(flights, draft):
    assert objections(flights, draft) == []
