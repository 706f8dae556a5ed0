"""Faults of the text itself: figures that cite nothing, and what a report cannot hold."""

import re
from collections.abc import Collection, Iterator
from decimal import Decimal

from counterfoil.errors import Invalid
from counterfoil.platform.reports.document import MARK, Passage, ReportDocument
from counterfoil.platform.reports.exempt_numbers import ExemptNumbers
from counterfoil.platform.reports.figures import SCALING, plain
from counterfoil.platform.reports.syntax import EXAMPLE, Figure, Quotation, names_in
from counterfoil.sql.findings import Finding

_ADDRESS = re.compile(r"(?i)https?://(?!.*%F3%B[0-9A-F])")
"""On the web, and with no reference in it, which would send a figure to that site."""
_HEADING_NUMBER = re.compile(r"^\d(\.\d){0,2} (?=[A-Z\u4e00-\u9fff])")
_PERCENT = r"(?P<percent>\s?(?:%|个百分点|percent(?:age points?)?\b|pp\b))"
_ATTACHED = re.compile(rf"({MARK.pattern})({_PERCENT}|{SCALING.pattern}|(?={MARK.pattern}))", re.IGNORECASE)
_PERCENTAGES = re.compile(r"(?i)pct|percent|_pp\b|百分")


def prose_faults(document: ReportDocument, exempt: ExemptNumbers) -> Iterator[Finding]:
    for passage in document.passages:
        yield from _markup_faults(document, passage)
        text = plain(passage.text)
        text = _HEADING_NUMBER.sub("", text) if passage.is_heading else text
        yield from _figure_faults(text, passage.line, exempt)
        yield from _unit_faults(document, text, exempt)
    if not document.is_closed:
        yield _error(
            "unsupported_markup", "a block of code or HTML is not closed; close it", document.passages[-1].line
        )
    if not all(map(_ADDRESS.match, document.link_definitions)):
        yield _error("unsupported_markup", "a link's address must start with https:// and hold no reference", 1)
    seen = {mark for passage in document.passages for mark in MARK.findall(passage.text)}
    for slot in (slot for mark, slot in document.slots.items() if mark not in seen):
        yield _error("misplaced_reference", f"{{{{ {slot.text} }}}} stands where no reader sees it; move it", slot.line)


def _figure_faults(text: str, line: int, exempt: ExemptNumbers) -> Iterator[Finding]:
    for figure in exempt.unsourced(text):
        around = " ".join(MARK.sub("{{…}}", _around(text, figure.start, figure.end)).split())
        advice = (
            f'cite its cell, as in {EXAMPLE} or {{{{ r.share as "more than half" }}}}; declare a constant, as in '
            '{{ 5% because "the agreed threshold" }}; or quote a page, as in {{ quote "its words" }}'
        )
        message = f'the figure "{figure.text}" in "{around}" has no source; {advice}'
        yield _error("unsourced_figure", message, line + text.count("\n", 0, figure.start))


def label_faults(text: str, line: int, exempt: ExemptNumbers, declared: Collection[Decimal]) -> Iterator[Finding]:
    """A chart's label or a table's heading cannot hold a reference, so it may repeat what the text declares."""
    for figure in (each for each in exempt.unsourced(plain(text)) if each.value not in declared):
        advice = "leave it out and cite it in the text or, if it is a constant, declare it there"
        yield _error(
            "unsourced_figure", f'the figure "{figure.text}" in the label "{text}" has no source; {advice}', line
        )


def _around(text: str, start: int, end: int) -> str:
    """A little to each side, without the words that this would cut."""
    before, after = text[max(0, start - 32) : start], text[end : end + 32]
    before = re.sub(r"^[A-Za-z]*", "", before) if start > 32 else before
    after = re.sub(r"[A-Za-z]*$", "", after) if end + 32 < len(text) else after
    return before + text[start:end] + after


def _markup_faults(document: ReportDocument, passage: Passage) -> Iterator[Finding]:
    if "{{" in passage.text:
        yield _error("malformed_reference", f"a reference is not closed; write it like {EXAMPLE}", passage.line)
    in_link = False
    for token in passage.token.children or [passage.token]:
        in_link = token.type == "link_open" or (in_link and token.type != "link_close")
        if token.type in ("html_block", "html_inline", "image"):
            advice = "use plain Markdown, `backticks` around a tag that is meant as text, and {{ chart name }}"
            yield _error("unsupported_markup", f"HTML and images are not shown; {advice}", passage.line)
        elif token.type == "link_open" and not _ADDRESS.match(str(token.attrs["href"])):
            advice = "figures are linked to their results for you"
            yield _error("unsupported_markup", f"a link's address must start with https://; {advice}", passage.line)
        for slot in map(document.slots.__getitem__, MARK.findall(token.content)):
            if in_link or token.type != "text":
                message = f"{{{{ {slot.text} }}}} stands in code or in a link; take it out"
                yield _error("misplaced_reference", message, slot.line)
            elif not isinstance(slot.reference, Figure | Quotation | Invalid) and not passage.holds_only_embeds(
                document
            ):
                message = f"{{{{ {slot.text} }}}} needs a paragraph of its own, outside any list, quote or table"
                yield _error("misplaced_reference", message, slot.line)


def _unit_faults(document: ReportDocument, text: str, exempt: ExemptNumbers) -> Iterator[Finding]:
    """A unit typed after a reference changes the quantity: 0.42 and "%" make a figure that no cell holds."""
    for found in _ATTACHED.finditer(text):
        slot, unit = document.slots[found[1]], found[2].strip() or "another reference"
        if not isinstance(slot.reference, Figure) or not names_in(slot.reference):
            continue
        if formats := [name for name, _ in slot.reference.formats if name in ("percent", "points", "compact")]:
            advice = f"`| {formats[0]}` writes the unit itself, so take it out"
        elif found["percent"] and (exempt.origins.may_hold_percentages or _PERCENTAGES.search(slot.text)):
            continue
        else:
            advice = (
                "use `| percent` for a ratio, `| points` for a difference of ratios, `| compact` for a large number"
            )
            advice += ", or a name with pct for a column that already holds percentages"
        yield _error("typed_unit", f'"{unit}" after {{{{ {slot.text} }}}} changes its value; {advice}', slot.line)


def _error(code: str, message: str, line: int) -> Finding:
    return Finding(code, "error", "content", message, line)
