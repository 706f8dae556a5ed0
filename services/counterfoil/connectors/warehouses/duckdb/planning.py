"""DuckDB, on a scratch database in a child process. Starting one is slow, so each is rolled back and used again."""

import json
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from counterfoil.connectors.children import Child, Pool, end
from counterfoil.connectors.warehouses.errors import SqlRefused, Unplanned
from counterfoil.connectors.warehouses.planning import Planner, PlanStep, PlanTarget, timed_out
from counterfoil.sql.ddl.render import create_statement, quote_name

# With an option list, the first word of the SQL cannot pass for one, as ANALYZE would.
EXPLAIN = "EXPLAIN (FORMAT text) "

_pool = Pool(f"{__package__}.scratch")


@dataclass(frozen=True, slots=True)
class _Scratch:
    process: Child
    target: PlanTarget

    def send(self, sql: str, prefix: str = "", *, execute: bool = True, seconds: float | None = None) -> int:
        """Returns how many statements the SQL holds. It is executed only if that is one.

        With `seconds`, the process may use that much processor time from now on.
        """
        assert self.process.stdin and self.process.stdout
        try:
            request = {"sql": prefix + sql, "execute": execute, "seconds": seconds}
            self.process.stdin.write(json.dumps(request).encode() + b"\n")
            self.process.stdin.flush()
            answer = json.loads(self.process.stdout.readline())
        except (OSError, ValueError):
            late = self.process.wait() == -signal.SIGPROF
            raise timed_out(self.target) if late else Unplanned("it exhausted the scratch database") from None
        if "error" in answer:
            before = sql.encode()[: max(answer["byte"] - len(prefix), 0)].decode(errors="ignore")
            raise SqlRefused(answer["error"], len(before) if answer["byte"] else None)
        return int(answer["statements"])


@contextmanager
def open_planner(target: PlanTarget) -> Iterator[Planner]:
    with _scratch(target) as scratch:
        try:
            for table in target.tables:
                namespace = [quote_name(part, "duckdb") for part in table.namespace]
                if len(namespace) > 1:  # The rollback at the end detaches it again.
                    scratch.send(f"ATTACH IF NOT EXISTS ':memory:' AS {namespace[0]}")
                if namespace:
                    scratch.send(f"CREATE SCHEMA IF NOT EXISTS {'.'.join(namespace)}")
                scratch.send(create_statement(table, "duckdb", bare=True))
        except SqlRefused as error:
            raise Unplanned(f"it cannot hold the tables' definitions ({error.message})") from None
        yield partial(_plan, scratch)


def parses(sql: str) -> bool:
    with suppress(SqlRefused, Unplanned), _scratch(PlanTarget((), seconds=5)) as scratch:
        return scratch.send(sql, execute=False) > 0
    return False


def _plan(scratch: _Scratch, step: PlanStep) -> None:
    try:
        prefix = EXPLAIN if step.has_plan or step.kind == "truncate" else ""
        if scratch.send(step.sql, prefix, execute=step.kind != "set") != 1:
            raise SqlRefused("it reads as several statements; separate them plainly")
        if step.fills:
            scratch.send(step.without_rows)
    except SqlRefused as error:
        if "but it exists in the" in error.message:
            raise Unplanned("it uses an extension, which the scratch database does not load") from None
        raise


@contextmanager
def _scratch(target: PlanTarget) -> Iterator[_Scratch]:
    process = _pool.borrow()
    scratch = _Scratch(process, target)
    try:
        scratch.send("BEGIN", seconds=target.seconds)
        yield scratch
    finally:
        try:
            scratch.send("ROLLBACK")
            _pool.give_back(process)
        except (SqlRefused, Unplanned):
            end(process)
