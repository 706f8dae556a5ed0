"""What the rows of results are about, such as an airport or a month, and where a text names those things."""

import re
from calendar import month_abbr, month_name
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache

from counterfoil.platform.reports.cells import CellRange
from counterfoil.platform.reports.figures import plain
from counterfoil.platform.reports.origins import Origins
from counterfoil.platform.results.models import Derived, StoredResult
from counterfoil.sql.typed_in import fixed_columns

LONGEST = 80
_ORDINARY = frozenset({"all", "total", "other", "others", "none", "no", "yes", "true", "false", "unknown", "new"})
_MONTHS = {names[n].lower(): str(n) for names in (month_name, month_abbr) for n in range(1, 13)}
_HAN_MONTHS = "一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二"
_ORDINALS = {1: "st", 21: "st", 31: "st", 2: "nd", 22: "nd", 3: "rd", 23: "rd"}
_OF_TOOLS = "level", "verdict", "dimension"
"""Columns in which an analysis tool says what kind of row each is."""
_NUMBERED = re.compile(r"(?:^|_)(?:id|no|number|code|year|quarter|month|week|day|hour)$|[年月号]")


@dataclass(frozen=True)
class Label:
    column: str
    """Its name in lower case. Results that share a column's name share its labels."""
    value: str


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    labels: frozenset[Label]
    """All that it may mean, and what the rows that have it agree on: Newark is also EWR."""

    def values(self, column: str) -> set[str]:
        return {label.value for label in self.labels if label.column == column}


class Labels:
    def __init__(self, origins: Origins) -> None:
        self._origins = origins
        self._spellings = defaultdict[str, set[Label]](set)
        self._rows = {result.id: self._of_rows(result) for result in origins.results.values()}
        self._fixed = {result_id: set(self._of_filters(result_id)) for result_id in origins.trees}
        for column, value in origins.categories:
            self._learn(column, value)
        self._columns = {result.id: self._of_columns(result) for result in origins.results.values()}
        self.mentions = cache(self._mentions)
        self._implied: dict[Label, set[Label]] = {}
        for row in (row for rows in self._rows.values() for row in rows):
            for label in row:
                self._implied[label] = self._implied.get(label, row) & row

    def of_row(self, place: CellRange) -> set[Label]:
        return set() if place.row is None else self._rows[place.result][place.row]

    def of_cell(self, place: CellRange) -> set[Label]:
        """The labels of its row, and those that its query or its column holds fixed."""
        of_column = set() if place.column is None else self._columns[place.result][place.column]
        return self.of_row(place) | self._fixed.get(place.result, set()) | of_column

    def _mentions(self, text: str) -> list[Mention]:
        """`text` is `plain`. Where two overlap, the longer one counts."""
        lowered, found, taken = text.lower(), list[Mention](), set[int]()
        for spelling in sorted((each for each in self._spellings if each.lower() in lowered), key=len, reverse=True):
            # A code or a name such as May is an ordinary word unless it has its capitals.
            flags = re.NOFLAG if spelling.isupper() or (spelling.istitle() and len(spelling) < 7) else re.IGNORECASE
            pattern = rf"(?<![A-Za-z0-9])(?<!\d[.,]){re.escape(spelling)}(?![A-Za-z0-9]|[.,]\d)"
            own = self._spellings[spelling]
            labels = frozenset(own.union(*(self._implied.get(label, ()) for label in own)))
            for start, end in (match.span() for match in re.finditer(pattern, text, flags)):
                if taken.isdisjoint(range(start, end)):
                    taken.update(range(start, end))
                    found.append(Mention(start, end, labels))
        return sorted(found, key=lambda mention: mention.start)

    def _of_rows(self, result: StoredResult) -> list[set[Label]]:
        rows = [set[Label]() for _ in result.rows.rows]
        for index, (name, kind) in enumerate(zip(result.rows.columns, result.rows.types, strict=True)):
            is_key = _NUMBERED.search(name.lower()) or (index == 0 and len(rows) > 1)
            is_label = kind in ("text", "date", "timestamp") or (kind == "integer" and is_key)
            if not is_label or (isinstance(result.origin, Derived) and name in _OF_TOOLS):
                continue
            cells = {str(row[index]) for row in result.rows.rows if row[index] is not None}
            are_months = len(cells) > 1 and all(re.fullmatch(r"\d{4}-\d\d-01([ T]00:00:00)?", cell) for cell in cells)
            labels = {cell: self._learn(name, cell[:7] if are_months else cell) for cell in cells}
            first_words = Counter(cell.partition(" ")[0] for cell in cells)
            for cell in cells:
                # A long name is mostly called by its first word, as Delta is.
                if (
                    (word := cell.partition(" ")[0]) != cell
                    and first_words[word] == 1
                    and re.fullmatch("[A-Z][A-Za-z]{4,}", word)
                ):
                    self._spellings[word] |= labels[cell]
            for found, row in zip(rows, result.rows.rows, strict=True):
                found |= labels.get(str(row[index]), set())
        return rows

    def _of_columns(self, result: StoredResult) -> list[set[Label]]:
        """Columns may be the groups, as `jan_rate` and `feb_rate` are, or the two periods of a change."""
        words, origin = [name.lower().split("_") for name in result.rows.columns], result.origin
        if isinstance(origin, Derived) and origin.tool == "explain_change":
            sides = {
                side: self._learn(origin.arguments["period"], origin.arguments[side]) for side in ("before", "after")
            }
            return [sides.get(each[-1], set()) for each in words]
        months = [{_MONTHS[word] for word in each if word in _MONTHS} for each in words]
        if len(set[str]().union(*months)) > 1:
            return [{label for month in each for label in self._learn("month", month)} for each in months]
        named = [{label for word in each for label in self._spellings.get(word.upper(), ())} for each in words]
        return named if len(set[Label]().union(*named)) > 1 else [set() for _ in words]

    def _of_filters(self, result_id: str) -> Iterator[Label]:
        """A value in lower case, such as `paid`, mostly defines the measure, and a sentence may name its opposite."""
        for column, value in fixed_columns(self._origins.trees[result_id]):
            yield from () if value.islower() else self._learn(column, value)

    def _learn(self, column: str, value: str) -> set[Label]:
        column, value = column.lower(), re.sub(r"[ T]00:00:00$", "", plain(value).strip())
        if len(value) > LONGEST or value.lower() in _ORDINARY:
            return set()
        # Any other month is a different one, whether or not a result has it.
        months = [f"{value[:5]}{n:02}" for n in range(1, 13)] if re.fullmatch(r"\d{4}-\d\d", value) else []
        for each in value, *months, *(map(str, range(1, 13)) if column == "month" and value.isdecimal() else ()):
            for spelling in spellings(column, each):
                self._spellings[spelling].add(Label(column, each))
        return {Label(column, value)}


def spellings(column: str, value: str) -> list[str]:
    """The ways in which a sentence may name a cell."""
    if re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])", value) or (column == "month" and re.fullmatch(r"0?[1-9]|1[0-2]", value)):
        month = int(value[-2:])
        return [month_name[month], month_abbr[month], *_han_months(month), *([value] if "-" in value else [])]
    if re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        try:
            day = date.fromisoformat(value)
        except ValueError:
            return [value]
        names = month_name[day.month], month_abbr[day.month]
        days = day.day, f"{day.day}{_ORDINALS.get(day.day, 'th')}"
        english = (form for n in names for d in days for form in (f"{n} {d}", f"{d} {n}", f"{d} of {n}"))
        chinese = (
            f"{m}{gap}{day.day}{gap}{end}" for m in _han_months(day.month) for gap in ("", " ") for end in "日号"
        )
        return [value, *english, *chinese]
    if re.fullmatch(r"-?[\d.]+", value):
        thing = re.sub(r"(_id|_no|_number|_code|编号)$", "", column).replace("_", " ")
        return [value] if "year" in column else [f"{thing} {value}", f"{thing}{value}"] if thing else []
    quarter = re.fullmatch(r"\d{4}[- ]?(Q[1-4])", value)
    return [value, quarter[1]] if quarter else [value] if len(value) > 1 else []


def _han_months(month: int) -> list[str]:
    return [f"{month}月", f"{month} 月", f"{_HAN_MONTHS[month - 1]}月"]
