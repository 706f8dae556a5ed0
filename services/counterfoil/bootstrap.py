"""The one place where the parts are wired."""

import asyncio
import contextlib
import threading
from collections.abc import AsyncIterator, Callable
from functools import partial

import counterfoil.platform.kinds  # noqa: F401  This registers the kinds of artifact.
from counterfoil import bundled
from counterfoil.harness.protocols import Model
from counterfoil.harness.snapshot import ModelSettings
from counterfoil.harness.tools import FINISH, SEARCH_TOOLS
from counterfoil.home import Home
from counterfoil.platform.access.scopes import WEB
from counterfoil.platform.accounts.accounts import Accounts
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.accounts.grants import Grants
from counterfoil.platform.accounts.rates import Rates
from counterfoil.platform.accounts.sessions import Sessions
from counterfoil.platform.analysis.deriving import Deriving
from counterfoil.platform.analysis.python import PythonTools
from counterfoil.platform.analysis.statistics import AnalysisTools
from counterfoil.platform.artifacts.artifacts import Artifacts
from counterfoil.platform.artifacts.checker import Checker
from counterfoil.platform.artifacts.new_tables import NewTables
from counterfoil.platform.audit.records import Records
from counterfoil.platform.browsing.arguments import TOOLS as BROWSER_TOOLS
from counterfoil.platform.browsing.browsing import Browsing
from counterfoil.platform.browsing.records import BrowsingRecords
from counterfoil.platform.calls.effects import Effects
from counterfoil.platform.catalog.definitions import Definitions
from counterfoil.platform.catalog.documents import Documents
from counterfoil.platform.catalog.refreshes import Refreshes
from counterfoil.platform.catalog.sources import Sources
from counterfoil.platform.catalog.tools import CatalogTools
from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.commands.commands import ATTEMPTS, Commands
from counterfoil.platform.commands.following import Following
from counterfoil.platform.config import Config, ConfigFile
from counterfoil.platform.delivery.calls import Question
from counterfoil.platform.delivery.connections import ModelConnections
from counterfoil.platform.delivery.contracts import Library
from counterfoil.platform.delivery.gate import Claim
from counterfoil.platform.delivery.host import AgentResources
from counterfoil.platform.delivery.metric_commands import MetricCommands
from counterfoil.platform.delivery.runner import Runner
from counterfoil.platform.delivery.snapshots import Snapshots
from counterfoil.platform.delivery.tools.operating import OperatingTools
from counterfoil.platform.delivery.tools.recall import RecallTools
from counterfoil.platform.delivery.tools.writing import WritingTools
from counterfoil.platform.drift.impact import Impacts
from counterfoil.platform.drift.mending import Mending
from counterfoil.platform.drift.rechecks import Rechecks
from counterfoil.platform.drift.zones import ZoneChecks
from counterfoil.platform.files.files import Files
from counterfoil.platform.files.keys import require_declared_keys
from counterfoil.platform.files.loading import Loader
from counterfoil.platform.importing.imports import Imports
from counterfoil.platform.inspections.following import AnalystFollower
from counterfoil.platform.inspections.inspections import Inspections
from counterfoil.platform.inspections.runner import InspectionRunner
from counterfoil.platform.inspections.ticker import INSPECTIONS, InspectionTicker
from counterfoil.platform.jobs.schedulers import Schedulers
from counterfoil.platform.memory.memories import Memories
from counterfoil.platform.memory.tools import MemoryTools
from counterfoil.platform.metrics.metrics import Metrics
from counterfoil.platform.metrics.tools import MetricTools
from counterfoil.platform.notifications.notifications import NOTIFICATIONS, Notifications
from counterfoil.platform.operations.approvals import Approvals
from counterfoil.platform.operations.controls import Controls
from counterfoil.platform.operations.executor import Executor
from counterfoil.platform.operations.job_history import Jobs
from counterfoil.platform.operations.ledger import OPERATIONS, Ledger
from counterfoil.platform.operations.operations import Operations
from counterfoil.platform.operations.performing.job_changes import JobChanges
from counterfoil.platform.operations.performing.running import Running
from counterfoil.platform.operations.performing.trusting import Trusting
from counterfoil.platform.operations.planner import Planner
from counterfoil.platform.querying.queries import Queries
from counterfoil.platform.querying.results import Results
from counterfoil.platform.querying.tools import QueryTools
from counterfoil.platform.reports.answers import check_answer
from counterfoil.platform.reports.citing import Citer
from counterfoil.platform.reports.query_warnings import QueriesWithWarnings
from counterfoil.platform.reports.reports import Reports
from counterfoil.platform.reports.tools import ReportTools
from counterfoil.platform.scheduling.embedded.runner import JobRunner
from counterfoil.platform.scheduling.embedded.scheduler import EmbeddedScheduler
from counterfoil.platform.scheduling.embedded.ticker import TICKS, Ticker
from counterfoil.platform.scheduling.embedded.waiting import RUNS, WaitingTicks
from counterfoil.platform.scheduling.watch import Watch
from counterfoil.platform.skills.tools import ReadSkill, SkillTools, read_skill
from counterfoil.platform.store.database import Store
from counterfoil.platform.store.migrations import migrate
from counterfoil.platform.store.periodic import Periodic
from counterfoil.platform.store.queue import Queues
from counterfoil.platform.store.shutdown import Shutdown
from counterfoil.platform.store.signals import Signals
from counterfoil.platform.store.worker import Handler, Worker, in_own_thread
from counterfoil.platform.toolbox.commanding import Commanding
from counterfoil.platform.toolbox.toolbox import Toolbox
from counterfoil.platform.tools.tool import Tool
from counterfoil.platform.toolsets.calling import SearchTools, ToolsetTools
from counterfoil.platform.toolsets.toolsets import Toolsets
from counterfoil.platform.usage.usage import UsageReports


def open_store(home: Home, config: Callable[[], Config] | None = None) -> Store:
    """Created and migrated on first use."""
    home.create()
    store = Store((config or ConfigFile(home))().store_url())
    migrate(store)
    return store


class Platform:
    """Everything that an interface may call."""

    def __init__(
        self,
        home: Home,
        connect: Callable[[ModelSettings | None], Model] | None = None,
        *,
        config: Callable[[], Config] | None = None,
        library: Library | None = None,
    ) -> None:
        """`connect` supplies the model in place of the configured endpoint, as for the demo's recorded replies."""
        self.home = home
        self.config = config or ConfigFile(home)
        self.store = open_store(home, self.config)
        self.queues = Queues(self.store)
        self.signals = Signals()
        self.shutdown = Shutdown()
        self.library = library or Library([bundled.ROOT, home.path])
        self._wire_access()
        self._wire_sources_and_artifacts()
        self._wire_publishing()
        self._wire_agents(connect)
        self._wire_inspections()

        self.queues.prepare()
        self.sources.declare(self.config().sources)
        # A broken contract or skill stops the start, not the first command.
        self.snapshots.of(self.library(), "sql", "sql")

    def _wire_access(self) -> None:
        store, config = self.store, self.config
        self.authenticator = Authenticator(store)
        self.rates = Rates(lambda: config().user_limits)
        self.accounts = Accounts(store)
        self.toolsets = Toolsets(config, self.home.path)
        self.grants = Grants(store, lambda: [*config().toolsets, *([WEB] if config().web.origins else [])])
        self.sessions = Sessions(store, self.authenticator)

    def _wire_sources_and_artifacts(self) -> None:
        store, config, home, authenticator = self.store, self.config, self.home, self.authenticator
        self.notifications = Notifications(store, self.queues, lambda: config().notifications)
        self.catalogs = catalogs = Catalogs()
        self.rechecks = rechecks = Rechecks(store, catalogs, self.notifications)
        self.checker = checker = Checker(
            store, config, catalogs, lambda: self.library().contract("sql").check_options()
        )
        self._citer = citer = Citer(catalogs)
        self.artifacts = Artifacts(store, checker)
        self.reports = Reports(store, citer, config)
        self.imports = Imports(store, catalogs, checker)
        self.new_tables = NewTables(store, authenticator, catalogs, checker, self.artifacts, rechecks.recheck_due_jobs)
        self.sources = Sources(store)
        check_keys = partial(require_declared_keys, store, home)
        self.definitions = Definitions(store, config, catalogs, self.new_tables.recheck_waiting, check_keys)
        self.refreshes = Refreshes(store, config, self.definitions)
        self.impacts = Impacts(store, catalogs)
        self.metrics = Metrics(store, home, catalogs)
        self.memories = Memories(store, catalogs)
        self.documents = Documents(store, catalogs)
        self.queries = Queries(store, home, config, catalogs)
        self.results = Results(store, config)
        self.loader = Loader(store, home, authenticator, self.new_tables.recheck_waiting)
        self.files = Files(store, home, self.queries.sample, self.new_tables.recheck_waiting)

    def _wire_publishing(self) -> None:
        store, config, authenticator = self.store, self.config, self.authenticator
        ledger = Ledger(self.queues, self.signals, self.notifications)
        self.schedulers = schedulers = Schedulers(config, EmbeddedScheduler(store, config, ledger))
        planner = Planner(store, config, self.checker, schedulers)
        self.operations = Operations(store, config, authenticator, planner, ledger)
        self.approvals = Approvals(store, authenticator, ledger)
        self.effects = Effects(config, authenticator, ledger)
        job_changes = JobChanges(store, authenticator, schedulers)
        self.running = Running(store, authenticator, schedulers, ledger)
        trusting = Trusting(store, config, authenticator, self.new_tables)
        self.executor = Executor(store, authenticator, planner, ledger, job_changes, self.running, trusting)
        self.controls = Controls(store, self.executor, ledger)
        self.waiting_ticks = WaitingTicks(store, self.queues)
        self.ticker = Ticker(store, ledger)
        self.job_runner = JobRunner(store, config, authenticator, ledger, self.catalogs, self.shutdown)
        self.zone_checks = ZoneChecks(store, config, self.catalogs, self.notifications)
        self.watch = Watch(store, config, authenticator, schedulers, ledger)
        self.jobs = Jobs(store)
        self.records = Records(store)

    def _wire_agents(self, connect: Callable[[ModelSettings | None], Model] | None) -> None:
        store, config, signals, library = self.store, self.config, self.signals, self.library
        catalogs, checker, effects = self.catalogs, self.checker, self.effects
        browsing = Browsing(self.home, config, effects, self.loader)
        self.browsing_records = BrowsingRecords(store, config)
        deriving = Deriving(store, config)
        python = PythonTools(deriving)
        toolsets = (
            AnalysisTools(deriving),
            python,
            CatalogTools(store, catalogs),
            RecallTools(store, config),
            ReportTools(store, config, self._citer),
            QueriesWithWarnings(QueryTools(self.queries, config), store, catalogs),
            MetricTools(store, self.metrics),
            MemoryTools(store, catalogs),
            WritingTools(store, checker),
            OperatingTools(store, self.operations),
        )
        self.tools = {tool.name: tool for toolset in toolsets for tool in toolset.tools()}
        self.tools["read_skill"] = Tool("read_skill", ReadSkill, read_skill)
        arguments = {name: tool.arguments for name, tool in self.tools.items()}
        self.snapshots = snapshots = Snapshots(
            config,
            library,
            {**arguments, **BROWSER_TOOLS, "ask_user": Question, FINISH: Claim, SEARCH_TOOLS: SearchTools},
            self.toolsets.offer,
            browsing.admit,
        )
        self._models = ModelConnections(snapshots)
        self.connect = connect or self._models.connect
        resources = AgentResources(
            catalogs,
            self.connect,
            self.tools,
            suppliers=(
                SkillTools(deriving, python).supply,
                ToolsetTools(self.toolsets, effects).supply,
                browsing.supply,
            ),
            check_answer=check_answer,
        )
        self.runner = Runner(
            store, signals, self.authenticator, snapshots, resources, lambda: config().user_limits, effects.close
        )
        self.commands = Commands(
            store, self.queues, signals, snapshots.freeze, lambda: config().user_limits, effects.close
        )
        self.metric_commands = MetricCommands(self.metrics, self.commands)
        self.mending = Mending(store, catalogs, self.commands)
        self.following = Following(store, signals)
        commanding = Commanding(self.commands, self.following)
        self.toolbox = Toolbox(store, self.sources, library, checker, self.tools, commanding)
        self.usage = UsageReports(store)

    def _wire_inspections(self) -> None:
        store, queues = self.store, self.queues
        self.inspections = Inspections(store, queues, self.config, self.metrics, self.commands)
        self.inspection_ticker = InspectionTicker(store, queues)
        self.inspection_runner = InspectionRunner(
            store, self.authenticator, self.metrics, self.queries, self.commands, self.notifications
        )
        self.analyst_follower = AnalystFollower(store, self.notifications)

    @contextlib.asynccontextmanager
    async def working(self) -> AsyncIterator[None]:
        """Take queued work on the caller's event loop for as long as the block lasts."""
        handlers: dict[str, Handler] = {
            ATTEMPTS: self.runner.run,
            OPERATIONS: lambda operation: in_own_thread(self.executor.execute, operation),
            TICKS: lambda job: asyncio.to_thread(self.ticker.tick, job),
            NOTIFICATIONS: self.notifications.deliver,
            RUNS: self.job_runner.run,
            INSPECTIONS: lambda run: in_own_thread(self.inspection_runner.run, run),
        }
        periodic = (
            Periodic(self.runner.drop_lost_attempts),
            Periodic(self.approvals.expire),
            Periodic(self.executor.retry_postponed),
            Periodic(self.ticker.catch_up),
            Periodic(self.waiting_ticks.release),
            Periodic(self.running.release_waiting),
            Periodic(self.watch.follow_outside_runs),
            Periodic(self.watch.pause_ungranted_jobs),
            Periodic(self.watch.read_back_due_jobs),
            Periodic(self.refreshes.refresh_due_sources),
            Periodic(self.rechecks.recheck_due_jobs),
            Periodic(self.zone_checks.check_due_jobs),
            Periodic(self.files.sweep, seconds=600),
            Periodic(self.results.prune, seconds=600),
            Periodic(self.inspection_ticker.queue_due_runs),
            Periodic(self.analyst_follower.follow_analyses),
            Periodic(self.browsing_records.sweep, seconds=60),
        )
        worker = Worker(self.store, self.queues, handlers, periodic, self.shutdown)
        self.toolsets.begin_reading()
        await asyncio.to_thread(self.definitions.read_new_sources)
        threading.Thread(target=self.definitions.load, daemon=True).start()
        async with contextlib.aclosing(self._models), worker.running(lambda: self.config().shutdown_seconds):
            yield
