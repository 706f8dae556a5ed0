"""Read what an OTLP receiver was sent."""

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

CALLER = "0af7651916cd43dd8448eb211c80319c"
TRACEPARENT = f"00-{CALLER}-b7ad6b7169203331-01"


def paths(bodies, trace=None):
    """Each span's name, after those of its ancestors. That of a failed one ends in `!`."""
    batches = (batch for body in bodies for batch in ExportTraceServiceRequest.FromString(body).resource_spans)
    spans = {span.span_id: span for batch in batches for scope in batch.scope_spans for span in scope.spans}

    def path(span):
        name = span.name + "!" * bool(span.status.code)
        return f"{path(spans[span.parent_span_id])} > {name}" if span.parent_span_id in spans else name

    return sorted(path(span) for span in spans.values() if trace in (None, span.trace_id.hex()))
