import asyncio
import json

import openai
import pytest

from counterfoil.harness.openai_chat import OpenAIChat
from counterfoil.harness.protocols import ModelFailed
from counterfoil.harness.providers import Endpoint
from counterfoil.harness.snapshot import Budget, ModelSettings, Snapshot
from counterfoil.harness.transcript import Call, Prompt, Result, Turn, Usage
from tests.scripted_model import ScriptedModel, stream

SETTINGS = ModelSettings(name="default", provider="openai", model="m", endpoint="")
SNAPSHOT = Snapshot(model=SETTINGS, prompt="Be brief.", skills=(), tools=(), budget=Budget())


def reply(body, *later, on_text=lambda _: None):
    async def ask(url):
        async with openai.DefaultAioHttpClient() as http:
            chat = OpenAIChat(Endpoint("openai", url, "key"), SETTINGS, http)
            return await chat.reply(SNAPSHOT, [Prompt("go"), *later], on_text)

    with ScriptedModel().serving() as model:
        model.plays("go", body)
        return asyncio.run(ask(model.url)), model.requests["go"][-1]


def fragment(name=None, arguments="", **identity):
    return {"tool_calls": [{**identity, "function": {"name": name, "arguments": arguments}}]}


def test_text_streams_as_it_arrives():
    pieces = []

    turn, _ = reply(stream([{"content": "One "}, {"content": "two"}]), on_text=pieces.append)

    assert (pieces, turn.text, turn.usage) == (["One ", "two"], "One two", Usage(1, 100, 10))


@pytest.mark.parametrize(
    "deltas",
    [
        [
            fragment("a", "{", index=0, id="x"),
            fragment("b", "{", index=1, id="y"),
            fragment(None, "}", index=0),
            fragment(None, "}", index=1),
        ],
        [fragment("a", "{"), fragment(None, "}"), fragment("b", "{}")],
        [
            fragment("a", "{", index=0, id="x"),
            fragment("a", "}", index=0, id="x"),
            fragment("b", "{}", index=0, id="y"),
        ],
    ],
    ids=["interleaved", "no index or id", "one index"],
)
def test_calls_are_assembled_however_a_server_numbers_them(deltas):
    turn, _ = reply(stream(deltas))

    assert [(call.name, call.arguments) for call in turn.calls] == [("a", "{}"), ("b", "{}")]
    assert len({call.id for call in turn.calls}) == 2


def test_a_reply_at_the_output_limit_is_marked():
    assert reply(stream([fragment("a", "{}", index=0)], "length"))[0].truncated


@pytest.mark.parametrize("body", [stream([{"content": "half"}], None), b"data: {broken\n\n", b"<html></html>"])
def test_a_cut_or_malformed_stream_is_no_turn(body):
    with pytest.raises(ModelFailed):
        reply(body)


def test_a_malformed_call_in_the_history_does_not_spoil_later_requests():
    earlier = Turn(calls=(Call("x", "a", '{"cut'),), reasoning="because")

    _, request = reply("ok", earlier, Result("x", "a", "invalid", failed=True))

    assert json.loads(request["messages"][2]["tool_calls"][0]["function"]["arguments"]) == {}
    assert request["messages"][2]["reasoning_content"] == "because"
