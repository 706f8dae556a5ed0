"""Load rows, run a translated script, and read what it left.

    program = translate(bound)
    with scratch(dialect, program) as database:
        database.insert(orders, [{"id": 1, "total": 100}])
        result = database.run(program).result

`run_on` does that in one call. Both raise `Failed` or `Untranslatable`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from counterfoil.connectors.scratch.pool import ScratchWorker, borrowed
from counterfoil.connectors.scratch.protocol import SECONDS, Failed, ScratchRequest, ScratchResult
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.findings import Row
from counterfoil.sql.literals import quoted
from counterfoil.sql.tables import Table
from counterfoil.sql.translation.definitions import constant, definition, insertion, name_of
from counterfoil.sql.translation.program import REFUSED, UNFAITHFUL, ProgramStep, ScratchProgram, Untranslatable
from counterfoil.sql.translation.translate import translate


@dataclass(frozen=True, slots=True)
class ScratchOutcome:
    result: ScratchResult | None
    """The rows of the script's last query."""
    written: tuple[int, ...]
    """For each statement, how many rows it inserted, updated or deleted."""


def run_on(bound: Bound, rows: Mapping[str, Sequence[Row]]) -> ScratchResult:
    """What a script gives on these rows, by qualified table name: its last query's rows, or else its last target's."""
    program = translate(bound)
    with scratch(bound.script.dialect, program) as database:
        database.load(rows)
        result = database.run(program).result
        if result is None and not program.targets:
            raise Untranslatable("it neither returns rows nor writes a table")
        return result or database.read(program.targets[-1])


@contextmanager
def scratch(dialect: Dialect, program: ScratchProgram, seconds: float = SECONDS) -> Iterator["Scratch"]:
    """An empty database with the program's tables. Safe in several threads, but one thread must not nest two."""
    with borrowed() as worker:
        yield Scratch(worker, dialect, program, seconds)


class Scratch:
    def __init__(self, worker: ScratchWorker, dialect: Dialect, program: ScratchProgram, seconds: float) -> None:
        self._worker, self._dialect, self._seconds, self._now = worker, dialect, seconds, program.now
        self._opens: Literal["duckdb", "sqlite"] | None = "sqlite" if dialect == "sqlite" else "duckdb"
        self._tables: dict[str, Table] = {}
        self._leftovers: Sequence[Table] = ()
        self._prepare(program)

    def load(self, rows: Mapping[str, Sequence[Row]]) -> None:
        """The keys are qualified names. Rows of a table that the program does not use are left out."""
        tables = [(self._tables[name], given) for name, given in rows.items() if name in self._tables]
        self._execute([sql for table, given in tables for sql in insertion(table, given, self._dialect)])

    def insert(self, table: Table, rows: Sequence[Row]) -> None:
        self.define([table])
        self.load({table.qualified_name: rows})

    def update(self, table: Table, row: Row) -> None:
        """Change the row that has this one's primary key."""
        pairs = {name: f"{quoted(name)} = {constant(value, self._dialect)}" for name, value in row.items()}
        key = " AND ".join(pairs.pop(name) for name in table.primary_key)
        if pairs:
            self._execute([f"UPDATE {name_of(table, self._dialect)} SET {', '.join(pairs.values())} WHERE {key}"])

    def define(self, tables: Iterable[Table]) -> None:
        new = {table.qualified_name: table for table in tables if table.qualified_name not in self._tables}
        self._tables |= new
        try:
            self._execute([sql for table in new.values() for sql in definition(table, self._dialect, self._now)])
        except Failed as error:
            if error.cause == "limit":
                raise
            raise Untranslatable(f"a table's definition has no faithful translation ({error.message})") from None

    def run(self, program: ScratchProgram) -> ScratchOutcome:
        """Each run is a session of its own, without the temporary tables of the last."""
        ended, self._leftovers = self._leftovers, program.temporary
        self._execute([f"DROP {table.kind} IF EXISTS {name_of(table, self._dialect)}" for table in ended])
        return self.run_in_session(program)

    def run_in_session(self, program: ScratchProgram) -> ScratchOutcome:
        self._prepare(program)
        result, written = None, []
        for statement in program.statements:
            try:
                answers = [answer for step in statement.steps for answer in self._step(step)]
            except Failed as error:
                error.line = statement.line
                raise
            if statement.columns is not None:
                names = statement.columns if len(statement.columns) == len(answers[-1].columns) else ()
                result = ScratchResult(names if names and all(names) else answers[-1].columns, answers[-1].rows)
            counts = [answer.rows[0][0] for answer in answers if answer.rows]
            written.append(0 if statement.columns is not None else sum(n for n in counts if isinstance(n, int)))
        self._tables |= {table.qualified_name: table for table in program.targets}
        return ScratchOutcome(result, tuple(written))

    def holds(self, table: Table) -> bool:
        return table.qualified_name in self._tables

    def read(self, table: Table) -> ScratchResult:
        return self._execute([f"SELECT * FROM {name_of(table, self._dialect)}"])

    def _prepare(self, program: ScratchProgram) -> None:
        self.define(program.tables)
        dialect = self._dialect
        statements = []
        for view in program.views:
            name, columns = name_of(view.table, dialect), ", ".join(quoted(c.name) for c in view.table.columns)
            statements += [f"DROP VIEW IF EXISTS {name}", f"CREATE TEMP VIEW {name} ({columns}) AS {view.query}"]
        self._execute(statements)

    def _step(self, step: ProgramStep) -> Iterator[ScratchResult]:
        if step.waves is None:
            yield self._execute([step.sql])
            return
        waves = self._execute([step.waves]).rows[0][0]
        for wave in range(waves if isinstance(waves, int) else 0):
            yield self._execute([f"SET VARIABLE wave = {wave + 1}", step.sql])

    def _execute(self, statements: list[str]) -> ScratchResult:
        if not statements:
            return ScratchResult((), [])
        opens, self._opens = self._opens, None
        try:
            return self._worker.ask(ScratchRequest(statements, opens, self._seconds))
        except Failed as error:
            if error.message.startswith(UNFAITHFUL):
                raise Untranslatable(error.message.removeprefix(UNFAITHFUL)) from None
            if error.message.startswith(REFUSED):
                raise Failed("data", error.message.removeprefix(REFUSED)) from None
            raise
