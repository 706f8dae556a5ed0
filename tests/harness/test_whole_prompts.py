import asyncio

import pytest

from counterfoil.harness.library import Agent, ChatModel
from counterfoil.harness.protocols import ModelFailed
from counterfoil.harness.snapshot import Budget, Snapshot
from counterfoil.harness.transcript import Prompt
from tests.harness.endpoints import ask
from tests.harness.stand_ins import completion, standing_in


def prompt(words, word="word"):
    return Prompt(f"{word} " * words)


def server_with(window):
    """It takes a word as a token, and keeps as many as fit."""

    def answer(request):
        words = sum(len(message["content"].split()) for message in request.body["messages"])
        return completion({"content": "ok"}, read=min(words, window))

    return answer


@pytest.mark.parametrize("provider", ["ollama", "openai"])
@pytest.mark.parametrize("words", [4_200, 20_000])
def test_a_prompt_that_was_cut_fails_with_the_remedy(provider, words):
    expected = r"kept 4,096 of about [\d,]+ tokens.*OLLAMA_CONTEXT_LENGTH=\d+.*context_tokens of models\.default"
    with standing_in(server_with(4_096)) as server, pytest.raises(ModelFailed, match=expected) as failure:
        ask(server.entry(provider), [prompt(words)])

    assert failure.value.code == "prompt_cut"
    assert failure.value.spent.input_tokens == 4_096 * len(server.requests)


def test_a_cut_prompt_fails_in_the_library_too():
    with standing_in(server_with(4_096)) as server, pytest.raises(ModelFailed, match="cuts prompts"):
        Agent("a", "Read.", model=ChatModel("ollama:m", base_url=server.origin)).run(prompt(6_000).text)


@pytest.mark.parametrize("provider", ["ollama", "openai"])
@pytest.mark.parametrize("cause", ["cached tokens are left out", "the tokenizer is frugal"])
def test_a_low_count_alone_is_no_alarm(provider, cause):
    whole = server_with(128_000)
    first = completion({"content": "ok"}, read=1_500) if "cached" in cause else whole
    with standing_in(first, whole) as server:
        assert ask(server.entry(provider), [prompt(4_096, "unambiguous")]).text == "ok"

    assert len(server.requests) == 2


def test_a_prompt_that_fits_a_small_window_passes():
    with standing_in(server_with(4_096)) as server:
        assert ask(server.entry("ollama"), [prompt(1_500)]).text == "ok"


def test_a_server_that_refuses_the_test_does_not_cut():
    too_long = 400, {"error": {"message": "This model's maximum context length is 8192 tokens"}}
    with standing_in(server_with(8_192), too_long) as server:
        assert ask(server.entry("ollama"), [prompt(4_000)]).text == "ok"


def test_a_likely_count_from_another_server_costs_no_test():
    with standing_in(server_with(128_000)) as server:
        ask(server.entry("deepseek"), [prompt(20_000)])

    assert len(server.requests) == 1


def test_one_test_serves_a_conversation_until_it_has_doubled():
    snapshot = Snapshot(model=None, prompt="Read.", skills=(), tools=(), budget=Budget())

    async def converse(origin):
        async with ChatModel("ollama:m", base_url=origin).connected() as model:
            for words in 2_000, 3_000, 3_900, 4_100:
                await model.reply(snapshot, [prompt(words)], lambda _: None)

    with standing_in(server_with(32_768)) as server:
        asyncio.run(converse(server.origin))

    assert [request.body.get("max_tokens") for request in server.requests] == [None, 16, None, None, None, 16]
