"""A typed client for the HTTP API. It shares the API's models, and loads neither the store nor a SQL parser."""

from typing import Self

from counterfoil.interfaces.client.access import AccessClient
from counterfoil.interfaces.client.artifacts import ArtifactsClient
from counterfoil.interfaces.client.commands import CommandsClient
from counterfoil.interfaces.client.drift import DriftClient
from counterfoil.interfaces.client.files import FilesClient
from counterfoil.interfaces.client.inspections import InspectionsClient
from counterfoil.interfaces.client.memory import MemoriesClient
from counterfoil.interfaces.client.metrics import MetricsClient
from counterfoil.interfaces.client.notifications import NotificationsClient
from counterfoil.interfaces.client.publishing import JobsClient, OperationsClient
from counterfoil.interfaces.client.querying import QueriesClient
from counterfoil.interfaces.client.records import RecordsClient
from counterfoil.interfaces.client.reports import ReportsClient
from counterfoil.interfaces.client.skills import SkillsClient
from counterfoil.interfaces.client.sources import SourcesClient
from counterfoil.interfaces.client.tools import ToolsClient
from counterfoil.interfaces.client.transport import Transport
from counterfoil.interfaces.client.usage import UsageClient


class Client:
    """A refusal raises the same class of `counterfoil.errors` as the platform did."""

    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        """By default, those of `COUNTERFOIL_URL` and `COUNTERFOIL_TOKEN`, or else of the local server's admin."""
        self._transport = transport = Transport(url, token)
        self.access = AccessClient(transport)
        self.sources = SourcesClient(transport)
        self.files = FilesClient(transport)
        self.metrics = MetricsClient(transport)
        self.inspections = InspectionsClient(transport)
        self.memories = MemoriesClient(transport)
        self.commands = CommandsClient(transport)
        self.artifacts = ArtifactsClient(transport)
        self.reports = ReportsClient(transport)
        self.operations = OperationsClient(transport)
        self.jobs = JobsClient(transport)
        self.drift = DriftClient(transport)
        self.queries = QueriesClient(transport)
        self.records = RecordsClient(transport)
        self.usage = UsageClient(transport)
        self.tools = ToolsClient(transport)
        self.skills = SkillsClient(transport)
        self.notifications = NotificationsClient(transport)

    def close(self) -> None:
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
