"""The tools that ask the user, and park the attempt until the answer comes."""

from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial

from pydantic import Field

from counterfoil.errors import Invalid, NotFound
from counterfoil.harness.protocols import Parked
from counterfoil.harness.transcript import Call, Result
from counterfoil.platform.catalog.trusted import Catalogs, GrantedTables
from counterfoil.platform.commands.journal import JournalWriter
from counterfoil.platform.commands.models import Asked, AskedColumn
from counterfoil.platform.delivery.lease import Lease
from counterfoil.platform.memory.settled import settled_answer
from counterfoil.platform.models import Text
from counterfoil.platform.tools.tool import Arguments

ASK_VALUE = "ask_value"


class Question(Arguments):
    """Ask the user and wait for the answer. Only for a choice that changes the result and that the request, tables
    and documents leave open. Ask everything in one question, and call nothing else in that reply."""

    question: Text = Field(max_length=10_000)
    options: list[Text] | None = Field(None, max_length=20, description="Answers to pick from, your advice first.")
    insist: bool = Field(False, description="Only if what you were shown as settled does not answer it.")


class ValueQuestion(Arguments):
    """Ask the user which stored values are meant, when you need their spelling and have not been shown it. The
    platform lists each column's real values for them to choose from. Put any other open point in the same question,
    and call nothing else in that reply."""

    question: Text = Field(max_length=10_000, description="What the values must mean, column by column.")
    columns: list[Text] = Field(min_length=1, max_length=6, description="One to six, each as table.column.")
    insist: bool = Field(False, description="Only if what you were shown as settled does not answer it.")


@dataclass(frozen=True)
class AskUser:
    lease: Lease
    arguments = Question

    async def run(self, call: Call, arguments: Question) -> Result | Parked:
        asked = Asked(call=call.id, question=arguments.question, options=arguments.options or [])
        return await self.lease.commit(partial(_ask, self.lease, call, asked, insist=arguments.insist))


@dataclass(frozen=True)
class AskValue:
    """The journal gets only the columns' names. Of their values, the model reads just those in the answer."""

    lease: Lease
    catalogs: Catalogs
    arguments = ValueQuestion

    async def run(self, call: Call, arguments: ValueQuestion) -> Result | Parked:
        return await self.lease.commit(partial(self._ask, call, arguments))

    def _ask(self, call: Call, arguments: ValueQuestion, journal: JournalWriter) -> Result | Parked:
        try:
            tables = self.catalogs.granted(journal.db, self.lease.actor(journal.db), self.lease.source or "")
            columns = [_asked_column(tables, name) for name in dict.fromkeys(arguments.columns)]
        except (Invalid, NotFound) as error:
            result = Result(call.id, call.name, f"{call.name} failed: {error.message}", failed=True)
            journal.append(result)
            return result
        asked = Asked(call=call.id, question=arguments.question, options=[], columns=columns)
        return _ask(self.lease, call, asked, journal, insist=arguments.insist)


def _ask(lease: Lease, call: Call, asked: Asked, journal: JournalWriter, *, insist: bool) -> Result | Parked:
    answer = None
    if lease.source:
        actor = lease.actor(journal.db)
        answer = settled_answer(journal.db, actor, lease.source, journal.attempt, asked.question, insist=insist)
    if answer:
        result = Result(call.id, call.name, answer, from_person=True)
        journal.append(result)
        return result
    journal.move_to("waiting", asked)
    return Parked()


def _asked_column(tables: GrantedTables, name: str) -> AskedColumn:
    table, _, column = name.rpartition(".")
    if not table:
        raise Invalid("invalid_request", f'write "{name}" with its table, as table.column')
    version = tables.get(table)
    spelled = {each.name.casefold(): each.name for each in version.definition.columns}
    if found := spelled.get(column.strip('`"').casefold()):
        return AskedColumn(table=version.name, column=found)
    close = get_close_matches(column.casefold(), spelled, 1)
    advice = f'did you mean "{spelled[close[0]]}"?' if close else "read its definition"
    raise NotFound("unknown_column", f'{version.name} has no column "{column}"; {advice}')
