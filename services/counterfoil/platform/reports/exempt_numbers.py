"""The numbers that need no reference: what the user said, what the queries filter by, and the data's labels."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from functools import cached_property

from counterfoil.platform.reports.figures import Spotted, plain, spot_figures
from counterfoil.platform.reports.origins import Origins
from counterfoil.sql.typed_in import condition_numbers

LONGEST_LABEL = 80
_YEARS = re.compile(r"(?<![\d.])(?:19|20)\d\d(?!\d)")
_SPAN = re.compile(r"(?i)[- ]?(hour|day|week|month|year|小时|天|日|周|个月)")
_WORD_BEFORE = re.compile(r"([a-z]{3,}|[\u4e00-\u9fff]{2})[ #]?$")


class ExemptNumbers:
    def __init__(self, origins: Origins, cited: Iterable[str], requests: Iterable[str], keys: Iterable[str]) -> None:
        """`cited` are result ids, and `keys` the values by which references picked their rows."""
        self.origins = origins
        self._cited = [origins.results[result_id] for result_id in cited]
        self._request = plain("\n".join(requests))
        self._asked = list(spot_figures(self._request))
        self._keys = set(keys)
        self._conditions = {number for tree in origins.trees.values() for number in condition_numbers(tree)}

    def unsourced(self, text: str) -> Iterator[Spotted]:
        """`text` is `plain`."""
        lowered = text.lower()
        for figure in spot_figures(text):
            if not (
                self._is_stated(figure)
                or self._is_year(figure)
                or self._is_asked_span(figure, text)
                or self._is_in_label(figure, lowered)
            ):
                yield figure

    def are_found_in_typed(self, text: str) -> bool:
        """Whether a label that someone typed into a query holds a finding. A range such as 18-24 is none."""
        figures = [figure for figure in spot_figures(plain(text)) if not self._is_stated(figure)]
        return not all(self._is_year(figure) or self._is_bound(figure) for figure in figures)

    def is_given(self, number: Decimal) -> bool:
        """Whether the user gave this number, perhaps as the rate in a factor: 20% gives 0.2, 0.8 and 1.2."""
        values = [(asked.value, asked.percent) for asked in self._asked if asked.value is not None]
        return any(
            number == value or (percent and value / 100 in (number, abs(number - 1))) for value, percent in values
        )

    def _is_asked_span(self, figure: Spotted, text: str) -> bool:
        """Whether the figure is a span from the request, as in "after 30 days", where the user asked about 30-day
        retention."""
        if not (unit := _SPAN.match(text, figure.start + len(figure.text))):
            return False
        wanted = "[天日]" if unit[1] in "天日" else unit[1]
        return bool(re.search(rf"(?i)(?<![\w.]){re.escape(figure.text)}[- ]?{wanted}", self._request, re.ASCII))

    def _is_stated(self, figure: Spotted) -> bool:
        if figure.value is None:
            return figure.text.lower() in self._request.lower()
        if any((asked.value, asked.percent) == (figure.value, figure.percent) for asked in self._asked):
            return True
        return (figure.value / 100 if figure.percent else figure.value) in self._conditions or figure.text in self._keys

    def _is_bound(self, figure: Spotted) -> bool:
        """`age < 25` and `age >= 18` give "18-24", and such a scale starts at 0 or 1."""
        value = figure.value
        if value is None or figure.percent:
            return value == 0
        return value in (0, 1) or not self._conditions.isdisjoint((value - 1, value + 1, value + Decimal("0.01")))

    def _is_year(self, figure: Spotted) -> bool:
        return _YEARS.fullmatch(figure.text) is not None and int(figure.text) in self._years

    def _is_in_label(self, figure: Spotted, text: str) -> bool:
        end = figure.start + len(figure.text)
        written = text[figure.start : end]
        for label, is_typed in self._labels.items():
            covers = written in label and text.find(label, max(0, end - len(label)), figure.start + len(label)) >= 0
            if covers and not (is_typed and self.are_found_in_typed(label)):
                return True
        # "Store 17", where a column `store_id` has a 17.
        word = _WORD_BEFORE.search(text, max(0, figure.start - 40), figure.start)
        return bool(word and not figure.has_unit and figure.value in self._identifiers.get(word[1], ()))

    @cached_property
    def _years(self) -> set[int]:
        texts = [self._request, str(date.today()), *(tree.sql() for tree in self.origins.trees.values())]
        for result in self._cited:
            for index, (name, kind) in enumerate(zip(result.rows.columns, result.rows.types, strict=True)):
                if kind in ("text", "date", "timestamp", "timestamptz") or re.search("(?i)year|年", name):
                    texts += {str(row[index])[:LONGEST_LABEL] for row in result.rows.rows}
        return {int(year) + step for year in set(_YEARS.findall(" ".join(texts))) for step in (-1, 0, 1)}

    @cached_property
    def _labels(self) -> dict[str, bool]:
        """The labels in lower case, each with whether it was typed into a query, as a column's name always is."""
        found = {plain(name).lower(): True for result in self._cited for name in result.rows.columns}
        for result in self._cited:
            for index, constants in enumerate(self.origins.constants[result.id]):
                cells = {row[index] for row in result.rows.rows} if result.rows.types[index] == "text" else ()
                texts = (cell for cell in cells if cell and len(cell) <= LONGEST_LABEL)
                found |= {plain(text).lower(): constants.holds(text) for text in texts}
        return found

    @cached_property
    def _identifiers(self) -> dict[str, set[int]]:
        found: dict[str, set[int]] = {}
        for result in self._cited:
            for index, name in enumerate(result.rows.columns):
                noun = re.sub("(_id|_no|_number|_code|编号)$", "", name.lower())
                is_key = noun != name.lower() or (index == 0 and len(result.rows.rows) > 1)
                if is_key and result.rows.types[index] == "integer":
                    found.setdefault(noun, set()).update(row[index] for row in result.rows.rows)
        return found
