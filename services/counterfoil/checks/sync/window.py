"""Whether the days that a sync's query reads are the days that its window replaces."""

from collections.abc import Iterator
from datetime import date, datetime, time

from sqlglot import exp

from counterfoil.checks.sync.pairing import Pairing
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.findings import Finding
from counterfoil.sql.logic.syntax import bare
from counterfoil.sql.parameters import PLACEHOLDER
from counterfoil.sql.script import parse_script
from counterfoil.sql.sync.definition import SyncWindow
from counterfoil.sql.sync.spans import Span, span_of

ISO = "%Y-%m-%d"
BIZDATES = (date(2024, 1, 17), date(2024, 7, 11))
"""Two, so that no fixed date passes for the bizdate, and no fixed offset for a zone whose clocks change."""


def window_findings(pairing: Pairing) -> Iterator[Finding]:
    if (window := pairing.sync.window) is None:
        return
    column = pairing.column(window.column)
    script = pairing.bound.script
    spelling = {"text": window.format, "number": "%Y%m%d"}.get(pairing.target(column).kind)
    if spelling and (written := _spelling(pairing, pairing.places[column.name])) not in (None, spelling):
        message = f'the window spells "{column.name}" as {spelling}, and the query as {written}; make the two agree'
        yield pairing.finding("window_mismatch", "error", "logic", message, "window")
    zone = pairing.sync.zone if pairing.sync.timezone else None
    for bizdate in BIZDATES:
        bound = bind(
            parse_script(script.sql, script.dialect, {**script.values, "bizdate": bizdate}), pairing.bound.catalog
        )
        root = bound.statements[0].root
        read = span_of(bound, root, pairing.places[column.name], zone) if root else None
        replaced = Span(*(datetime.combine(day, time()) for day in window.span(bizdate)))
        if read is None:
            cause = f'it cannot be told that the query gives just the window\'s days of "{column.name}"'
            message = f"{cause}; filter the column that fills it with {_filter(window)}"
            yield pairing.finding("window_unproved", "risk", "logic", message, "window")
            return
        # An upsert deletes nothing, so it may read less.
        is_inside = replaced.start <= read.start and read.end <= replaced.end
        if read != replaced and not (is_inside and pairing.sync.mode == "upsert"):
            effect = "rows would be deleted and not written again" if is_inside else "rows would lie outside it"
            cause = f"for the bizdate {bizdate} the window is {replaced}, and the query gives {read}"
            message = f"{cause}, so {effect}; change `days`, or filter with {_filter(window)}"
            yield pairing.finding("window_mismatch", "error", "logic", message, "window")
            return


def _spelling(pairing: Pairing, place: int) -> str | None:
    """How an output spells its days. A stored day is taken to be spelled as the bizdate that it is compared with."""
    output = pairing.query.outputs[place]
    if output.type.kind == "date":
        return ISO
    if output.expression and isinstance(formatted := bare(output.expression), exp.TimeToStr):
        return formatted.text("format")
    statement = pairing.bound.script.statements[0].text
    used = {found["format"] or ISO for found in PLACEHOLDER.finditer(statement) if found["name"] == "bizdate"}
    value = pairing.shape.values[place]
    is_stated = value.cell or isinstance(value.node, exp.Literal)
    return used.pop() if is_stated and len(used) == 1 and output.type.kind == "text" else None


def _filter(window: SyncWindow) -> str:
    first = f"-{window.days - 1}" if window.days > 1 else ""
    spelling = "" if window.format == ISO else f":{window.format}"
    return f">= '${{bizdate{first}{spelling}}}' AND < '${{bizdate+1{spelling}}}'"
