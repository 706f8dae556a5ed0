"""The chat services cannot run here, so a loopback server answers as their documentation says."""

import hmac
import time
from base64 import b64encode
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import pytest
import standardwebhooks

from counterfoil.connectors.webhooks import Message, Undelivered, Webhook, post
from tests.receiver import receiving

MESSAGE = Message("ntf_1", "run.failed", "2024-03-01T00:00:00+00:00", "订单 failed", {"job": "订单"})
MARKUP = '<!channel> <at user_id="all">x</at> [a](http://b) & *c*'
OK = {"json": b"", "slack": b"ok", "feishu": {"code": 0, "msg": "success"}, "dingtalk": {"errcode": 0, "errmsg": "ok"}}


def sent(format_, secret=None, text=MESSAGE.text):
    with receiving(lambda _: (200, OK[format_])) as receiver:
        post(Webhook(format_, f"{receiver.url}/hook?access_token=abc", secret), replace(MESSAGE, text=text))
    return receiver.heard[0]


def signature(key, content):
    return b64encode(hmac.new(key.encode(), content.encode(), "sha256").digest()).decode()


@pytest.mark.parametrize(
    ("secret", "key"), [("whsec_" + b64encode(b"k" * 32).decode(), b"k" * 32), ("plain", b"plain")]
)
def test_the_standard_webhooks_library_verifies_a_json_notice(secret, key):
    heard = sent("json", secret)
    verified = standardwebhooks.Webhook(key).verify(heard.body, heard.headers)
    assert (verified["type"], verified["data"]["job"]) == ("run.failed", "订单")
    with pytest.raises(standardwebhooks.WebhookVerificationError):
        standardwebhooks.Webhook(key).verify(heard.body.replace(b"run", b"ran"), heard.headers)


def test_feishu_is_signed_in_the_body_with_seconds():
    body = sent("feishu", "s3cret").json()
    assert abs(int(body["timestamp"]) - time.time()) < 60
    assert body["sign"] == signature(f"{body['timestamp']}\ns3cret", "")
    assert (body["msg_type"], body["content"]) == ("text", {"text": MESSAGE.text})


def test_dingtalk_is_signed_in_the_address_with_milliseconds():
    heard = sent("dingtalk", "SECs3cret")
    query = {name: value for name, [value] in parse_qs(urlsplit(heard.path).query).items()}
    assert abs(int(query["timestamp"]) / 1000 - time.time()) < 60
    assert (query["sign"], query["access_token"]) == (signature("SECs3cret", f"{query['timestamp']}\nSECs3cret"), "abc")


def test_text_mentions_nobody_and_links_nowhere():
    slack = sent("slack", text=MARKUP).json()
    assert slack["text"].startswith("&lt;!channel&gt;") and "&amp;" in slack["text"] and slack["mrkdwn"] is False
    feishu = sent("feishu", text=MARKUP).json()["content"]["text"]
    assert "<at" not in feishu and "](" not in feishu
    assert sent("dingtalk", text=MARKUP).json() == {"msgtype": "text", "text": {"content": MARKUP}}


@pytest.mark.parametrize(
    ("format_", "answer", "reason"),
    [
        ("feishu", (200, {"code": 19021, "msg": "sign match fail"}), "code 19021"),
        ("dingtalk", (200, {"errcode": 310000, "errmsg": "sign not match"}), "code 310000"),
        ("dingtalk", (200, {"errcode": None}), "did not answer as DingTalk"),
        ("feishu", (200, b"<html>" * 10_000), "did not answer as Feishu"),
        ("slack", (200, b"<html>Sign in"), "did not answer as Slack"),
        ("slack", (200, {"ok": False, "error": "invalid_workflow_input"}), "Slack refused it"),
        ("slack", (404, b"no_service /hook/t0ken"), "HTTP 404"),
        ("json", (302, b"", {"Location": "/elsewhere"}), "HTTP 302"),
    ],
)
def test_only_the_services_own_yes_counts_as_delivered(format_, answer, reason):
    with receiving(lambda _: answer) as receiver, pytest.raises(Undelivered, match=reason) as refusal:
        post(Webhook(format_, f"{receiver.url}/hook/t0ken", "s"), MESSAGE)
    assert len(receiver.heard) == 1 and "t0ken" not in str(refusal.value)


@pytest.mark.parametrize("answer", [{"ok": True}, b""])
def test_a_slack_workflow_takes_a_notice_at_the_first_try(answer):
    with receiving(lambda _: (200, answer)) as receiver:
        post(Webhook("slack", receiver.url), MESSAGE)
    assert [heard.json()["text"] for heard in receiver.heard] == [MESSAGE.text]


def test_a_mistyped_address_is_named_and_not_repeated():
    with pytest.raises(Undelivered, match=r"^its url is not an http:// or https:// address$"):
        post(Webhook("slack", "hook/t0ken"), MESSAGE)


def test_the_address_is_never_logged(caplog):
    caplog.set_level("DEBUG")
    sent("slack")
    assert "access_token" not in caplog.text
