import html
import re
from string import Formatter
from typing import get_args

import pytest
from jinja2 import nodes

from counterfoil.checks.changes_model import Part
from counterfoil.checks.report import Status
from counterfoil.connectors.schedulers.scheduler import RunStatus
from counterfoil.interfaces.web.inputs import inputs_of
from counterfoil.interfaces.web.language import translations
from counterfoil.interfaces.web.listing import diff_lines, listing
from counterfoil.interfaces.web.prose import markdown, message
from counterfoil.interfaces.web.templating import environment
from counterfoil.platform.access.roles import Role
from counterfoil.platform.artifacts.kinds import all_kinds
from counterfoil.platform.jobs.models import Settings
from counterfoil.platform.operations import models as operations
from counterfoil.platform.operations.parsing import REQUESTS
from counterfoil.sql.findings import Level, Severity
from counterfoil.sql.plan import Cardinality


@pytest.mark.parametrize(
    ("dialect", "sql"),
    [
        ("postgres", "SELECT $$a\n<b>$$, E'it\\'s' /* one\ntwo */\n\nFROM t WHERE d = ${bizdate-1:%Y%m%d} GROUP  BY 1"),
        ("hive", "SELECT /*+ MAPJOIN(b) */ `订单`, 1L, '&amp;' FROM a -- done"),
        ("mysql", "SELECT 'never closed\nFROM t"),
        (None, "SELECT\t1"),
    ],
)
def test_highlighting_keeps_every_character_on_its_line(dialect, sql):
    assert [html.unescape(re.sub("<[^>]*>", "", str(line))) for line in listing(sql, dialect)] == sql.split("\n")


def test_what_is_a_comment_depends_on_the_dialect():
    sql = r"SELECT 'a\' -- b'"
    assert "comment" in listing(sql, "postgres")[0]
    assert "comment" not in listing(sql, "mysql")[0]


def test_characters_that_reorder_text_are_spelled_out():
    [line] = listing("SELECT 1 -- \u202e", "sqlite")
    assert "U+202E" in line and "\u202e" not in line


def test_a_removed_comment_is_not_taken_for_a_diffs_header():
    lines = list(diff_lines("--- old\n+++ new\n@@ -3,2 +3 @@\n--- why\n SELECT 1\n"))[1:]
    assert [tuple(vars(line).values()) for line in lines] == [
        ("removed", 3, None, "-- why"),
        ("same", 4, 3, "SELECT 1"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "![a](https://images.invalid/a.png)",
        "![a][b]\n\n[b]: https://images.invalid/a.png",
        "[a](javascript:alert(1)) [b](data:text/html,x) [c](/sign-out) <javascript:alert(1)>",
        "<script>alert(1)</script><iframe src=x>",
        '```"><img src=x>\nSELECT 1\n```',
        "| a |\n|--:|\n| 1 |",
    ],
)
def test_markdown_can_neither_load_nor_run_anything(text):
    assert not re.search(r'<(img|script|iframe)|style=|href="(?!https://)', markdown(text))


def test_a_message_sets_backticks_as_code_and_escapes_the_rest():
    assert message("run `a <b>` & <i>") == "run <code>a &lt;b&gt;</code> &amp; &lt;i&gt;"


def test_chinese_has_every_text_and_no_other():
    templates, chinese = environment("en"), translations("zh")
    trees = [templates.parse(templates.loader.get_source(templates, name)[0]) for name in templates.list_templates()]
    calls = (call for tree in trees for call in tree.find_all(nodes.Call))
    translated = (call.args[0] for call in calls if getattr(call.node, "name", None) == "_")
    texts = {text.value for text in translated if isinstance(text, nodes.Const)}
    texts |= {each.label for model in (Settings, *REQUESTS.values()) for each in inputs_of(model)}
    kinds = Level, Severity, Status, Role, Part, Cardinality, operations.Status
    words = {word.replace("_", " ") for kind in (*kinds, RunStatus) for word in get_args(kind)} | set(REQUESTS)
    words |= {kind.name for kind in all_kinds()}

    def values(text):
        return {name for _, name, _, _ in Formatter().parse(text) if name}

    assert (texts | words) - set(chinese) == set()
    assert {text for text in set(chinese) - texts - words if not re.fullmatch("[a-z]+", text)} == set()
    assert [text for text in texts if values(text) != values(chinese[text])] == []
