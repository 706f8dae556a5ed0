import re
from decimal import Decimal
from pathlib import Path

import pytest

from counterfoil.platform.reports.figures import plain, spot_figures

CASES = Path(__file__).with_name("figures.txt").read_text(encoding="utf-8").splitlines()[1:]


@pytest.mark.parametrize("case", CASES, ids=range(2, len(CASES) + 2))
def test_figures_are_told_from_dates_names_and_numbering(case):
    found = spot_figures(plain(re.sub("[⟦⟧]", "", case)))
    assert [figure.text for figure in found] == re.findall("⟦(.*?)⟧", case)


@pytest.mark.parametrize(
    ("text", "value", "percent"),
    [
        ("４２％", 42, True),
        ("4\u200b2", 42, False),
        ("1.2 million", 1_200_000, False),
        ("two hundred and five thousand", 205_000, False),
        ("三千五百万", 35_000_000, False),
        ("百分之十二点五", Decimal("12.5"), True),
    ],
)
def test_a_figure_has_one_value_however_it_is_written(text, value, percent):
    assert [(figure.value, figure.percent) for figure in spot_figures(plain(text))] == [(value, percent)]
