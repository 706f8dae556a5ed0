"""The work that is measured. One `with` gives a piece of it both its histogram sample and its span."""

import time
from asyncio import CancelledError
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from opentelemetry.trace import SpanKind, StatusCode
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, disable_created_metrics

from counterfoil.platform.telemetry.traces import span

BUCKETS = 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600, 3_600

disable_created_metrics()  # type: ignore[no-untyped-call]
registry = CollectorRegistry()
ProcessCollector(registry=registry)


@dataclass
class Observation:
    """The work that is being timed records its outcome and details here."""

    labels: dict[str, str]
    details: dict[str, str | int]
    """Only the span gets these, because each new value of a label would be a new time series."""
    outcome: str = "ok"
    failed: bool = False

    def fail(self, outcome: str = "failed") -> None:
        self.outcome, self.failed = outcome, True


class Timing:
    def __init__(self, name: str, of: str, labels: Mapping[str, str], kind: SpanKind = SpanKind.INTERNAL) -> None:
        """`labels` gives each label's name as an attribute of the span."""
        self._name = name
        self._attributes = labels
        self._kind = kind
        self._seconds = Histogram(
            f"counterfoil_{name}_seconds",
            f"Duration of {of}.",
            [*labels, "outcome"],
            registry=registry,
            buckets=BUCKETS,
        )

    @contextmanager
    def __call__(self, parent: str | None = None, **values: str) -> Iterator[Observation]:
        """Values that are not labels name things in the span, such as a command by its id."""
        labels = {name: values.pop(name, "") for name in self._attributes}
        seen = Observation(labels, {f"counterfoil.{name}": value for name, value in values.items()})
        started = time.perf_counter()
        with span(self._name, self._kind, parent) as current:
            try:
                yield seen
            except CancelledError:
                seen.outcome = "interrupted"
                raise
            except Exception as error:
                seen.fail(seen.outcome if seen.failed else "error")
                seen.details["error.type"] = type(error).__name__
                raise
            finally:
                self._seconds.labels(*labels.values(), seen.outcome).observe(time.perf_counter() - started)
                if current:
                    title = labels.values() if self._kind is SpanKind.SERVER else (self._name, *labels.values())
                    current.update_name(" ".join(filter(None, title)))
                    named = {self._attributes[name]: value for name, value in labels.items()}
                    current.set_attributes({**named, **seen.details, "counterfoil.outcome": seen.outcome})
                    current.set_status(StatusCode.ERROR if seen.failed else StatusCode.UNSET)


request = Timing("request", "HTTP requests", {"method": "http.request.method", "route": "http.route"}, SpanKind.SERVER)
attempt = Timing("attempt", "a worker's hold on an attempt", {}, SpanKind.CONSUMER)
model_call = Timing(
    "model_call", "model calls, with their retries", {"model": "gen_ai.response.model"}, SpanKind.CLIENT
)
tool_call = Timing("tool_call", "tool calls", {"tool": "gen_ai.tool.name"})
job_run = Timing("job_run", "each try of a run on the embedded scheduler", {}, SpanKind.CLIENT)

tokens = Counter(
    "counterfoil_model_tokens", "Tokens. Cached ones are part of the input.", ["model", "kind"], registry=registry
)
cost = Counter("counterfoil_model_cost", "Cost at the configured prices.", ["model"], registry=registry)
retries = Counter(
    "counterfoil_model_retries", "Failed tries before a reply from this model.", ["model"], registry=registry
)
