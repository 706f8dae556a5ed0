"""The list of engines, and which one checks a source."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from counterfoil.connectors.engines.step import Planner, Target, Unplanned
from counterfoil.sql.dialects import Dialect


@dataclass(frozen=True, slots=True)
class Engine:
    name: str
    module: str
    """Its file in this package, and the extra that installs its driver."""
    dialects: tuple[Dialect, ...]
    schemes: tuple[str, ...] = ()
    """How its URLs start. An embedded engine has none."""

    @property
    def embedded(self) -> bool:
        return not self.schemes

    def load(self) -> ModuleType:
        try:
            return import_module(f"{__package__}.{self.module}")
        except ImportError:
            raise Unplanned(f"its driver is missing; install counterfoil[{self.module}]") from None

    @property
    def connect(self) -> Callable[[Target], AbstractContextManager[Planner]]:
        connect: Callable[[Target], AbstractContextManager[Planner]] = self.load().connect
        return connect


ENGINES = (
    Engine("SQLite", "sqlite", ("sqlite",)),
    Engine("DuckDB", "duckdb", ("duckdb",)),
    Engine("PostgreSQL", "postgres", ("postgres",), ("postgresql", "postgres")),
    Engine("MySQL", "mysql", ("mysql",), ("mysql", "mariadb")),
    Engine("Spark", "spark", ("spark", "hive"), ("sc",)),
    Engine("Trino", "trino", ("trino",), ("trino",)),
    Engine("ClickHouse", "clickhouse", ("clickhouse",), ("clickhouse", "clickhousedb")),
)


def choose_engine(dialect: Dialect, url: str | None) -> Engine:
    """Raises `Unplanned` when there is none."""
    engine = next((engine for engine in ENGINES if dialect in engine.dialects), None)
    if engine is None:
        raise Unplanned(f"there is no engine for {dialect}")
    if engine.embedded:
        return engine
    if not url:
        stands_in = f", which plans {dialect} SQL here," if dialect != engine.dialects[0] else ""
        raise Unplanned(f"no connection to {engine.name}{stands_in} was given")
    if url.partition("://")[0].partition("+")[0].lower() not in engine.schemes:
        raise Unplanned(f"the connection is not one to {engine.name}; its url must start with {engine.schemes[0]}://")
    return engine
