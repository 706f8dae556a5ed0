"""Words that stand for a measured figure, such as "more than half", and whether they are true of it."""

import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal

from counterfoil.errors import Invalid
from counterfoil.platform.reports.figures import plain, spot_figures
from counterfoil.platform.reports.syntax import Arithmetic, Figure, ResultCell

ROUGHLY = Decimal("0.1")


def _is_near(value: Decimal, bound: Decimal) -> bool:
    return abs(value - bound) <= ROUGHLY * abs(bound)


def _rounds_to(value: Decimal, bound: Decimal) -> bool:
    last_digit = int(bound.as_tuple().exponent)
    return value.scaleb(-last_digit).to_integral_value(ROUND_HALF_UP).scaleb(last_digit) == bound


_TESTS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    r"at least|or more|至少|以上": operator.ge,
    r"at most|up to|or (less|fewer)|至多|最多|以内": operator.le,
    r"(more|higher|greater|larger) than|\bover\b|above|exceed|[过超逾]|[多高大]于|大半|[多余]$": operator.gt,
    r"(less|fewer|lower|smaller) than|\bunder\b|below|(不|未|没有?)[到足满及达]|[少低小]于|以下": operator.lt,
    r"nearly|almost|not quite|近": lambda value, bound: abs(value) <= abs(bound) and _is_near(value, bound),
    r"about|around|roughly|some|约|左右|差不多": _is_near,
}
_NEGATION = re.compile(r"\b(not?|never)\b(?! quite)|n['’]t|(?<!差)(不|未|没有?)(?![有到足满及达])")
_GROWTH = re.compile(r"(doubl|tripl|trebl|quadrupl)(ed|ing|es)|twice|翻")
_HALVING = re.compile(r"halv(ed|ing)|减半|腰斩")


def require_true(figure: Figure, value: Decimal) -> None:
    words, expression = figure.words or "", figure.expression
    is_change = isinstance(expression, Arithmetic) and expression.operator == "change"
    figures = list(spot_figures(text := plain(words).lower()))
    if len(figures) != 1 or (bound := figures[0].value) is None:
        raise Invalid("malformed_reference", 'the words after `as` need one quantity, such as "more than half"')
    if (
        isinstance(expression, ResultCell)
        and figures[0].has_unit
        and bound < 1 < value
        and not re.search("[$€£¥元]", text)
    ):
        raise Invalid("untrue_words", f'"{words}" is a share, and that cell is above 1; cite the ratio itself')
    if _HALVING.search(text):
        # "More than halved" is said of the fall, and not of what is left.
        value = -value if is_change else 1 - value
    elif is_change and _GROWTH.search(text):
        value += 1
    elif "abs" in dict(figure.formats):
        value = abs(value)
    if re.search(r"((?<!\w)[-−]|minus |负)$", text[: figures[0].start]):
        bound = -bound
    test = next((test for pattern, test in _TESTS.items() if re.search(pattern, text)), None)
    if test is None:
        test = _is_near if figures[0].has_unit and not re.search(r"\d", text) else _rounds_to
    # A fall of 30% is below 5%, but a reader takes "less than 5%" for its size, so the words must be true of both.
    readings = {value, abs(value)} if bound > 0 else {value}
    if any(test(reading, bound) == bool(_NEGATION.search(text)) for reading in readings):
        advice = "for its size alone, add `| abs`" if value < 0 < bound else "take the words out, and read the figure"
        raise Invalid("untrue_words", f'its value is not "{words}"; {advice}')
