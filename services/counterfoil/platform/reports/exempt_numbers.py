"""The numbers that need no reference: the user's own, the data's labels and years, and small counts that only point."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from functools import cached_property

from counterfoil.platform.reports.figures import Spotted, plain, spot_figures
from counterfoil.platform.reports.labels import Labels
from counterfoil.platform.reports.origins import Origins
from counterfoil.sql.typed_in import condition_numbers

_YEARS = re.compile(r"(?<![\d.])(?:19|20)\d\d(?!\d)")
_SPAN = re.compile(r"[- ]?(hour|day|week|month|year|小时|天|日|周|个月)")
_CALENDAR = {"day", "date", "week", "month", "quarter", "year"}
_POINTING = re.compile(r"(\b(the|these|those|its|their|all|other) |[这那]|其[余他])$")


class ExemptNumbers:
    def __init__(self, origins: Origins, requests: Iterable[str]) -> None:
        self.origins, self.labels = origins, Labels(origins)
        self._request = plain("\n".join(requests)).lower()
        self._asked = list(spot_figures(self._request))
        self.in_conditions = {number for tree in origins.trees.values() for number in condition_numbers(tree)}

    def unsourced(self, text: str) -> Iterator[Spotted]:
        """`text` is `plain`."""
        figures = (each for each in spot_figures(text) if not (self._is_known(each, text) or self._points(each, text)))
        for figure in figures:
            labels = (
                text[m.start : m.end]
                for m in self.labels.mentions(text)
                if m.start <= figure.start < figure.end <= m.end
            )
            if all(label.lower() in self._typed_labels and self.are_found_in_typed(label) for label in labels):
                yield figure

    def are_found_in_typed(self, text: str) -> bool:
        """Whether a label that someone typed into a query holds a finding. `age < 25` gives "0-24" and "25+"."""
        steps = (0, 1, -1, Decimal("0.01"))
        return not all(
            self._is_known(figure, text)
            or figure.value in (0, 1)
            or (figure.value is not None and any(figure.value + step in self.in_conditions for step in steps))
            for figure in spot_figures(plain(text))
        )

    def is_given(self, number: Decimal) -> bool:
        """Whether the user gave this number, perhaps as the rate in a factor: 20% gives 0.2, 0.8 and 1.2."""
        return any(
            a.value == number or (a.has_unit and a.value in (abs(number - 1), number / 100)) for a in self._asked
        )

    def _is_known(self, figure: Spotted, text: str) -> bool:
        if figure.value is None:
            return figure.text.lower() in self._request
        if any(asked.value == figure.value for asked in self._asked):
            return True
        if unit := _SPAN.match(text, figure.end):
            # "After 30 days" passes where the user asked about 30-day retention.
            span = rf"(?<![a-z\d.]){re.escape(figure.text)}[- ]?{'[天日]' if unit[1] in '天日' else unit[1]}"
            return bool(re.search(span, self._request))
        return figure.text in self._years

    def _points(self, figure: Spotted, text: str) -> bool:
        """Two or three, in words, passes if it points back, as in "the two months", or if what it counts is nothing in
        the data, as in "three reasons"."""
        if figure.has_unit or figure.value not in (2, 3) or re.search(r"\d", figure.text):
            return False
        if _POINTING.search(text[max(figure.start - 10, 0) : figure.start].lower()):
            return True
        if not figure.text.isascii():
            return figure.text[-1] in "个条天周"
        counted = [word.rstrip("s") for word in re.findall(r"[a-z]+", text[figure.end : figure.end + 60].lower())[:2]]
        return bool(self.origins.results) and self._things.isdisjoint(counted)

    @cached_property
    def _things(self) -> set[str]:
        """The words in the names of the cited tables and columns, other than units of time."""
        results = self.origins.results.values()
        names = [name for result in results for name in (result.name, *result.rows.columns, *(result.tables or ()))]
        return {word.rstrip("s") for word in re.findall(r"[a-z]{3,}", " ".join(names).lower())} - _CALENDAR

    @cached_property
    def _typed_labels(self) -> set[str]:
        columns = (column for result in self.origins.constants.values() for column in result)
        return {plain(value).lower() for column in columns for value in column.values if isinstance(value, str)}

    @cached_property
    def _years(self) -> set[str]:
        texts = [self._request, str(date.today()), *(tree.sql() for tree in self.origins.trees.values())]
        results = self.origins.results.values()
        texts += {cell for result in results for row in result.rows.rows for cell in row if isinstance(cell, str)}
        return {str(int(year) + step) for year in set(_YEARS.findall(" ".join(texts))) for step in (-1, 0, 1)}
