import json

import pytest

from counterfoil.harness.protocols import ModelFailed
from counterfoil.harness.transcript import Call, Result, Turn, Usage
from tests.harness.endpoints import exchange
from tests.scripted_model import stream


def reply(body, *later, **options):
    turn, model = exchange(body, later, **options)
    return turn, model.requests["go"][-1]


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
        reply(body, retries=0)


def test_a_malformed_call_in_the_history_does_not_spoil_later_requests():
    earlier = Turn(calls=(Call("x", "a", '{"cut'),), reasoning="because", model_entry="default")

    _, request = reply("ok", earlier, Result("x", "a", "invalid", failed=True))

    assert json.loads(request["messages"][2]["tool_calls"][0]["function"]["arguments"]) == {}
    assert request["messages"][2]["reasoning_content"] == "because"


def test_a_call_that_used_up_max_tokens_is_cut_off_whatever_the_server_says():
    assert reply(stream([fragment("a", "{}", index=0)], "tool_calls"), max_tokens=10)[0].truncated


@pytest.mark.parametrize("field", ["reasoning_content", "reasoning"])
def test_reasoning_is_kept_apart_from_the_text(field):
    turn, _ = reply(stream([{field: "hm"}, {"content": "yes"}]))

    assert (turn.reasoning, turn.text) == ("hm", "yes")


@pytest.mark.parametrize(("provider", "sent"), [("deepseek", ""), ("vllm", None)])
def test_another_models_reasoning_is_never_sent_but_deepseek_gets_the_field(provider, sent):
    earlier = Turn(calls=(Call("x", "a", "{}"),), reasoning="because", model_entry="other")

    _, request = reply("ok", earlier, Result("x", "a", "done"), provider=provider)

    assert request["messages"][2].get("reasoning_content") == sent


def test_an_entry_sets_quirks_and_extra_fields_but_not_the_conversation():
    quirks = {"reports_usage": False, "max_completion_tokens": True}

    _, request = reply("ok", max_tokens=99, quirks=quirks, extra_body={"enable_thinking": False, "stream": False})

    assert (request["max_completion_tokens"], request["enable_thinking"], request["stream"]) == (99, False, True)
    assert not {"stream_options", "max_tokens", "tool_choice"} & set(request)


@pytest.mark.parametrize(
    "cached", [{"prompt_cache_hit_tokens": 600}, {"prompt_tokens_details": {"cached_tokens": 600}}]
)
def test_cached_tokens_have_their_own_price(cached):
    body = stream([{"content": "ok"}], usage={"prompt_tokens": 1000, "completion_tokens": 100, **cached})

    usage = reply(body, prices={"input": 2, "cached_input": 0.5, "output": 8})[0].usage

    assert (usage.cached_tokens, usage.cost) == (600, pytest.approx(0.0008 + 0.0003 + 0.0008))


@pytest.mark.parametrize("usage", [None, {"prompt_tokens": 0}, {"prompt_tokens": "many", "completion_tokens": -1}])
def test_tokens_are_estimated_when_the_server_reports_none(usage):
    turn, request = reply(stream([{"content": "word " * 600}], usage=usage))

    assert turn.estimated
    assert 600 <= turn.usage.output_tokens <= 1200
    assert len(json.dumps(request)) / 6 < turn.usage.input_tokens < len(json.dumps(request)) / 2
