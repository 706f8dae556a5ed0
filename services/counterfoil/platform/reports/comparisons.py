"""Words that stand for a measured figure, such as "more than half", and whether they are true of it."""

import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal

from counterfoil.errors import Invalid
from counterfoil.platform.reports.figures import plain, spot_figures

ROUGHLY = Decimal("0.1")


def _is_near(value: Decimal, bound: Decimal) -> bool:
    return abs(value - bound) <= ROUGHLY * bound


_TESTS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    r"at least|not? (less|fewer) than|or more|至少|不低于|不少于|以上": operator.ge,
    r"at most|not? more than|up to|or (less|fewer)|至多|最多|不超过|以内": operator.le,
    r"(more|higher|greater) than|\bover\b|above|过|多于|高于|大半": operator.gt,
    r"(less|fewer|lower) than|\bunder\b|below|不到|不足|少于|低于|以下": operator.lt,
    r"nearly|almost|近": lambda value, bound: value <= bound and _is_near(value, bound),
    r"about|around|roughly|some|约|左右": _is_near,
}


def require_true(words: str, value: Decimal) -> None:
    figures = list(spot_figures(text := plain(words).lower()))
    if len(figures) != 1 or (bound := figures[0].value) is None:
        raise Invalid("malformed_reference", 'the words after `as` need one quantity, such as "more than half"')
    if test := next((test for pattern, test in _TESTS.items() if re.search(pattern, text)), None):
        is_true = test(value, bound)
    elif figures[0].has_unit and not re.search(r"\d", text):
        is_true = _is_near(value, bound)
    else:
        last_digit = int(bound.as_tuple().exponent)
        is_true = value.scaleb(-last_digit).to_integral_value(ROUND_HALF_UP).scaleb(last_digit) == bound
    if not is_true:
        raise Invalid("untrue_words", f'its value is not "{words}"; take the words out, and read the figure')
