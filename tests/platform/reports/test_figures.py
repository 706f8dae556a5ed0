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
    ("text", "value"),
    [
        ("４２％", "0.42"),
        ("4\u200b2", "42"),
        ("1.2 million", "1200000"),
        ("two hundred and five thousand", "205000"),
        ("三千五百万", "35000000"),
        ("百分之十二点五", "0.125"),
        ("three quarters of them", "0.75"),
        ("one in five", "0.2"),
        ("四分之一", "0.25"),
        ("三成", "0.3"),
        ("halved", "0.5"),
    ],
)
def test_a_figure_has_one_value_however_it_is_written(text, value):
    assert [figure.value for figure in spot_figures(plain(text))] == [Decimal(value)]
