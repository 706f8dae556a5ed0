"""Write, read and export reports. Revise and find them through `artifacts`."""

from collections.abc import Mapping
from dataclasses import dataclass

from counterfoil.connectors.charts.chart import Chart
from counterfoil.interfaces.client.transport import Transport, route
from counterfoil.platform.artifacts.models import Artifact, Revision
from counterfoil.platform.reports.models import CitedResult, ExportFormat, FilledReport


@dataclass(frozen=True)
class ReportsClient:
    _http: Transport

    def create(
        self,
        source: str,
        name: str,
        text: str,
        results: Mapping[str, str] | None = None,
        *,
        idempotency_key: str | None = None,
    ) -> Revision:
        """`results` gives ids by the names in the text. Any other name means your newest result of that name."""
        body = {"source": source, "name": name, "text": text, "results": results}
        return self._http.call(Revision, "POST", route("reports"), body, key=idempotency_key)

    def make_chart(self, source: str, name: str, result: str, chart: Chart) -> CitedResult:
        body = {"source": source, "name": name, "result": result, "chart": chart}
        return self._http.call(CitedResult, "POST", route("charts"), body)

    def get(self, report: str, number: int | None = None) -> FilledReport:
        return self._http.call(FilledReport, "GET", route("reports", report), revision=number)

    def export(self, report: str, format_: ExportFormat = "html", number: int | None = None) -> bytes:
        query = {"format": format_} | ({} if number is None else {"revision": number})
        with self._http.open("GET", route("reports", report, "export"), params=query) as response:
            return response.read()

    def hold(self, report: str) -> Artifact:
        return self._http.call(Artifact, "POST", route("reports", report, "hold"))

    def share(self, report: str) -> Artifact:
        return self._http.call(Artifact, "POST", route("reports", report, "share"))
