"""Spans, sent over OTLP when the standard OTEL_ variables name a receiver.

The provider is never made the global one. Libraries would then add spans of their own, with URLs and error messages.
"""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib.metadata import version

import structlog
from opentelemetry.trace import Span, SpanKind, Tracer
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

log = structlog.get_logger()

_W3C = TraceContextTextMapPropagator()
_OFF = nullcontext()
_tracer: Tracer | None = None


@contextmanager
def exporting_traces() -> Iterator[None]:
    """Export traces until the block ends, and then send what is still buffered."""
    global _tracer
    if not _is_asked_for():
        yield
        return
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import OTELResourceDetector, Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    ours = Resource.create({"service.name": "counterfoil", "service.version": version("counterfoil")})
    provider = TracerProvider(resource=ours.merge(OTELResourceDetector().detect()), shutdown_on_exit=False)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    _tracer = provider.get_tracer("counterfoil")
    try:
        yield
    finally:
        _tracer = None
        provider.shutdown()


def span(name: str, kind: SpanKind, parent: str | None) -> AbstractContextManager[Span | None]:
    """`parent` is a W3C traceparent. An exception's message can quote SQL or a prompt, so none is recorded."""
    if _tracer is None:
        return _OFF
    context = _W3C.extract({"traceparent": parent}) if parent else None
    return _tracer.start_as_current_span(name, context, kind, record_exception=False, set_status_on_exception=False)


def traceparent() -> str | None:
    """Return the current span as a W3C traceparent, for work that another process may take from the queue."""
    carrier: dict[str, str] = {}
    if _tracer:
        _W3C.inject(carrier)
    return carrier.get("traceparent")


def _is_asked_for() -> bool:
    """A cluster may set these variables for all its programs, so a setting that we cannot honour only logs a
    warning."""
    exporters = os.environ.get("OTEL_TRACES_EXPORTER") or ("otlp" if _otlp("ENDPOINT") else "none")
    if exporters == "none" or os.environ.get("OTEL_SDK_DISABLED", "").lower() == "true":
        return False
    if "otlp" not in exporters.split(",") or _otlp("PROTOCOL") not in (None, "http/protobuf"):
        log.warning("traces_off", cause="only OTLP over http/protobuf is sent; name the receiver's HTTP endpoint")
        return False
    try:
        import opentelemetry.exporter.otlp.proto.http.trace_exporter  # noqa: F401
    except ImportError:
        log.warning("traces_off", cause='the exporter is not installed; run pip install "counterfoil[otel]"')
        return False
    return True


def _otlp(setting: str) -> str | None:
    return (
        os.environ.get(f"OTEL_EXPORTER_OTLP_TRACES_{setting}")
        or os.environ.get(f"OTEL_EXPORTER_OTLP_{setting}")
        or None
    )
