"""Play an example's runs on a scratch database."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date

from counterfoil.checks.examples.given import arrive, table_named
from counterfoil.checks.examples.model import Example, ExampleRun
from counterfoil.connectors.scratch.database import Scratch, scratch
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.binding.constants import with_constants
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.findings import Value
from counterfoil.sql.parameters import Parameter
from counterfoil.sql.rows.filling import Filler
from counterfoil.sql.script import SAMPLE_BIZDATE, parse_script
from counterfoil.sql.tables import Table
from counterfoil.sql.translation.program import ScratchProgram
from counterfoil.sql.translation.translate import translate


@dataclass(frozen=True, slots=True)
class PreparedRun:
    """A run whose rows have arrived, and whose script has yet to run."""

    run: ExampleRun
    bound: Bound
    program: ScratchProgram
    database: Scratch


@dataclass(slots=True)
class Player:
    """Most examples share their parameters, so each set is parsed and translated once."""

    bound: Bound
    _prepared: dict[tuple[object, ...], tuple[Bound, ScratchProgram]] = field(default_factory=dict)

    @contextmanager
    def stages(self, example: Example) -> Iterator[Iterator[PreparedRun]]:
        catalog = self.bound.catalog
        used = self.tables
        named = {name: table_named(name, catalog, used) for run in (example, *example.runs) for name in run.given}
        stored = frozenset(table.qualified_name for table in named.values() if table.query)
        values = {**self.bound.script.values, **_parameters(example)}
        first = self._prepare({**values, **_parameters(example.runs[0])} if example.runs else values, stored)
        filler = Filler(catalog)

        def each(database: Scratch) -> Iterator[PreparedRun]:
            for number, run in enumerate(example.runs or (example,)):
                values.update(_parameters(run))  # A run keeps the values of the one before it.
                bizdate = values["bizdate"] if isinstance(values["bizdate"], date) else SAMPLE_BIZDATE
                for source in (example, run) if example.runs and not number else (run,):
                    arrive({named[name]: rows for name, rows in source.given.items()}, database, filler, bizdate)
                yield PreparedRun(run, *self._prepare(values, stored), database)

        with scratch(catalog.dialect, first[1]) as database:
            yield each(database)

    @property
    def tables(self) -> list[Table]:
        relations = (r for statement in self.bound.statements for scope in statement.scopes for r in scope.relations)
        return list({r.table.qualified_name: r.table for r in relations if r.table}.values())

    def _prepare(self, values: Mapping[str, Parameter], stored: frozenset[str]) -> tuple[Bound, ScratchProgram]:
        key = (stored, *((name, type(value), value) for name, value in values.items()))
        if key not in self._prepared:
            script, bound = self.bound.script, self.bound
            if values != script.values:
                bound = bind(parse_script(script.sql, script.dialect, values), bound.catalog)
            bound = with_constants(bound)
            self._prepared[key] = bound, translate(bound, stored=stored)
        return self._prepared[key]


def _parameters(run: ExampleRun) -> dict[str, Parameter]:
    values = {name: _parameter(value) for name, value in run.parameters.items() if value is not None}
    return {**values, "bizdate": run.bizdate} if run.bizdate else values


def _parameter(value: Value) -> Parameter:
    """Text becomes a number or a date only if writing that back gives the same text, so 010 and 1.10 stay."""
    assert value is not None
    for convert in (int, float, date.fromisoformat) if isinstance(value, str) and value[-1:].isdigit() else ():
        with suppress(ValueError):
            if str(typed := convert(value)) == value:  # type: ignore[arg-type]
                return typed
    return value
