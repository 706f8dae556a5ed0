"""From a syntax tree to a term, as if every group and window held one row."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import partial

from sqlglot import exp

from counterfoil.sql.binding.types import written_type
from counterfoil.sql.logic.syntax import whole_number
from counterfoil.sql.rows import operations as sql
from counterfoil.sql.rows.domains import COMPACT_DAY, DAY, MOMENT, ValueDomain, as_moment, as_number, midnight
from counterfoil.sql.rows.terms import (
    NULL,
    OPAQUE,
    CallTerm,
    Cell,
    Constant,
    Term,
    all_of,
    any_of,
    evaluate,
    is_known,
    is_not_true,
    parts,
)
from counterfoil.sql.translation.clock import reads_clock
from counterfoil.sql.translation.functions import date_style

MAX_SIZE = 1_000
MAX_OPTIONS = 50
TRANSPARENT = (
    *(exp.Paren, exp.Alias, exp.Window, exp.IgnoreNulls, exp.Filter, exp.Trim, exp.AtTimeZone, exp.Escape, exp.Order),
    *(exp.Min, exp.Max, exp.AnyValue, exp.FirstValue, exp.LastValue, exp.ArgMax, exp.ArgMin, exp.Collate),
)
ON_NUMBERS = (exp.Sum, exp.Avg, exp.Round, exp.Floor, exp.Ceil)
TO_MOMENT = (exp.Timestamp, exp.TsOrDsToTimestamp, exp.TimeStrToTime, exp.StrToTime)
TO_DAY = (exp.Date, exp.TsOrDsToDate, exp.DateStrToDate, exp.StrToDate)
FORWARD = (exp.DateAdd, exp.TsOrDsAdd, exp.TimestampAdd, exp.DatetimeAdd)
BACKWARD = (exp.DateSub, exp.TimestampSub, exp.DatetimeSub)


@dataclass(frozen=True, slots=True)
class TermReader:
    resolve: Callable[[exp.Expr], Term | None]
    """The term for a column or for anything with a subquery. None for any other node."""
    now: datetime

    def read(self, node: exp.Expr) -> Term:
        if type(node) is exp.Literal:
            return Constant(node.name if node.is_string else as_number(node.name))
        term = self.resolve(node) or self._constant(node) or self._logic(node) or self._dates(node) or self._call(node)
        if isinstance(term, CallTerm) and term.size > MAX_SIZE:
            return OPAQUE
        return CallTerm("not", sql.FUNCTIONS[exp.Not], (term,)) if node.args.get("negate") else term

    def _constant(self, node: exp.Expr) -> Term | None:
        if isinstance(node, exp.National):
            return Constant(node.name)
        if isinstance(node, (exp.Boolean, exp.Null)):
            return Constant(node.to_py())
        if isinstance(node, (exp.RowNumber, exp.Rank, exp.DenseRank, exp.Ntile)):
            return Constant(Decimal(1))
        if reads_clock(node):
            return Constant(midnight(self.now) if isinstance(node, exp.CurrentDate) else self.now)
        return NULL if isinstance(node, (exp.Lag, exp.Lead)) and not node.args.get("default") else None

    def _logic(self, node: exp.Expr) -> Term | None:
        read = self.read
        if isinstance(node, (exp.And, exp.Or)):
            return (all_of if isinstance(node, exp.And) else any_of)(*map(read, node.flatten()))
        if isinstance(node, exp.Between):
            value = read(node.this)
            return all_of(
                compare(exp.GTE, value, read(node.args["low"])), compare(exp.LTE, value, read(node.args["high"]))
            )
        is_any = isinstance(node, exp.EQ) and isinstance(node.expression, exp.Any)
        if listed := node.find(exp.Array) if is_any else node if isinstance(node, exp.In) else None:
            value, options = read(node.this), [read(option) for option in listed.expressions[:MAX_OPTIONS]]
            return any_of(*(compare(exp.EQ, value, option) for option in options)) if options else OPAQUE
        if type(node) in sql.COMPARISONS:
            return compare(type(node), read(node.this), read(node.expression))
        if isinstance(node, (exp.Is, exp.EqualNull, exp.NullSafeEQ, exp.NullSafeNEQ)):
            left, right = read(node.this), read(node.expression)
            both_null = all_of(is_not_true(is_known(left)), is_not_true(is_known(right)))
            same = any_of(all_of(is_known(left), is_known(right), compare(exp.EQ, left, right)), both_null)
            same = is_not_true(is_known(left)) if right == NULL else same
            return is_not_true(same) if isinstance(node, exp.NullSafeNEQ) else same
        if isinstance(node, exp.Coalesce):
            options = [read(option) for option in (node.this, *node.expressions)]
            return CallTerm(
                "coalesce", lambda *values: next((v for v in values if v is not None), None), (*options,), True
            )
        if isinstance(node, exp.Nullif):
            return CallTerm(
                "nullif", lambda a, b: None if a == b else a, (read(node.this), read(node.expression)), True
            )
        if isinstance(node, (exp.Case, exp.If)):
            otherwise = node.args.get("default") or node.args.get("false")
            chosen = read(otherwise) if otherwise else NULL
            for branch in reversed(node.args.get("ifs") or [node]):
                test = read(branch.this)
                test = compare(exp.EQ, read(node.this), test) if isinstance(node, exp.Case) and node.this else test
                chosen = CallTerm("if", lambda t, a, b: a if t else b, (test, read(branch.args["true"]), chosen), True)
            return chosen
        return None

    def _dates(self, node: exp.Expr) -> Term | None:
        unit = node.text("unit")
        pattern = node.text("format").replace("strict", "")
        function: Callable[..., object]
        if isinstance(node, exp.Interval):
            return CallTerm("interval", lambda amount: (amount, unit), (self.read(node.this),))
        if isinstance(node, exp.Convert) and (style := date_style(node)):
            length = whole_number(node.this.expressions[0].this) if node.this.expressions else None
            converted = hinted(self.read(node.expression), MOMENT)
            return CallTerm("format", lambda when: sql.moment(when).strftime(style)[:length], (converted,))
        if isinstance(node, exp.UnixToStr):
            to_time = sql.FUNCTIONS[exp.UnixToTime]
            moment = CallTerm("epoch", to_time, (hinted(self.read(node.this), "number"),))
            return CallTerm("format", lambda when: when.strftime(pattern or MOMENT), (moment,))
        if isinstance(node, (*FORWARD, *BACKWARD)):
            sign = 1 if isinstance(node, FORWARD) else -1
            operands = hinted(self.read(node.this), DAY), self.read(node.expression)
            return CallTerm(
                "shift", lambda when, n: sql.plus(when, n if isinstance(n, tuple) else (n, unit), sign), operands
            )
        if isinstance(node, (exp.DateDiff, exp.TimestampDiff)):
            operands = hinted(self.read(node.this), DAY), hinted(self.read(node.expression), DAY)
            return CallTerm("difference", partial(sql.difference, unit=unit), operands)
        if isinstance(node, exp.Extract):
            return CallTerm("part", partial(sql.part, unit=node.name), (self.read(node.expression),))
        if isinstance(node, (exp.Year, exp.Quarter, exp.Month, exp.Day, exp.Hour)):
            function = partial(sql.part, unit=node.key)
        elif isinstance(node, (exp.DateTrunc, exp.TimestampTrunc, exp.DatetimeTrunc)):
            function = partial(sql.truncated, unit=unit)
        elif isinstance(node, exp.TimeToStr):
            return CallTerm(
                "format", lambda when: sql.moment(when).strftime(pattern), (hinted(self.read(node.this), MOMENT),)
            )
        elif isinstance(node, exp.StrToUnix):
            function = partial(sql.difference, earlier=sql.EPOCH, unit="SECOND")
        elif isinstance(node, (*TO_DAY, *TO_MOMENT)) and node.this:
            function = partial(sql.truncated, unit="DAY") if isinstance(node, TO_DAY) else sql.moment
        else:
            return None
        return CallTerm("date", function, (hinted(self.read(node.this), pattern or MOMENT),))

    def _call(self, node: exp.Expr) -> Term:
        if isinstance(node, (*TRANSPARENT, *ON_NUMBERS)) and node.this:
            term = self.read(node.this)
            return hinted(term, "number") if isinstance(node, ON_NUMBERS) else term
        if isinstance(node, exp.Distinct) and node.expressions:
            return self.read(node.expressions[0])
        if isinstance(node, (exp.Cast, exp.Convert)):
            operand, target = (node.this, node.to) if isinstance(node, exp.Cast) else (node.expression, node.this)
            domain = ValueDomain(kind := written_type(target).kind, scale=0 if kind == "integer" else 6)
            term = hinted_as(self.read(operand), domain)
            return (
                term
                if kind in ("text", "unknown") and isinstance(term, Cell)
                else CallTerm("cast", domain.fit, (term,))
            )
        if isinstance(node, exp.JSONExtractScalar) and isinstance(node.expression, exp.JSONPath):
            path = node.expression.expressions[1:]
            if path and all(isinstance(step, exp.JSONPathKey) for step in path):
                return CallTerm("member", sql.member, (self.read(node.this), *(Constant(step.name) for step in path)))
        operands = tuple(self.read(operand) for operand in node.iter_expressions())
        if isinstance(node, (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Mod, exp.Abs)):
            shifts = isinstance(node.expression, exp.Interval)
            operands = tuple(hinted(operand, MOMENT if shifts else "number") for operand in operands)
        function = sql.FUNCTIONS.get(type(node))
        if isinstance(node, exp.Anonymous) and operands and (function := sql.BY_NAME.get(node.name.upper())):
            hinted(operands[0], MOMENT)
        return CallTerm(node.key, function, operands) if function else OPAQUE


def compare(kind: type[exp.Expr], left: Term, right: Term) -> Term:
    for one, other in ((left, right), (right, left)):
        if isinstance(other, Cell):
            hinted_as(one, other.domain)
        elif isinstance(one, Cell) and one.domain.kind in ("text", "integer") and _is_compact_day(other):
            one.holds = one.holds or COMPACT_DAY
    return CallTerm("compare", sql.COMPARISONS[kind], (left, right))  # type: ignore[index]


def _is_compact_day(term: Term) -> bool:
    """Whether it is a constant such as 20240315, so that a column compared with it holds days in that form."""
    value = None if any(isinstance(part, Cell) for part in parts(term)) else evaluate(term)
    day = as_moment(value) if isinstance(value, str | Decimal) and len(str(value)) == 8 else None
    return day is not None and 1900 < day.year < 2200


def hinted(term: Term, holds: str) -> Term:
    if isinstance(term, Cell) and term.domain.kind == "text":
        term.holds = term.holds or holds
    elif isinstance(term, CallTerm) and term.name in ("coalesce", "if"):
        for argument in term.arguments:
            hinted(argument, holds)
    return term


def hinted_as(term: Term, domain: ValueDomain) -> Term:
    holds = {"date": DAY, "timestamp": MOMENT, "integer": "number", "decimal": "number", "float": "number"}
    return hinted(term, holds[domain.kind]) if domain.kind in holds else term
