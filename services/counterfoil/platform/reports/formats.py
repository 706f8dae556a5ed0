"""How a value is written. A format changes the notation, never the quantity."""

import json
import re
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

from counterfoil.errors import Invalid
from counterfoil.platform.reports.cells import as_number
from counterfoil.platform.reports.syntax import Formats

NOTATIONS = "percent", "points", "round", "compact", "plain", "p"
PERIODS = "day", "month", "quarter", "year"
MODIFIERS = "signed", "abs"
EMPTY = "–"
_IDENTIFYING = re.compile(r"(?i)(^|_)(year|id|code|zip)$|年份?$|编号$")
_WIDE = Context(prec=1_000, rounding=ROUND_HALF_UP)


def written(value: Any, formats: Formats, *, chinese: bool, column: str = "") -> str:
    given = dict(formats)
    if unknown := [name for name in given if name not in (*NOTATIONS, *PERIODS, *MODIFIERS)]:
        known = ", ".join((*NOTATIONS, *MODIFIERS, *PERIODS))
        raise Invalid("unknown_format", f"there is no format {unknown[0]}; there are {known}")
    if value is None or (isinstance(value, float | Decimal) and as_number(value) is None):
        return EMPTY
    if period := next((name for name in given if name in PERIODS), None):
        return _period(value, period, chinese)
    if (number := as_number(value)) is not None:
        return _number(number, given or ({"plain": None} if _IDENTIFYING.search(column) else {}), chinese)
    if given:
        raise Invalid("unknown_format", f"{next(iter(given))} needs a number, and that cell is none; cast it")
    return _text(value)


def is_chinese(text: str) -> bool:
    return 4 * len(re.findall(r"[\u4e00-\u9fff]", text)) > len(re.findall(r"[A-Za-z]", text))


def usual_decimals(number: Decimal) -> int:
    """A whole number gets no decimals, a number from 1 upwards gets two, and a smaller one three significant digits."""
    if number == number.to_integral_value():
        return 0
    return 2 if abs(number) >= 1 else max(2, min(2 - number.adjusted(), -int(number.normalize().as_tuple().exponent)))


def _number(number: Decimal, given: dict[str, int | None], chinese: bool) -> str:
    number = abs(number) if "abs" in given else number
    decimals = next((count for count in given.values() if count is not None), None)
    suffix, usual = "", usual_decimals(number)
    if "percent" in given or "points" in given:
        number, suffix = number * 100, "%" if "percent" in given else " 个百分点" if chinese else " pp"
        usual = min(4, -number.adjusted()) if 0 < abs(number) < Decimal("0.1") else 1
    elif "compact" in given:
        units = ((12, "万亿"), (8, "亿"), (4, "万")) if chinese else ((12, "T"), (9, "B"), (6, "M"), (3, "k"))
        if unit := next((unit for unit in units if number.adjusted() >= unit[0]), None):
            number, suffix = number.scaleb(-unit[0]), unit[1]
            usual = 2 if abs(number) < 10 else 1
    elif "p" in given:
        if 0 <= number < Decimal("0.001"):
            return "< 0.001"
        usual = 3
    elif "round" in given:
        usual = 0
    elif decimals is None and usual > 8:
        return f"{number:.2e}".replace("-", "−")
    rounded = _WIDE.quantize(number, Decimal(1).scaleb(-(usual if decimals is None else decimals)))
    sign = "−" if rounded < 0 else "+" if rounded > 0 and "signed" in given else ""
    return f"{sign}{rounded.copy_abs():{'f' if 'plain' in given else ',f'}}{suffix}"


def _period(value: Any, period: str, chinese: bool) -> str:
    text = str(value)
    try:
        day = date.fromisoformat(f"{text}-01" if re.fullmatch(r"\d{4}-\d\d", text) else text[:10])
    except ValueError:
        raise Invalid("unknown_format", f"{period} needs a date, and that cell is none") from None
    quarter = (day.month + 2) // 3
    english = {"day": day.isoformat(), "month": f"{day:%b %Y}", "quarter": f"{day.year} Q{quarter}"}
    han = {"day": f"{day.month}月{day.day}日", "month": f"{day.month}月", "quarter": f"第{quarter}季度"}
    return f"{day.year}年{han.get(period, '')}" if chinese else english.get(period, str(day.year))


def _text(value: Any) -> str:
    if isinstance(value, datetime) and value.time() == datetime.min.time():
        return value.date().isoformat()
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, bool | list | dict) else str(value)
    return " ".join(text.split())
