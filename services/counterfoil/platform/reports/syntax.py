"""What may stand between `{{` and `}}`: a measured figure, a declared constant, a quotation, a table or a chart."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from hashlib import sha256
from typing import Literal, NoReturn

from counterfoil.errors import Invalid

MOST_CHARACTERS = 1_500
MOST_CELLS = 12
AGGREGATES = "sum", "avg", "min", "max"
EXAMPLE = "{{ result.column[key=value] | percent }}"
BECAUSE = 'because "the reason"'
_NUMBER = r"((?:\d{1,3}(?:,\d{3}){1,6}|\d{1,20})(?:\.\d{1,20})?|\.\d{1,20})(%?)"
_NAME = r'[^\W\d]\w*|"[^"]+"|`[^`]+`'
_KEY = re.compile(rf"""\s*(?:({_NAME})\s*==?\s*)?("[^"]*"|'[^']*'|[^,\]"]+)\s*""")


@dataclass(frozen=True)
class RowKey:
    column: str | None
    """This is None for a label, which any column of text or dates may hold."""
    value: str


@dataclass(frozen=True)
class Extreme:
    """The row in which a column is highest or lowest."""

    function: str
    column: str


@dataclass(frozen=True)
class ResultCell:
    result: str
    column: str
    row: int | Extreme | tuple[RowKey, ...] = ()
    """A position counts from 1, or from the end if negative. Without keys, the result must have one row."""


@dataclass(frozen=True)
class ResultAggregate:
    function: str
    result: str
    column: str | None


@dataclass(frozen=True)
class Arithmetic:
    operator: Literal["+", "-", "*", "/", "change", "abs", "negate"]
    operands: tuple["Expression", ...]


@dataclass(frozen=True)
class Constant:
    text: str
    value: Decimal | str


Expression = ResultCell | ResultAggregate | Arithmetic | Constant
Formats = tuple[tuple[str, int | None], ...]
"""Names, each with its number of decimals."""


@dataclass(frozen=True)
class Figure:
    expression: Expression
    formats: Formats
    words: str | None = None
    """What to write instead of its value, such as "more than half". They must be true of it."""
    reason: str | None = None
    """Why it holds numbers that were not measured, here or in the queries behind it."""


@dataclass(frozen=True)
class TableColumn:
    name: str
    heading: str | None = None
    formats: Formats = ()


@dataclass(frozen=True)
class ResultTable:
    result: str
    columns: tuple[TableColumn, ...]
    top: int | None
    reason: str | None = None


@dataclass(frozen=True)
class ResultChart:
    result: str
    reason: str | None = None


@dataclass(frozen=True)
class Quotation:
    text: str
    reason: None = None

    @property
    def result(self) -> str:
        """The name under which it is kept, once it has been found."""
        return f"quote_{sha256(self.text.encode()).hexdigest()[:10]}"


Reference = Figure | ResultTable | ResultChart | Quotation


def parse_reference(text: str) -> Reference:
    if len(text) > MOST_CHARACTERS:
        raise Invalid("malformed_reference", f"it is longer than {MOST_CHARACTERS:,} characters; compute it in a query")
    # Inside a Markdown table, a careful writer escapes the bar. Word processors curl the quotes.
    return _Parser(re.sub("[“”]", '"', text.replace("\\|", "|"))).reference()


def leaves(expression: Expression) -> Iterator[ResultCell | ResultAggregate]:
    if isinstance(expression, Arithmetic):
        for operand in expression.operands:
            yield from leaves(operand)
    elif not isinstance(expression, Constant):
        yield expression


def names_in(reference: Reference) -> list[str]:
    """Returns the names of the results that it cites."""
    cited = leaves(reference.expression) if isinstance(reference, Figure) else [reference]
    return list(dict.fromkeys(item.result for item in cited))


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0
        self._operands = 0
        self._has_constant = False

    def reference(self) -> Reference:
        found: Reference
        if quoted := self._take(r'(?s)quote\s*"\s*(\S.*)"'):
            found = Quotation(" ".join(quoted[1].split()))
        elif words := self._take(r'"([^"]+)"(?=\s*because\b)'):
            found = Figure(Constant(words[1], words[1]), (), reason=self._said("because"))
        elif self._take(r"chart(\s*:|\s)"):
            found = ResultChart(self._name("the chart's name"), self._said("because"))
        elif self._take(r"table(\s*:|\s)"):
            found = self._table()
        else:
            found = Figure(self._sum(), self._formats(), self._said("as"), self._said("because"))
        if self._text[self._at :].strip():
            self._fail("the end")
        if self._has_constant and not found.reason:
            advice = f"declare it by ending the reference with {BECAUSE}, or use `| percent` or change(old, new)"
            raise Invalid("typed_constant", f"it holds a number that was not measured; {advice}")
        return found

    def _said(self, keyword: str) -> str | None:
        if not self._take(rf"{keyword}\b"):
            return None
        return " ".join(self._expect(r'"(\s*[^"\s][^"]*)"', f"words in double quotes after {keyword}")[1].split())

    def _table(self) -> ResultTable:
        result = self._name("the result's name")
        top = self._take(r"top\s+([1-9]\d{0,5})")
        columns: list[TableColumn] = []
        while self._take("," if columns else ":"):
            name, formats = self._name("a column"), self._formats()
            heading = self._name("a heading in double quotes") if self._take(r"(?i:as)\b") else None
            columns.append(TableColumn(name, heading, formats + self._formats()))
        return ResultTable(result, tuple(columns), int(top[1]) if top else None, self._said("because"))

    def _sum(self) -> Expression:
        found = self._product()
        while sign := self._take("[-−+]"):
            found = Arithmetic("+" if sign[0] == "+" else "-", (found, self._product()))
        return found

    def _product(self) -> Expression:
        found = self._operand()
        while sign := self._take("[*/]"):
            found = Arithmetic("*" if sign[0] == "*" else "/", (found, self._operand()))
        return found

    def _operand(self) -> Expression:
        self._operands += 1
        if self._operands > 2 * MOST_CELLS:
            raise Invalid("malformed_reference", "it has too many parts; compute it in a query, and cite that cell")
        if number := self._take(_NUMBER):
            self._has_constant = True
            return Constant(number[0], Decimal(number[1].replace(",", "")).scaleb(-2 if number[2] else 0))
        if self._take("-"):
            return Arithmetic("negate", (self._operand(),))
        if call := self._take(r"(\w*)\s*\("):
            found = self._call(call[1].lower())
            self._expect(r"\)", "`)`")
            return found
        result = self._name("a result's name")
        row = self._row()
        self._expect(r"\.", "`.column`")
        return ResultCell(result, self._name("a column"), row or self._row())

    def _call(self, function: str) -> Expression:
        if not function:
            return self._sum()
        if function == "abs":
            return Arithmetic("abs", (self._sum(),))
        if function == "change":
            old = self._sum()
            self._expect(",", "`, new`, as in change(old, new)")
            return Arithmetic("change", (old, self._sum()))
        if function == "count":
            return ResultAggregate(function, self._name("a result's name"), None)
        if function not in AGGREGATES:
            known = f"change, abs, count, {', '.join(AGGREGATES)}"
            raise Invalid("malformed_reference", f"there is no function {function}; there are {known}")
        result = self._name("a result's name")
        self._expect(r"\.", "`.column`")
        return ResultAggregate(function, result, self._name("a column"))

    def _row(self) -> int | Extreme | tuple[RowKey, ...]:
        if extreme := self._take(rf"\[\s*(max|min)\(\s*({_NAME})\s*\)\s*\]"):
            return Extreme(extreme[1], extreme[2].strip('"`'))
        if place := self._take(r"\[\s*(?:#(-?[1-9]\d{0,8})|(first)|last)\s*\]"):
            return int(place[1]) if place[1] else 1 if place[2] else -1
        keys: list[RowKey] = []
        while self._take("," if keys else r"\["):
            key = self._expect(_KEY.pattern, "a row, such as [region=north], [max(rate)] or [last]")
            value = key[2].strip()
            keys.append(
                RowKey(key[1] and key[1].strip('"`'), value[1:-1] if value[:1] == value[-1:] in ("'", '"') else value)
            )
        if keys:
            self._expect(r"\]", "`]`")
        return tuple(keys)

    def _formats(self) -> Formats:
        formats = []
        while self._take(r"\|"):
            given = self._expect(r"([a-z]+)(?:\s*:\s*(\d)|\s*\(\s*(\d)\s*\))?", "a format, such as percent or round:2")
            decimals = given[2] or given[3]
            formats.append((given[1], int(decimals) if decimals else None))
        return tuple(formats)

    def _name(self, expected: str) -> str:
        return self._expect(_NAME, expected)[0].strip('"`')

    def _expect(self, pattern: str, expected: str) -> re.Match[str]:
        return self._take(pattern) or self._fail(expected)

    def _take(self, pattern: str) -> re.Match[str] | None:
        start = len(self._text) - len(self._text[self._at :].lstrip())
        if found := re.compile(pattern).match(self._text, start):
            self._at = found.end()
        return found

    def _fail(self, expected: str) -> NoReturn:
        rest = self._text[self._at :].strip()
        where = f'at "{rest[:20]}"' if rest else "at its end"
        raise Invalid("malformed_reference", f"expected {expected} {where}; write it like {EXAMPLE}")
