import json
from functools import partial

import pytest

from counterfoil.harness.protocols import ModelFailed
from counterfoil.harness.transcript import Call, Prompt, Result, Turn, Usage
from tests.harness import endpoints
from tests.scripted_model import call_block, message_stream, save, text_block, tries

exchange = partial(endpoints.exchange, provider="anthropic")
SAVE = save("totals", "SELECT 1")
THINKING = (
    {"type": "thinking", "thinking": "", "signature": ""},
    {"type": "thinking_delta", "thinking": "hm"},
    {"type": "signature_delta", "signature": "sig"},
)


def sent(model):
    return model.requests["go"][-1]["messages"]


def test_text_and_calls_arrive_with_usage_that_includes_the_cache():
    pieces, blocks = [], [text_block("Saving."), call_block(SAVE)]
    body = message_stream(blocks, "tool_use", cache_read_input_tokens=1000, cache_creation_input_tokens=400)

    turn, model = exchange(body, on_text=pieces.append, prices={"input": 4, "cached_input": 0.4, "output": 20})

    assert (pieces, turn.calls) == (["Saving."], (Call("toolu_0", "save_sql", SAVE["arguments"]),))
    assert turn.usage == Usage(1, 1500, 10, 1000, pytest.approx((100 * 4 + 1000 * 0.4 + 400 * 5 + 10 * 20) / 1e6))
    assert model.headers[0]["anthropic-version"]


@pytest.mark.parametrize("reason", ["max_tokens", "model_context_window_exceeded"])
def test_a_reply_at_a_limit_is_cut_off(reason):
    assert exchange(message_stream([call_block(SAVE)], reason))[0].truncated


def test_a_refusal_is_no_claim():
    with pytest.raises(ModelFailed, match="declined"):
        exchange(message_stream([], "refusal"))


def test_an_overload_in_the_middle_of_a_stream_is_retried(no_pauses):
    overloaded = b'event: error\ndata: {"type": "error", "error": {"type": "overloaded_error"}}\n\n'

    turn, _ = exchange(tries(message_stream([text_block("half")], None) + overloaded, "whole"))

    assert turn.text == "whole"
    assert "overloaded_error" in turn.setbacks[0]


def test_another_providers_transcript_is_made_acceptable():
    calls = Call("functions.a:0", "a", '{"cut'), Call("c1", "b", "")
    round_ = Turn(calls=calls), Result("functions.a:0", "a", "no", failed=True), Result("c1", "b", "")

    _, model = exchange("ok", [*round_, *round_, Prompt("Stop repeating."), Turn(" "), Prompt("Gaps.")])

    assert [block["is_error"] for block in sent(model)[2]["content"]] == [True, False]


def test_cache_markers_end_the_instructions_the_history_the_previous_call_and_this_one():
    def round_(n):
        return Turn(calls=(Call(f"c{n}", "a", "{}"),), usage=Usage(1)), Result(f"c{n}", "a", f"result {n}")

    _, model = exchange("ok", [*round_(1), *round_(2), *round_(3)], earlier=[Prompt("old"), Turn("closed")])

    marked = [block for message in sent(model) for block in message["content"] if "cache_control" in block]
    assert [block.get("text") or block["content"] for block in marked] == ["closed", "result 2", "result 3"]
    assert "cache_control" in model.requests["go"][-1]["system"][-1]


@pytest.mark.parametrize(
    ("change", "kept"), [({}, True), ({"earlier": [Prompt("compacted")]}, False), ({"model": "other"}, False)]
)
def test_signed_thinking_goes_back_unchanged_and_only_after_what_it_followed(change, kept):
    redacted = ({"type": "redacted_thinking", "data": "opaque"},)
    first, _ = exchange(message_stream([THINKING, redacted, call_block(SAVE)], "tool_use"))

    _, model = exchange("ok", [first, Result("toolu_0", "save_sql", "Saved")], **change)

    *thinking, use = sent(model)[1]["content"]
    assert thinking == [{"type": "thinking", "thinking": "hm", "signature": "sig"}, *redacted] * kept
    assert use["input"] == json.loads(SAVE["arguments"])
