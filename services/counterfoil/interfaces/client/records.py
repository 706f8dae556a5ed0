"""Export the counterfoil of a job or a run. Keep the bytes as they are: `counterfoil audit FILE` verifies them."""

from dataclasses import dataclass

from counterfoil.interfaces.client.transport import Transport, route


@dataclass(frozen=True)
class RecordsClient:
    _http: Transport

    def job(self, name: str) -> bytes:
        return self._read("jobs", name)

    def run(self, run_id: str) -> bytes:
        return self._read("runs", run_id)

    def _read(self, *subject: str) -> bytes:
        with self._http.open("GET", route(*subject, "counterfoil")) as response:
            return response.read()
