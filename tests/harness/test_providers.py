"""How each provider differs. The errors are worded as the providers word them."""

import asyncio
import json
from dataclasses import replace

import pytest

from counterfoil.harness.protocols import ModelFailed
from counterfoil.harness.snapshot import ModelSettings
from counterfoil.harness.transcript import Result
from counterfoil.interfaces.doctor import model_probe
from counterfoil.interfaces.doctor.probes import ProbeWarning
from counterfoil.platform.config import Config
from counterfoil.platform.config.model_endpoints import ModelConfig
from tests.harness.endpoints import KEY, ask
from tests.harness.stand_ins import (
    anthropic_message,
    call_delta,
    call_item,
    completion,
    message_item,
    response,
    standing_in,
)

pytestmark = pytest.mark.usefixtures("no_pauses")

OK = completion({"content": "ok"})
SIGNATURE = {"google": {"thought_signature": "signed-by-gemini"}}
DONE = Result("call_1", "a", "done")
NO_QUOTA = "You exceeded your current quota, please check your plan and billing details."


def error(status, message, /, **fields):
    return status, {"error": {"message": message, **fields}}


def says(provider, text):
    if provider == "anthropic":
        return anthropic_message({"type": "text", "text": ""}, {"type": "text_delta", "text": text})
    return response(message_item(text)) if provider == "azure" else completion({"content": text})


def calls(provider, name):
    if provider == "anthropic":
        return anthropic_message({"type": "tool_use", "id": "toolu_1", "name": name, "input": {}})
    return response(call_item(name)) if provider == "azure" else completion(call_delta(name))


def doctor(models):
    return asyncio.run(model_probe.model(Config.model_validate({"models": models}), "default"))


@pytest.mark.parametrize(
    ("provider", "own_fields"),
    [
        ("openai", set()),
        ("azure", set()),
        ("anthropic", set()),
        ("gemini", {"extra_content"}),
        ("deepseek", {"reasoning_content"}),
        ("qwen", set()),
        ("ollama", set()),
        ("vllm", set()),
    ],
)
def test_the_doctors_two_calls_fit_the_types_of_the_sdk(provider, own_fields):
    with standing_in(calls(provider, "read_status"), says(provider, model_probe.STATUS)) as server:
        assert "called a tool and read its result" in doctor(server.entry(provider, max_tokens=500))

    assert [request.unknown_fields() for request in server.requests] == [set(), own_fields]
    assert model_probe.STATUS in json.dumps(server.requests[1].body)


@pytest.mark.parametrize(
    ("second", "failure", "words"),
    [
        (error(400, "missing a thought_signature"), ModelFailed, "thought_signature"),
        (OK, ProbeWarning, "ignored its result"),
    ],
    ids=["refused", "ignored"],
)
def test_the_doctor_finds_a_fault_of_the_second_call(second, failure, words):
    with standing_in(calls("openai", "read_status"), second) as server, pytest.raises(failure, match=words):
        doctor(server.entry("openai"))


@pytest.mark.parametrize(
    ("provider", "address", "uses_responses"),
    [
        ("openai", None, True),
        ("openai", "https://eu.api.openai.com/v1", True),
        ("openai", "https://gateway.example/v1", False),
        ("openai", "https://api.deepseek.com", False),
        ("openai", "https://own.openai.azure.com/openai/v1", False),
        ("azure", "https://own.openai.azure.com", True),
    ],
)
def test_only_openai_and_azure_get_the_responses_api(monkeypatch, provider, address, uses_responses):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)

    quirks = ModelConfig(provider=provider, model="m", base_url=address).settings("default").quirks

    assert quirks.responses == uses_responses
    assert quirks.max_completion_tokens == (address is None or "openai" in address)


def test_settings_frozen_before_the_responses_api_keep_their_protocol_and_prices():
    quirks = {"writes_calls": False, "takes_reasoning": False, "max_completion_tokens": True}
    prices = {"input": 0.0, "output": 0.0, "cached_input": None, "cache_write": None}
    stored = {
        "name": "default",
        "provider": "openai",
        "model": "m",
        "endpoint": "0",
        "quirks": quirks,
        "prices": prices,
    }

    settings = ModelSettings.model_validate(stored)

    assert (settings.quirks.responses, settings.prices.cost(1_000)) == (False, 0)


@pytest.mark.parametrize(
    ("given", "called"),
    [
        ("/", "/openai/v1/responses"),
        ("/openai/v1/", "/openai/v1/responses"),
        ("/openai/responses?api-version=2025-04-01-preview", "/openai/responses?api-version=2025-04-01-preview"),
        ("/openai/deployments/d?api-version=1", "/openai/deployments/d/chat/completions?api-version=1"),
        (
            "/openai/deployments/d/chat/completions?api-version=1",
            "/openai/deployments/d/chat/completions?api-version=1",
        ),
    ],
)
def test_azure_takes_each_address_that_its_portal_shows(given, called):
    is_responses = "responses" in called
    with standing_in(says("azure", "ok") if is_responses else OK) as server:
        ask(server.entry("azure", given, max_tokens=500))

    [request] = server.requests
    assert (request.path, request.headers["api-key"], request.headers["Authorization"]) == (called, KEY, None)
    assert request.body["max_output_tokens" if is_responses else "max_completion_tokens"] == 500


def test_azure_reads_its_usual_variables_and_names_the_missing_one(monkeypatch):
    models = {"default": {"provider": "azure", "model": "m"}}
    monkeypatch.delenv("AZURE_OPENAI_ENDPOINT", raising=False)
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "from-azure")
    with pytest.raises(ModelFailed, match="set AZURE_OPENAI_ENDPOINT"):
        ask(models)

    with standing_in(says("azure", "ok")) as server:
        monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", server.origin)
        ask(models)

    assert server.requests[0].headers["api-key"] == "from-azure"


def test_the_query_of_any_address_is_kept_and_is_not_shown():
    with standing_in(error(400, "bad token t0ken")) as server, pytest.raises(ModelFailed, match=r"bad token \*\*\*"):
        ask(server.entry("openai", "/v1?token=t0ken"))

    assert server.requests[0].path == "/v1/chat/completions?token=t0ken"


@pytest.mark.parametrize("provider", ["gemini", "openai"])
def test_a_thought_signature_goes_back_on_the_first_call(provider):
    with standing_in(completion(call_delta("a", extra_content=SIGNATURE), call_delta("b", "call_2")), OK) as server:
        ask(server.entry(provider), [ask(server.entry(provider)), DONE, Result("call_2", "b", "done")])

    sent = server.requests[1].body["messages"][2]["tool_calls"]
    assert [call.get("extra_content") for call in sent] == [SIGNATURE, None]


@pytest.mark.parametrize(
    ("provider", "sent"),
    [("gemini", {"google": {"thought_signature": "skip_thought_signature_validator"}}), ("deepseek", None)],
)
def test_another_models_signature_is_never_sent_but_gemini_gets_a_placeholder(provider, sent):
    with standing_in(completion(call_delta("a", extra_content=SIGNATURE)), OK) as server:
        ask(server.entry(provider), [replace(ask(server.entry("gemini")), model_entry="other"), DONE])

    assert server.requests[1].body["messages"][2]["tool_calls"][0].get("extra_content") == sent


def test_geminis_thinking_is_counted_as_output():
    with standing_in(completion({"content": "ok"}, total_tokens=900)) as server:
        assert ask(server.entry("gemini")).usage.output_tokens == 800


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content"])
def test_reasoning_goes_back_in_the_field_in_which_it_came(field):
    with standing_in(completion({field: "because"}, call_delta("a")), OK) as server:
        ask(server.entry("vllm"), [ask(server.entry("vllm")), DONE])

    assert (server.requests[1].body["messages"][2][field], server.requests[1].unknown_fields()) == ("because", {field})


@pytest.mark.parametrize(
    ("provider", "answer", "code", "tries"),
    [
        ("openai", error(429, NO_QUOTA, type="insufficient_quota", code="insufficient_quota"), "model_credit", 1),
        (
            "openai",
            error(429, "Rate limit reached", type="tokens", code="rate_limit_exceeded"),
            "model_rate_limited",
            6,
        ),
        ("qwen", error(429, NO_QUOTA, type="insufficient_quota", code="insufficient_quota"), "model_rate_limited", 6),
        ("qwen", error(400, "Access denied, please make sure your account is", code="Arrearage"), "model_credit", 1),
        (
            "qwen",
            error(403, "The free tier has been exhausted.", code="AllocationQuota.FreeTierOnly"),
            "model_credit",
            1,
        ),
        ("deepseek", error(402, "Insufficient Balance"), "model_credit", 1),
        ("anthropic", error(400, "Your credit balance is too low", type="invalid_request_error"), "model_credit", 1),
        ("gemini", (400, [error(400, "API key not valid. Please pass a valid API key.", code=400)[1]]), "model_key", 1),
        ("gemini", (429, [error(429, NO_QUOTA, code=429, status="RESOURCE_EXHAUSTED")[1]]), "model_rate_limited", 6),
    ],
)
def test_an_error_is_told_by_its_code(provider, answer, code, tries):
    with standing_in(answer) as server, pytest.raises(ModelFailed) as failure:
        ask(server.entry(provider))

    assert (failure.value.code, len(server.requests)) == (code, tries)


def test_qwens_arrears_go_to_the_fallback():
    with standing_in(error(400, "Access denied", code="Arrearage")) as qwen, standing_in(OK) as spare:
        assert ask(qwen.entry("qwen", fallback="spare") | {"spare": spare.entry("vllm")["default"]}).text == "ok"


@pytest.mark.parametrize(
    ("provider", "answer"),
    [
        ("deepseek", error(400, "The supported API model names are x, y, but you passed it.")),
        ("deepseek", error(400, "Model Not Exist")),
        ("openai", error(404, "The model does not exist", code="model_not_found")),
        ("anthropic", error(404, "model: small-1", type="not_found_error")),
        ("gemini", (404, [error(404, "models/small-1 is not found for API version v1main")[1]])),
    ],
)
def test_a_rejected_name_lists_those_on_offer_with_the_closest_first(provider, answer):
    offered = [*(f"other-{n}" for n in range(30)), "models/small-2" if provider == "gemini" else "small-2"]
    expected = r"offers small-2, other-1, .* and 11 more; choose one as model of models\.default"
    with standing_in(answer, models=offered) as server, pytest.raises(ModelFailed, match=expected):
        ask(server.entry(provider, model="small-1"))


@pytest.mark.parametrize(
    ("provider", "answer", "advice"),
    [
        ("openai", error(404, "Not Found"), "check model and base_url"),
        ("azure", error(404, "It does not exist.", code="DeploymentNotFound"), "give the name of a deployment"),
        ("vllm", error(400, '"auto" tool choice requires --enable-auto-tool-choice'), "start vLLM with"),
        (
            "openai",
            error(400, "Function tools are not supported. Please use /v1/responses instead."),
            "responses: true",
        ),
    ],
)
def test_a_refusal_names_its_remedy(provider, answer, advice):
    with standing_in(answer, models=["m"]) as server, pytest.raises(ModelFailed, match=advice):
        ask(server.entry(provider))


@pytest.mark.parametrize(
    ("provider", "parameter", "answer"),
    [
        ("anthropic", "temperature", error(400, "`temperature` is deprecated for this model.")),
        ("azure", "temperature", error(400, "Unsupported parameter: 'temperature' is not supported with this model.")),
        ("azure", "include", error(400, "Encrypted content is not supported with this model.", param="include")),
    ],
)
def test_a_model_that_refuses_a_dispensable_parameter_is_asked_without_it(provider, parameter, answer):
    with standing_in(lambda request: answer if parameter in request.body else says(provider, "ok")) as server:
        turn = ask(server.entry(provider, temperature=0, retries=0))

    assert (turn.text, turn.setbacks) == ("ok", (f"default takes no {parameter}, so it is left out",))
    assert server.requests[1].unknown_fields() == set()


def test_a_temperature_out_of_range_is_an_error():
    with standing_in(error(400, "temperature: range: 0..1")) as server, pytest.raises(ModelFailed, match="range"):
        ask(server.entry("anthropic", temperature=7))
