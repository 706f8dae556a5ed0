import json

import pytest

from counterfoil.harness.transcript import Call, Turn
from counterfoil.harness.written_calls import with_written_calls
from tests.harness.endpoints import TOOLS

ARGUMENTS = {"name": "1", "sql": "SELECT `a`, '</tool_call> ```'\nFROM t"}
SAVE = json.dumps({"name": "save_sql", "arguments": ARGUMENTS})
FINISH = '{"name": "finish", "arguments": {"summary": "Done."}}'
IN_XML = f"""<function=save_sql>
<parameter=name>\n1\n</parameter>
<parameter=sql>\n{ARGUMENTS["sql"]}\n</parameter>
</function>"""


def read(text):
    return with_written_calls(Turn(text), TOOLS, 0)


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (SAVE, ""),
        (SAVE.replace("\\n", "\n"), ""),
        (SAVE.replace("arguments", "parameters"), ""),
        (json.dumps({"type": "function", "function": {"name": "save_sql", "arguments": json.dumps(ARGUMENTS)}}), ""),
        (f"```json\n{SAVE}\n```", ""),
        (f"I will save it.\r\n\r\n```\r\n{SAVE}\r\n```\r\n", "I will save it."),
        (f"Saving `t`. <tool_call>\n{SAVE}\n</tool_call> Then I finish.", "Saving `t`. Then I finish."),
        (f"<tool_call>{SAVE}", ""),
        (f"<tool_call>\n{IN_XML}\n</tool_call>", ""),
        (f"{IN_XML}\n</tool_call>", ""),
        (f"<think>Maybe <tool_call>{FINISH}</tool_call></think>\n{SAVE}", ""),
    ],
)
def test_a_call_written_as_text_is_a_call(text, left):
    turn = read(text)

    assert ([(call.name, call.parsed()) for call in turn.calls], turn.text) == ([("save_sql", ARGUMENTS)], left)


@pytest.mark.parametrize(
    "layout",
    [
        "[%s, %s]",
        "%s\n%s",
        "```json\n%s\n```\n```json\n%s\n```",
        "<tool_call>%s</tool_call> and <tool_call>%s</tool_call>",
    ],
)
def test_several_keep_their_order(layout):
    calls = read(layout % (SAVE, FINISH)).calls

    assert [call.name for call in calls] == ["save_sql", "finish"]
    assert len({call.id for call in calls}) == 2


@pytest.mark.parametrize(
    "text",
    [
        "```sql\nSELECT 1\n```",
        '```json\n{"name": "orders", "columns": ["a"]}\n```',
        '{"name": "orders", "arguments": {"a": 1}}',
        json.dumps(ARGUMENTS),
        '{"name": "save_sql", "description": "Saves.", "parameters": {"type": "object"}}',
        f"For example:\n```json\n{SAVE}\n```",
        f"```json\n{FINISH}\n```\nThat is how the tool is called.",
        f"Write `<tool_call>{FINISH}</tool_call>` to end.",
        f"```xml\n<tool_call>{FINISH}</tool_call>\n```",
        f'{{"log": [\n{FINISH}\n]}}',
        "The <tool_call> tag wraps a call.",
        SAVE[:-9],
        "[" * 100_000,
        "<tool_call>" * 20_000,
    ],
    ids=lambda text: text[:30],
)
def test_text_that_only_shows_sql_or_json_stays_text(text):
    assert read(text) == Turn(text)


@pytest.mark.parametrize("cut", [SAVE[:-9], IN_XML[:-30], IN_XML.replace("t\n</parameter>", "t")])
def test_a_tagged_call_that_is_cut_short_has_no_usable_arguments(cut):
    finish, save = read(f"<tool_call>{FINISH}</tool_call>\n<tool_call>{cut}").calls

    assert (finish.name, save.name, save.parsed()) == ("finish", "save_sql", None)


def test_a_parameter_in_xml_takes_the_type_of_its_schema():
    edits = [{"old": "a", "new": "b"}]
    text = (
        f"<function=edit_sql><parameter=name>7</parameter><parameter=edits>{json.dumps(edits)}</parameter></function>"
    )

    assert read(text).calls[0].parsed() == {"name": "7", "edits": edits}


def test_text_beside_a_real_call_is_only_text():
    turn = Turn(SAVE, (Call("x", "finish", "{}"),))

    assert with_written_calls(turn, TOOLS, 0) == turn
