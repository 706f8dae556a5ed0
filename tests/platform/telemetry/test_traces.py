import pytest

from counterfoil.platform.telemetry import measures
from counterfoil.platform.telemetry.traces import exporting_traces, traceparent
from tests.platform.publishing.desk import Desk, eventually
from tests.platform.telemetry.spans import CALLER, TRACEPARENT, paths
from tests.receiver import receiving
from tests.scripted_model import Refusal, save
from tests.service import MODEL_KEY

SQL = "SELECT amount AS private_column FROM orders"


def test_a_trace_follows_a_command_from_its_caller_and_holds_no_sql_request_or_key(shop, monkeypatch):
    desk = Desk(shop, shop.author, shop.user("approver"), f"traced_{shop.name}")
    desk.create()
    shop.service.model.plays("A private request", [save("private_name", SQL)], Refusal(400, f"cannot read {SQL}"))
    with receiving(lambda _: (200, b"")) as collector:
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url)
        monkeypatch.setenv("OTEL_SERVICE_NAME", "our-own-name")
        monkeypatch.setenv("OTEL_BSP_SCHEDULE_DELAY", "20")
        with exporting_traces():
            request = {"source": shop.name, "text": "A private request"}
            shop.author.http.post("/v1/commands?wait=60", json=request, headers={"traceparent": TRACEPARENT})
            list(shop.author.artifacts.search("private_column"))
            desk.do("run")
            eventually(lambda: len(paths([heard.body for heard in collector.heard], CALLER)) == 5)
    bodies = [heard.body for heard in collector.heard if heard.path == "/v1/traces"]

    assert paths(bodies, CALLER) == [
        "POST /v1/commands",
        "POST /v1/commands > attempt!",
        "POST /v1/commands > attempt! > model_call scripted",
        "POST /v1/commands > attempt! > model_call scripted!",
        "POST /v1/commands > attempt! > tool_call save_sql",
    ]
    assert {"job_run", "GET /v1/artifacts"} <= set(paths(bodies))
    words = "our-own-name", "private", "orders", MODEL_KEY, shop.author.token
    assert [word for word in words if word.encode() in b"".join(bodies)] == ["our-own-name"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("OTEL_EXPORTER_OTLP_ENDPOINT", ""),
        ("OTEL_SDK_DISABLED", "true"),
        ("OTEL_TRACES_EXPORTER", "none"),
        ("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc"),
    ],
)
def test_no_span_is_made_unless_it_is_asked_for_and_can_be_sent(name, value, monkeypatch):
    with receiving() as collector:
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url)
        monkeypatch.setenv(name, value)
        with exporting_traces(), measures.job_run():
            assert traceparent() is None
    assert collector.heard == []
