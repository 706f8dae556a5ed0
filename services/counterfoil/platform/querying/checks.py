"""The `logic` and `data` levels of a query whose rows someone will rely on, and whether it still gives those rows."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from threading import Lock

from sqlglot import exp

from counterfoil.checks.check import Options, check
from counterfoil.checks.data.disclosure import without_values
from counterfoil.checks.data.request import DataOptions
from counterfoil.checks.report import Report, Verdict
from counterfoil.connectors.files.database import write_database
from counterfoil.connectors.results.rows import Rows
from counterfoil.errors import CounterfoilError
from counterfoil.home import Home
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.checker import Checker
from counterfoil.platform.artifacts.disclosure import for_model
from counterfoil.platform.artifacts.rehearsing import SAVE_SECONDS, NoRehearsal, Rehearse
from counterfoil.platform.config import Config
from counterfoil.platform.files.folder import scratch
from counterfoil.platform.files.reading import uploaded_tables
from counterfoil.platform.querying.queries import MOST_MEASURED_ROWS, Queries
from counterfoil.platform.results.models import Queried, StoredResult
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.findings import Finding, Level
from counterfoil.sql.protection import Reach, protection_of
from counterfoil.sql.typed_in import fixed_columns

LEVELS: tuple[Level, ...] = "logic", "data"
TOGETHER_SECONDS = 60
"""Once the queries behind one text have taken this long, the rest are not run."""
MOST_PROBES, PROBE_SECONDS = 10, 2
SAMPLED_ROWS, MOST_CATEGORIES = 100_000, 500
MOST_REMEMBERED = 1_000
MOST_COPIED_BYTES = 200 << 20


class QueryChecks:
    def __init__(self, home: Home, config: Callable[[], Config], checker: Checker, queries: Queries) -> None:
        self._home = home
        self._config = config
        self._checker = checker
        self._queries = queries
        self._remembered: dict[tuple[str, str], Report] = {}
        self._lock = Lock()

    def of_query(
        self, actor: Actor, source: str, query: Queried, *, attempt: str | None = None, zone: str | None = None
    ) -> Report:
        """It has the stored values that a model may see. No transaction may be open."""
        if _reads_alike(actor, source, query.reach):
            report = self._on_uploads(actor, source, query) or self._check(actor, source, query, Rehearse(zone=zone))
        else:
            reason = "its rows were read under masks or row filters that you do not have"
            report = self._check(actor, source, query, NoRehearsal(reason))
        if attempt and not report.levels["data"].outage:
            with self._lock:
                self._remembered[attempt, query.sql] = report
                if len(self._remembered) > MOST_REMEMBERED:
                    del self._remembered[next(iter(self._remembered))]
        return report

    def of_results(self, actor: Actor, results: Iterable[StoredResult], attempt: str | None) -> dict[str, Report]:
        """By id, for those that a query gave. One from outside the attempt is also compared with today's rows."""
        deadline, found = time.monotonic() + TOGETHER_SECONDS, {}
        for result in results:
            if not isinstance(query := result.origin, Queried):
                continue
            is_fresh = attempt is not None and result.attempt == attempt
            if attempt and is_fresh and (known := self._remembered.get((attempt, query.sql))):
                report = known
            elif time.monotonic() > deadline:
                late = NoRehearsal(f"the queries before it took over {TOGETHER_SECONDS} s")
                report = self._check(actor, result.source, query, late)
            else:
                report = self.of_query(actor, result.source, query, attempt=attempt if is_fresh else None)
                report = report if is_fresh else self._compared(actor, result, query, report)
            found[result.id] = without_values(report)
        return found

    def categories(
        self, actor: Actor, source: str, catalog: Catalog, queries: Iterable[exp.Expr]
    ) -> list[tuple[str, str]]:
        """Each column that a query holds to one name, as in `origin = 'JFK'`, with some of the names that it has."""
        settings = self._config().sources.get(source)
        if settings and not settings.data_checks:
            return []
        probes = dict(probe for query in queries for probe in _category_probes(query, catalog))
        found: list[tuple[str, str]] = []
        for sql, column in list(probes.items())[:MOST_PROBES]:
            with suppress(CounterfoilError):
                rows = self._queries.measure(actor, source, sql, PROBE_SECONDS).rows
                found += [(column, str(value)) for (value,) in rows if value]
        return found

    def _check(self, actor: Actor, source: str, query: Queried, rehearse: Rehearse | NoRehearsal) -> Report:
        checked = self._checker.check(actor, source, query.sql, rehearse=rehearse)
        return _own_levels(self._checker.report_for_model(checked))

    def _on_uploads(self, actor: Actor, source: str, query: Queried) -> Report | None:
        """Uploaded tables are in no warehouse, so a query that reads only those is rehearsed on a copy of them."""
        settings, tables = self._config().sources.get(source), query.reach.tables
        if not tables or (settings and not settings.data_checks):
            return None
        with self._checker.store.read() as db:
            files = uploaded_tables(db, source, self._home, only=tables)
            catalog = self._checker.catalogs.granted(db, actor, source).catalog
        if len(files) < len(tables):
            return None
        if sum(path.stat().st_size for path in files.values()) > MOST_COPIED_BYTES:
            return self._check(actor, source, query, NoRehearsal("its uploaded tables are too large to copy"))
        with scratch(self._home) as folder:
            write_database(path := folder / "uploads.duckdb", files)
            url = f"duckdb:///{path}"
            data = DataOptions(url, protections=actor.protections(source), seconds=SAVE_SECONDS)
            report = check(query.sql, catalog, Options(engine_url=url, data=data)).report
        return _own_levels(for_model(report, source, self._config()))

    def _compared(self, actor: Actor, result: StoredResult, query: Queried, report: Report) -> Report:
        settings = self._config().sources.get(result.source)
        is_whole = not result.rows.truncated and len(result.rows.rows) < MOST_MEASURED_ROWS
        if (
            not is_whole
            or (settings and not settings.data_checks)
            or not _reads_alike(actor, result.source, query.reach)
        ):
            return report
        try:
            today = self._queries.measure(actor, result.source, query.sql, SAVE_SECONDS)
        except CounterfoilError as error:
            verdict = Verdict("unchecked", f"it could not be run again: {error.message}")
            return replace(report, levels=report.levels | {"data": verdict})
        if _counted(today) == _counted(result.rows):
            return report
        message = f"its query gives other rows now than at {result.created_at:%Y-%m-%d %H:%M} UTC"
        changed = Finding("rows_changed", "risk", "data", message, suggestion="run it again, or say when it was read")
        return replace(report, findings=(*report.findings, changed))


def _category_probes(query: exp.Expr, catalog: Catalog) -> Iterator[tuple[str, str]]:
    """Yields SQL for a column's values, and the column's name."""
    names = {column.lower() for column, value in fixed_columns(query) if value[:1].isalpha() and not value.islower()}
    for node in query.find_all(exp.Table):
        table = catalog.find([part.name for part in node.parts])
        for column in (column.name for column in (table.columns if table else ()) if column.name.lower() in names):
            rows = exp.Table(
                **{part: node.args[part].copy() for part in ("this", "db", "catalog") if node.args.get(part)}
            )
            first = exp.select(exp.column(column, quoted=True)).from_(rows).limit(SAMPLED_ROWS).subquery("sampled")
            yield exp.select("*").distinct().from_(first).limit(MOST_CATEGORIES).sql(catalog.dialect), column


def _reads_alike(actor: Actor, source: str, reach: Reach) -> bool:
    """Counts that were made with wider rights would tell the result's readers of rows that are hidden from them."""
    own = actor.protections(source)
    return all(protection_of(table, own).hides_all_that(applied) for table, applied in reach.protections.items())


def _own_levels(report: Report) -> Report:
    findings = (replace(finding, counterexample=None) for finding in report.findings if finding.level in LEVELS)
    return Report({level: report.levels[level] for level in LEVELS}, tuple(findings))


def _counted(rows: Rows) -> Counter[str]:
    """The order of the rows is left out, and so are the last digits of a float, which follow the order of a sum."""
    return Counter(repr([f"{cell:.9g}" if isinstance(cell, float) else cell for cell in row]) for row in rows.values())
