import time
from email.utils import formatdate

import pytest

from counterfoil.errors import Unavailable
from counterfoil.harness.protocols import ModelFailed
from counterfoil.harness.transcript import Prompt
from tests.harness.endpoints import KEY, ask, entry
from tests.scripted_model import Raw, Refusal, ScriptedModel, message_stream, stream, text_block, tries

pytestmark = pytest.mark.usefixtures("no_pauses")


@pytest.fixture(params=["openai", "anthropic"])
def provider(request):
    return request.param


@pytest.fixture
def main():
    with ScriptedModel().serving() as model:
        yield model


@pytest.fixture
def spare():
    with ScriptedModel().serving() as model:
        model.plays("go", "from the spare")
        yield model


def both(main, spare, provider="openai", **options):
    return {
        "default": entry(main, provider, fallback="spare", **options),
        "spare": entry(spare, "anthropic", model="other", api_key="sk-spare"),
    }


def half(provider, text="half"):
    if provider == "anthropic":
        return message_stream([text_block(text)], None)
    return stream([{"content": text}], None, None).removesuffix(b"data: [DONE]\n\n")


def whole(provider, text):
    return message_stream([text_block(text)]) if provider == "anthropic" else stream([{"content": text}])


@pytest.mark.parametrize("fault", ["429", "500", "529", "cut stream", "cut connection", "invalid JSON", "HTML"])
def test_a_passing_fault_is_retried_and_recorded(main, provider, fault):
    faults = {
        "cut stream": half(provider),
        "cut connection": Raw([half(provider)], promised=10**6),
        "invalid JSON": b"event: message_start\ndata: {broken\n\n",
        "HTML": b"<html></html>",
    }
    main.plays("go", tries(faults.get(fault) or int(fault), "whole"))

    turn = ask({"default": entry(main, provider)})

    assert (turn.text, turn.usage.model_calls, len(turn.setbacks)) == ("whole", 1, 1)
    assert (turn.usage.input_tokens > 100) == fault.startswith("cut"), "a reply that began is paid for"
    assert KEY not in turn.setbacks[0]


@pytest.mark.parametrize("form", ["seconds", "milliseconds", "date"])
def test_retry_after_is_obeyed(main, form):
    earliest = int(time.time()) + 1 if form == "date" else time.time() + 0.3
    header = {
        "seconds": {"Retry-After": "0.3"},
        "milliseconds": {"retry-after-ms": "300"},
        "date": {"Retry-After": formatdate(earliest, usegmt=True)},
    }[form]
    main.plays("go", lambda: "ok" if time.time() >= earliest else Refusal(429, headers=header))

    assert ask({"default": entry(main, retries=1)}).text == "ok"


@pytest.mark.parametrize(
    ("fault", "tries_at_main"),
    [
        (429, 3),
        (Refusal(503, headers={"Retry-After": "soon"}), 3),
        (Refusal(429, headers={"Retry-After": "3600"}), 1),
        (Refusal(429, "insufficient_quota"), 1),
        (402, 1),
    ],
)
def test_a_lasting_fault_goes_to_the_fallback_with_its_own_key(main, spare, fault, tries_at_main):
    main.plays("go", fault)

    turn = ask(both(main, spare))

    assert (turn.text, turn.model, len(main.headers)) == ("from the spare", "other", tries_at_main)
    assert "sk-spare" in str(spare.headers[0])
    assert KEY not in str(spare.headers[0])


def test_an_attempt_stays_with_the_fallback_until_that_fails(main, spare):
    main.plays("go", 500)
    later = [ask(both(main, spare)), Prompt("Go on.")]
    main.plays("go", "from the main")

    assert ask(both(main, spare), later).text == "from the spare"
    spare.plays("go", 500)
    assert ask(both(main, spare), later).text == "from the main"


def test_when_all_fail_the_reason_names_each(main, spare):
    main.plays("go", 429)
    spare.plays("go", 500)
    models = both(main, spare)
    models["spare"]["fallback"] = "default"

    with pytest.raises(ModelFailed, match=r"default answered 429.*3 tries.*spare answered 500.*6 tries"):
        ask(models)


def test_a_server_that_is_down_is_named_without_its_address():
    with ScriptedModel().serving() as stopped:
        pass

    with pytest.raises(ModelFailed, match="could not be reached") as failure:
        ask({"default": entry(stopped)})

    assert "127.0.0.1" not in str(failure.value)


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (401, "refused its key; set api_key of models.default"),
        (403, "may use this model"),
        (404, "check model and base_url"),
        (Refusal(400, "This model's maximum context length is 8192 tokens"), "context_tokens"),
    ],
)
def test_what_a_person_must_mend_fails_at_once(main, spare, provider, fault, reason):
    main.plays("go", fault)

    with pytest.raises(ModelFailed, match=reason):
        ask(both(main, spare, provider))

    assert (len(main.headers), spare.headers) == (1, [])


def test_a_stalled_stream_is_given_up_even_while_it_is_kept_alive(main, spare, provider):
    main.plays("go", Raw([half(provider), *[b": keep-alive\n\n", 0.05] * 200]))

    turn = ask(both(main, spare, provider, stall_seconds=0.2, retries=0))

    assert (turn.text, turn.setbacks) == ("from the spare", ("default stalled for 0.2 s",))


def test_silence_before_the_first_token_has_its_own_limit(main, spare):
    main.plays("go", Raw([half("openai", ""), 0.5, whole("openai", "worth the wait")]))

    assert ask(both(main, spare, stall_seconds=0.1)).text == "worth the wait"
    assert ask(both(main, spare, first_token_seconds=0.1)).setbacks == ("default sent nothing for 0.1 s",)


def test_a_slow_stream_that_keeps_going_is_no_stall(main):
    main.plays("go", Raw([*[half("openai", "."), 0.1] * 12, whole("openai", "!")]))

    assert ask({"default": entry(main, stall_seconds=1, retries=0)}).text == "." * 12 + "!"


@pytest.mark.parametrize("key", [KEY, None])
def test_nothing_from_the_environment_is_sent(main, provider, monkeypatch, key):
    for name in "API_KEY", "ADMIN_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID":
        monkeypatch.setenv(f"{provider.upper()}_{name}", "ambient")
    monkeypatch.setenv(
        f"{provider.upper()}_CUSTOM_HEADERS", "Authorization: ambient\nX-Api-Key: ambient\nX-Own: ambient"
    )
    main.plays("go", "ok")

    ask({"default": entry(main, provider, api_key=key, headers={"X-Team": "data"})})

    assert "ambient" not in str(main.headers[0])
    assert (main.headers[0]["X-Team"], KEY in str(main.headers[0])) == ("data", bool(key))


def test_a_key_follows_no_redirect(main, spare, provider):
    main.plays("go", Refusal(307, headers={"Location": f"{spare.url}/chat/completions"}))

    with pytest.raises(ModelFailed, match="correct base_url"):
        ask({"default": entry(main, provider)})

    assert spare.headers == []


def test_a_key_is_trimmed_and_one_that_no_header_can_hold_is_named(main):
    main.plays("go", "ok")

    ask({"default": entry(main, api_key=f"{KEY}\n")})

    assert main.headers[0]["Authorization"] == f"Bearer {KEY}"
    with pytest.raises(ModelFailed, match="api_key holds a character"):
        ask({"default": entry(main, api_key="“sk-pasted”")})


def test_an_unknown_fallback_names_the_choices(main):
    with pytest.raises(Unavailable, match=r'models\.default\.fallback.*"spar"; choose from default'):
        ask({"default": entry(main, fallback="spar")})
