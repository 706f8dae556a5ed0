"""Whether the sentence or table around a figure names the row that the figure is from."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from counterfoil.errors import Invalid
from counterfoil.platform.reports.cells import CellRange, Sheet
from counterfoil.platform.reports.document import MARK, ReportDocument
from counterfoil.platform.reports.figures import plain
from counterfoil.platform.reports.filling import FilledFigure, Filling
from counterfoil.platform.reports.labels import Labels, Mention
from counterfoil.platform.reports.origins import Origins
from counterfoil.platform.reports.syntax import Arithmetic, Figure, ResultCell, leaves

NEARBY = 300
"""How many characters of a sentence are read on each side of a figure."""
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?![a-z])|[;。]|[!?](?=[^\x00-\x7f])")
_CLAUSE_END = re.compile(r"[,:—]|\s[-–]\s")
_CONTRAST = re.compile(
    r"(?i)(\b(than|from|since|before|after|unlike|except|excluding|without|vs\.?|versus|against|behind|ahead of|"
    r"compared (with|to))( in| at| the)? |[比较除自])$"
)
_ANOTHER_PERIOD = re.compile(
    r"(?i)\b(next|following|previous|preceding|prior) (day|week|month|quarter|year)\b|"
    r"\b(day|week|month|quarter|year)s? (before|after|earlier|later)\b|[次翌][日月年]|[上下前后]一?个?[天周月年]"
)
_OWNING = re.compile(rf"(['’]s|,? at|,? with|的)? ?\(?[$€£¥]?{MARK.pattern}")


@dataclass(frozen=True)
class Agreement:
    document: ReportDocument
    fillings: Mapping[str, Filling | Invalid]
    sheets: Mapping[str, Sheet]
    origins: Origins
    labels: Labels

    def faults(self) -> Iterator[tuple[str, Invalid]]:
        """Gives each under the mark of its reference."""
        for marks, typed, earlier, paragraph in self._sentences():
            whole = self._as_read(typed) if marks else ""
            for mark in (mark for mark in marks if isinstance(self.fillings[mark], FilledFigure)):
                at = max(whole.find(mark), 0)
                sentence = whole[max(at - NEARBY, 0) : at + NEARBY]
                if mark in sentence and (column := self._contradicted(mark, sentence, earlier, paragraph)):
                    cause = f"the words around it name another {column} than that of its row"
                    yield (
                        mark,
                        Invalid("wrong_label", f"{cause}; cite the row that they name, or name this one beside it"),
                    )
                elif name := self._by_position_alone(mark, typed, sentence):
                    cause = f"nothing says what that row of {name} is"
                    advice = "pick it by its key, as in [region=north], or by [max(column)] or [min(column)]"
                    yield mark, Invalid("cited_by_position", f"{cause}; {advice}")

    def _sentences(self) -> Iterator[tuple[list[str], str, str, str]]:
        """Yields the marks of each sentence, its text, what leads up to it, and its paragraph.

        A table's cell is read with its column's heading and the cells of its row that hold no figure.
        """
        section, headings = "", list[str]()
        for row in self.document.rows:
            texts, kind = [plain(passage.text) for passage in row], row[0].opening
            headings = texts if kind.type == "th_open" else headings
            if kind.type == "td_open":
                beside = [text for text in texts if not MARK.search(self._as_read(text))]
                for heading, text in zip(headings, texts, strict=False):
                    yield MARK.findall(text), ", ".join([*beside, heading, text]), section, ""
                continue
            if row[0].is_heading:
                section = "" if kind.tag == "h1" else texts[0]
            for text in texts:
                sentences = _SENTENCE_END.split(text)
                for index, sentence in enumerate(sentences):
                    yield (
                        MARK.findall(sentence),
                        sentence,
                        ". ".join([section, *sentences[max(index - 2, 0) : index]]),
                        text,
                    )

    def _as_read(self, text: str) -> str:
        """A label that is cited names its row just as a typed one does."""

        def read(found: re.Match[str]) -> str:
            filling = self.fillings[found[0]]
            if isinstance(filling, FilledFigure) and filling.is_label:
                return MARK.sub("", plain(filling.text))
            return found[0]

        return MARK.sub(read, text)

    @cached_property
    def _own(self) -> dict[str, dict[str, set[str]]]:
        return {mark: self._labels_of(mark) for mark in self.fillings}

    def _labels_of(self, mark: str) -> dict[str, set[str]]:
        """A figure's labels by column. A share is about its numerator, and a sum about what all its cells have."""
        filling, reference = self.fillings[mark], self.document.slots[mark].reference
        if not (isinstance(filling, FilledFigure) and isinstance(reference, Figure) and filling.places):
            return {}
        cells = [self.labels.of_cell(place) for place in filling.places]
        is_share = isinstance(reference.expression, Arithmetic) and reference.expression.operator == "/"
        columns = set.intersection(*({label.column for label in cell} for cell in (cells[:1] if is_share else cells)))
        return {name: {label.value for cell in cells for label in cell if label.column == name} for name in columns}

    def _contradicted(self, mark: str, sentence: str, earlier: str, paragraph: str) -> str | None:
        """Returns the column of a label that the words get wrong."""
        for column, own in sorted(self._own[mark].items()):
            # "The following month" leaves the period of the earlier sentences, but not their airport.
            moves_on = all(value[:1].isdecimal() for value in own) and _ANOTHER_PERIOD.search(sentence)
            text = sentence if moves_on or self._named(sentence, column) else f"{self._as_read(earlier)}. {sentence}"
            marks = MARK.findall(sentence if text is sentence else paragraph or sentence)
            figures = {each: values for each in marks if (values := self._own[each].get(column))}
            named = self._named(text, column)
            is_named = any(mention.values(column) & own for mention in named)
            rivals = [each for each in named if not each.values(column) & own and not _is_contrast(text, each)]
            if not is_named:
                # A label that belongs to another figure says nothing of this one.
                if any(rival.values(column).isdisjoint(set[str]().union(*figures.values())) for rival in rivals):
                    return column
            elif text is sentence and _is_misplaced(mark, column, sentence, named, rivals, figures):
                return column
        return None

    def _named(self, text: str, column: str) -> list[Mention]:
        return [mention for mention in self.labels.mentions(text) if mention.values(column)]

    def _by_position_alone(self, mark: str, typed: str, sentence: str) -> str | None:
        """A position says what a row is in time, and at the ends of a ranking. Otherwise the words must."""
        reference = self.document.slots[mark].reference
        for cell in leaves(reference.expression) if isinstance(reference, Figure) else ():
            sheet = self.sheets[cell.result]
            if isinstance(cell, ResultCell) and isinstance(cell.row, int) and len(sheet.values) > 1:
                order, row = self.origins.order_of(sheet.stored), sheet.place(cell)[1]
                own = self.labels.of_row(CellRange(sheet.stored.id, row=row))
                is_named = any(own & each.labels for each in self.labels.mentions(sentence if order else typed))
                if not (is_named or order == "time" or (order and abs(cell.row) == 1)):
                    return cell.result
        return None


def _is_contrast(text: str, mention: Mention) -> bool:
    """In "more than JFK" it owns no figure, unlike in "more than JFK's 5%"."""
    return bool(_CONTRAST.search(text, max(mention.start - 25, 0), mention.start)) and not _OWNING.match(
        text, mention.end
    )


def _is_misplaced(
    mark: str, column: str, text: str, named: list[Mention], rivals: list[Mention], figures: Mapping[str, set[str]]
) -> bool:
    """The sentence names the figure's row, but perhaps beside another figure."""
    if re.search("respectively|分别", text) and len(named) == len(figures):
        return not named[list(figures).index(mark)].values(column) & figures[mark]

    def beside(figure: str) -> list[Mention]:
        """The mentions in its clause, with no other figure between."""
        at = text.index(figure)
        stops = [*(found.start() for found in _CLAUSE_END.finditer(text)), *map(text.index, figures)]
        start = max((stop for stop in stops if stop < at), default=-1)
        end = min((stop for stop in stops if stop > at), default=len(text))
        return [mention for mention in named if start < mention.end and mention.start < end]

    near = beside(mark)
    # In "February rose from 2% to 5%", February belongs to the figure that has no label beside it.
    unlabelled = set[str]().union(*(values for figure, values in figures.items() if not beside(figure)))
    is_own_near = any(mention.values(column) & figures[mark] for mention in near)
    return not is_own_near and any(each in rivals and not each.values(column) & unlabelled for each in near)
