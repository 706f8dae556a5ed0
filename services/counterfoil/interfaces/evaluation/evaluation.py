"""One run: ask each question that is not yet scored, score it, and record it."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from counterfoil.bootstrap import Platform
from counterfoil.connectors.results.rows import Rows
from counterfoil.errors import CounterfoilError, Unavailable
from counterfoil.home import Home
from counterfoil.interfaces.evaluation.asking import AskedQuestion, SingleCall, ThroughLoop
from counterfoil.interfaces.evaluation.databases import Database, find_databases
from counterfoil.interfaces.evaluation.folder import EvalRun, open_run
from counterfoil.interfaces.evaluation.isolation import isolated_platform
from counterfoil.interfaces.evaluation.loads import final_rows, make_copy
from counterfoil.interfaces.evaluation.models import SCORED, ModelAnswer, QuestionOutcome, Sees, Summary
from counterfoil.interfaces.evaluation.questions import EvalLoad, EvalQuestion
from counterfoil.interfaces.evaluation.scoring import Score, score, size_of
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.access.models import NewToken
from counterfoil.platform.config import ConfigFile
from counterfoil.platform.delivery.contracts import choose
from counterfoil.platform.logs import configure_logs
from counterfoil.platform.querying.queries import MAX_AT_ONCE
from counterfoil.platform.store.columns import sha256

if TYPE_CHECKING:
    from counterfoil.interfaces.evaluation.scratch import ScratchPostgres

MOST_FAILURES = 10
"""After this many failures in a row, the key or the provider is taken to be at fault and the run stops."""
Progress = Callable[[QuestionOutcome, int], None]
"""This callback is given each new outcome, and the number of questions that have one."""


@dataclass(frozen=True)
class EvalOptions:
    out: Path
    agent: str | None
    """None for the baseline."""
    model: str | None
    postgres: str | None
    parallel: int
    encoding: str | None = None
    sees: Sees = "counts"


def evaluate(
    own: Home, folder: Path, questions: Sequence[EvalQuestion], options: EvalOptions, progress: Progress
) -> Summary:
    config = ConfigFile(own)()
    if options.model:
        choose("model", options.model, config.models)
    with ExitStack() as stack:
        home = Home(Path(stack.enter_context(TemporaryDirectory(prefix="counterfoil-eval-"))))
        databases = find_databases(folder, questions, config.sources, options.postgres, home.path / "copies")
        scratch = None
        if options.postgres and any(database.dump for database in databases.values()):
            scratch = _borrow(stack, options.postgres)
        platform = isolated_platform(home, own, config, databases, options.model, options.sees)
        token = platform.accounts.issue_token(None, NewToken(user="eval", role="admin")).token
        actor = platform.authenticator.authenticate(token)
        asker = (
            ThroughLoop(platform, actor, options.agent)
            if options.agent
            else SingleCall(platform, actor, options.model or "default")
        )
        run = stack.enter_context(open_run(options.out, asker.setup.model_copy(update={"sees": options.sees})))
        configure_logs(stack.enter_context((options.out / "log.jsonl").open("a", encoding="utf-8")))
        stack.callback(configure_logs)
        places = asyncio.Semaphore(options.parallel)
        copies = asyncio.Semaphore(options.parallel)
        evaluator = _Evaluator(
            platform, actor, asker, databases, scratch, run, progress, places, copies, options.encoding
        )
        asyncio.run(evaluator.take(questions))
        return Summary.of([run.outcomes[question.id] for question in questions], run.setup, str(run.path))


def _borrow(stack: ExitStack, url: str) -> "ScratchPostgres":
    try:
        from counterfoil.interfaces.evaluation.scratch import borrowed
    except ImportError:
        raise Unavailable("no_driver", "--postgres needs its driver; install counterfoil[postgres]") from None
    return stack.enter_context(borrowed(url))


@dataclass
class _Evaluator:
    platform: Platform
    actor: Actor
    asker: ThroughLoop | SingleCall
    databases: Mapping[str, Database]
    scratch: "ScratchPostgres | None"
    run: EvalRun
    progress: Progress
    places: asyncio.Semaphore
    copies: asyncio.Semaphore
    """Bounds how many copies of databases are on the disk at once."""
    encoding: str | None
    _scoring: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(MAX_AT_ONCE))
    _done: int = 0
    _failures: int = 0

    async def take(self, questions: Sequence[EvalQuestion]) -> None:
        due: dict[str, list[EvalQuestion]] = {}
        for question in questions:
            earlier = self.run.outcomes.get(question.id)
            if earlier and earlier.verdict in SCORED and earlier.digest == self._digest(question):
                self._done += 1
            else:
                due.setdefault(question.source, []).append(question)
        dumps = {name: each for name, each in due.items() if self.databases[name].dump}
        async with self.platform.working():
            # The scratch database holds one dump at a time. The other databases are all open at once.
            lanes = [dumps, *({name: each} for name, each in due.items() if name not in dumps)]
            await asyncio.gather(*map(self._take_in_turn, lanes))

    async def _take_in_turn(self, lane: Mapping[str, list[EvalQuestion]]) -> None:
        for name, questions in lane.items():
            if copy := self.databases[name].copy:
                async with self.copies:
                    await self._take_all(name, questions)
                    copy.unlink(missing_ok=True)
            else:
                await self._take_all(name, questions)

    async def _take_all(self, name: str, questions: Sequence[EvalQuestion]) -> None:
        if obstacle := await asyncio.to_thread(self._open, name, questions[0]):
            for question in questions:
                self._record(question, AskedQuestion(ModelAnswer()), obstacle)
        else:
            await asyncio.gather(*map(self._take_one, questions))

    def _open(self, name: str, first: EvalQuestion) -> Score | None:
        database, load = self.databases[name], first if isinstance(first, EvalLoad) else None
        try:
            if database.dump:
                if self.scratch is None:
                    return Score("skipped", "it needs PostgreSQL; name an empty database with --postgres URL")
                self.scratch.load(database.dump, self.encoding, then=load.target_ddl if load else "")
            elif load and database.copy:
                make_copy(database, load)
            elif load:
                return Score("unscorable", f"a load is never played on the source {load.db}; put a copy in databases/")
            self.platform.definitions.refresh(self.actor, name)
        except CounterfoilError as error:
            return Score("failed", error.message)
        if database.file and isinstance(self.asker, ThroughLoop):
            self._measure_profiles(name)
        return None

    def _measure_profiles(self, source: str) -> None:
        """A request waits only briefly for them, and a score should not depend on the machine's speed."""
        with self.platform.store.read() as db:
            tables = self.platform.catalogs.granted(db, self.actor, source)
        for version in tables:
            with suppress(CounterfoilError):
                self.platform.profiles.get(self.actor, source, version.name)

    async def _take_one(self, question: EvalQuestion) -> None:
        asked = AskedQuestion(ModelAnswer())
        try:
            async with self.places:
                asked = await self._ask(question)
            result = Score("failed", asked.answer.reason) if asked.failed else await self._score(question, asked.answer)
        except CounterfoilError as error:
            result = Score("failed", error.message)
        self._record(question, asked, result)

    async def _ask(self, question: EvalQuestion) -> AskedQuestion:
        if self._failures >= MOST_FAILURES:
            return AskedQuestion(ModelAnswer(reason=f"not asked, after {MOST_FAILURES} failures in a row"), failed=True)
        started = time.monotonic()
        asked = await self.asker.ask(question.source, question.request)
        asked.answer.seconds = round(time.monotonic() - started, 3)
        self._failures = self._failures + 1 if asked.failed else 0
        return asked

    async def _score(self, question: EvalQuestion, answer: ModelAnswer) -> Score:
        database = self.databases[question.source]

        def rows(sql: str) -> Rows:
            return self.platform.queries.run(self.actor, question.source, sql).rows

        def answers_rows(sql: str) -> Rows:
            if not isinstance(question, EvalLoad):
                return rows(sql)
            with self.platform.store.read() as db:
                catalog = self.platform.catalogs.granted(db, self.actor, question.source).catalog
            return final_rows(question, sql, database, catalog, rows)

        async with self._scoring:
            return await asyncio.to_thread(score, question, answer, database.source.dialect, rows, answers_rows)

    def _record(self, question: EvalQuestion, asked: AskedQuestion, result: Score) -> None:
        dialect, is_load = self.databases[question.source].source.dialect, isinstance(question, EvalLoad)
        outcome = QuestionOutcome(
            **dict(asked.answer) | result._asdict(),
            id=question.id,
            db=question.db,
            question=question.request,
            digest=self._digest(question),
            kind="load" if is_load else "query",
            size=size_of(asked.answer.sql, dialect) if asked.answer.sql else None,
            gold_size=None if is_load else size_of(question.gold_sql, dialect),
        )
        self.run.record(outcome, asked.journal)
        self._done += 1
        self.progress(outcome, self._done)

    def _digest(self, question: EvalQuestion) -> str:
        return sha256(question.model_dump_json() + self.databases[question.source].sha256)
