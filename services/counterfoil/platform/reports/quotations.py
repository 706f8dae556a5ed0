"""Find a text's quotations in what pages and outside tools answered, and keep each as a result that it can pin."""

import re
from collections.abc import Iterator

import sqlalchemy as sa

from counterfoil.connectors.results.rows import Rows
from counterfoil.harness.transcript import Result
from counterfoil.platform.calls.effects import FROM_OUTSIDE
from counterfoil.platform.commands.tables import commands, events
from counterfoil.platform.reports.document import ReportDocument
from counterfoil.platform.reports.filling import QUOTE_TOOL
from counterfoil.platform.reports.syntax import Quotation
from counterfoil.platform.results.models import Derived
from counterfoil.platform.results.reading import named_results
from counterfoil.platform.results.saving import save_result
from counterfoil.platform.store.columns import sha256
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.tools.tool import Assignment, Caller

_OPENING = re.compile(rf"(It was not sent again.*\n)?(\S+ returned .*\. )?{re.escape(FROM_OUTSIDE)}\n")
_ADDRESS = re.compile(r"(?m)^Address: ([^?#\s]*).*")
_FIELD = re.compile(r"(?m)^\s*- (textbox|searchbox|spinbutton|combobox)\b.*")


def keep_quotations(store: Store, caller: Caller, document: ReportDocument) -> None:
    """Only the quoted words are kept, since the rest of a page is as private as its conversation."""
    wanted = {slot.reference for slot in document.slots.values() if isinstance(slot.reference, Quotation)}
    if not (wanted and caller.assignment):
        return
    with store.read() as db:
        known, answers = named_results(db, caller), list(_answers(db, caller.assignment))
    for quotation in (each for each in wanted if each.result not in known):
        # It must not begin or end inside a word or a number.
        words = re.compile(rf"(?<![A-Za-z0-9])(?<!\d[.,]){re.escape(quotation.text)}(?![A-Za-z0-9]|[.,]\d)")
        if place := next((place for place, text in answers if words.search(text)), None):
            with store.write() as db:
                rows, origin = Rows.of(["quotation"], [(quotation.text,)]), Derived(QUOTE_TOOL, place, ())
                save_result(db, caller.actor, caller.attempt, caller.source, quotation.result, rows, origin)


def _answers(db: Db, work: Assignment) -> Iterator[tuple[dict[str, str], str]]:
    """Yields where each is from and its text, newest first. The model itself wrote an address or a form's field."""
    said = sa.select(events.c.data).filter_by(type="result").order_by(events.c.command.desc(), events.c.id.desc())
    its_commands = sa.select(commands.c.id).filter_by(conversation=work.conversation)
    for result in db.scalars(said.where(events.c.command.in_(its_commands))):
        if isinstance(result, Result) and not result.failed and (opening := _OPENING.match(result.text)):
            address = _ADDRESS.search(text := result.text[opening.end() :])
            text = _FIELD.sub("", _ADDRESS.sub("", text)).replace('\\"', '"')
            yield (
                {"from": address[1] if address else result.tool, "sha256": sha256(result.text)},
                " ".join(text.split()),
            )
