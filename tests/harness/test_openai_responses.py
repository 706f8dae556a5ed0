from dataclasses import replace

import pytest

from counterfoil.harness.protocols import ModelFailed
from counterfoil.harness.transcript import Call, Prompt, Result, Turn, Usage
from tests.harness.endpoints import ask
from tests.harness.stand_ins import (
    anthropic_message,
    call_item,
    message_item,
    reasoning_item,
    response,
    response_events,
    standing_in,
)

pytestmark = pytest.mark.usefixtures("no_pauses")

OK = response(message_item("ok"))
WORK = reasoning_item(), message_item("Saving.", phase="commentary"), call_item("save_sql", arguments='{"name":"a"}')
SAVED = Result("call_1", "save_sql", "saved")
OUTPUT = {"type": "function_call_output", "call_id": "call_1", "output": "saved"}


def entry(server, **options):
    return server.entry("openai", quirks={"responses": True}, **options)


def test_nothing_is_stored_and_the_reply_goes_back_as_it_came():
    shown = []
    with standing_in(response(*WORK), OK) as server:
        turn = ask(entry(server, max_tokens=500), on_text=shown.append)
        ask(entry(server, max_tokens=500), [turn, SAVED])

    second = server.requests[1]
    assert (shown, turn.calls) == (["Saving."], (Call("call_1", "save_sql", '{"name":"a"}'),))
    assert turn.usage == Usage(1, 100, 10, 60)
    assert (second.path, second.unknown_fields()) == ("/v1/responses", set())
    assert second.body["input"] == [{"role": "user", "content": "go"}, *WORK, OUTPUT]
    assert (second.body["store"], second.body["max_output_tokens"]) == (False, 500)
    assert [tool["strict"] for tool in second.body["tools"]] == [False] * 3


@pytest.mark.parametrize("case", ["another model", "shortened", "no encrypted content"])
def test_a_turn_that_cannot_go_back_as_it_came_goes_back_without_ids_or_reasoning(case):
    items = (reasoning_item(None), *WORK[1:]) if case == "no encrypted content" else WORK
    changes = {"another model": {"model": "other"}, "shortened": {"signed": ""}}.get(case, {})
    with standing_in(response(*items), OK) as server:
        ask(entry(server), [replace(ask(entry(server)), **changes), SAVED])

    call = {"type": "function_call", "call_id": "call_1", "name": "save_sql", "arguments": '{"name":"a"}'}
    assert server.requests[1].body["input"][1:] == [{"role": "assistant", "content": "Saving."}, call, OUTPUT]
    assert server.requests[1].unknown_fields() == set()


def test_reasoning_that_nothing_followed_is_not_sent_back():
    with standing_in(response(reasoning_item()), OK) as server:
        ask(entry(server), [ask(entry(server)), Prompt("Go on.")])

    assert "sealed" not in str(server.requests[1].body)


def test_a_fallback_of_another_protocol_takes_over_without_the_reasoning():
    hello = anthropic_message({"type": "text", "text": ""}, {"type": "text_delta", "text": "hello"})
    with standing_in(response(*WORK), hello) as server:
        assert ask(server.entry("anthropic"), [ask(entry(server)), SAVED]).text == "hello"

    assert ("sealed" in str(server.requests[1].body), server.requests[1].unknown_fields()) == (False, set())


def test_reasoning_effort_as_chat_completions_name_it_still_works():
    with standing_in(OK) as server:
        ask(entry(server, extra_body={"reasoning_effort": "low", "reasoning": {"summary": "auto"}, "store": True}))

    [request] = server.requests
    assert (request.body["reasoning"], request.body["store"]) == ({"effort": "low", "summary": "auto"}, False)
    assert request.unknown_fields() == set()


def test_a_reply_at_the_output_limit_is_marked():
    cut = response(*WORK, status="incomplete", incomplete_details={"reason": "max_output_tokens"})
    with standing_in(cut) as server:
        assert ask(entry(server)).truncated


def test_silent_thinking_is_no_stall():
    events = response(message_item("First I think."), reasoning_item(), call_item("finish")).split(b"\n\n")
    before, after = b"\n\n".join(events[:4]) + b"\n\n", b"\n\n".join(events[4:])
    with standing_in([before, 1.5, after]) as server:
        assert ask(entry(server, stall_seconds=0.7, retries=0)).calls[0].name == "finish"


def error_event(code):
    return response_events({"type": "error", "code": code, "message": "No.", "param": None})


@pytest.mark.parametrize(
    ("answer", "code", "tries"),
    [
        (response(status="failed", error={"code": "server_error", "message": "No."}), "model_unavailable", 2),
        (response(status="failed", error={"code": "rate_limit_exceeded", "message": "No."}), "model_rate_limited", 2),
        (response(status="failed", error={"code": "invalid_prompt", "message": "No."}), "model_refused", 1),
        (response(status="incomplete", incomplete_details={"reason": "content_filter"}), "model_refused", 1),
        (response(message_item("", content=[{"type": "refusal", "refusal": "No."}])), "model_refused", 1),
        (error_event("insufficient_quota"), "model_credit", 1),
        (error_event("context_length_exceeded"), "model_refused", 1),
        (OK.rpartition(b"event: ")[0], "model_unavailable", 2),
    ],
    ids=["server", "rate", "prompt", "filter", "refusal", "quota", "overflow", "no end"],
)
def test_an_error_in_the_stream_is_treated_by_its_cause(answer, code, tries):
    with standing_in(answer) as server, pytest.raises(ModelFailed) as failure:
        ask(entry(server, retries=1))

    assert (failure.value.code, len(server.requests)) == (code, tries)


def test_the_check_of_requests_finds_a_wrong_one():
    with standing_in(OK) as server:
        ask(entry(server, extra_body={"max_tokens": 5}), [Turn("Hello."), Prompt("Go on.")])
    [request] = server.requests

    assert request.unknown_fields() == {"max_tokens"}
    request.body["input"].append({"type": "function_call", "name": "a"})
    with pytest.raises(ValueError, match="validation error"):
        request.unknown_fields()
