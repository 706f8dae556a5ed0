from datetime import date, datetime, timedelta
from decimal import Decimal

import numpy as np
import pytest

from counterfoil.connectors.analysis.calendar import on_calendar
from counterfoil.connectors.analysis.grouping import Measure, group
from counterfoil.connectors.analysis.quality import quality
from tests.connectors.analysis.tables import analysed

DAYS = [date(2024, 1, 1) + timedelta(n) for n in range(40)]


def test_each_kind_of_fault_is_found_and_counted():
    days = [str(day) for day in (*DAYS[:5], *DAYS[8:12], DAYS[11])]
    data = {"day": days, "city": [" ", None, *"abcdefgg"], "amount": [900, 11, 12, 13, 14, 10, 11, 12, 13, 13]}

    analysis, rows = analysed(quality, data, ["day"])

    assert analysis.status == "problems found"
    assert {(row["check"], row["column"]): row["found"] for row in rows if row["found"]} == {
        ("duplicate_rows", None): 1,
        ("duplicate_keys", "day"): 1,
        ("date_gaps", "day"): 3,
        ("missing", "city"): 2,
        ("outliers", "amount"): 1,
    }


def test_a_long_tail_is_no_fault_and_an_outlier_names_only_the_bound_that_it_passed():
    hours = np.random.default_rng(1).lognormal(2, 0.7, 2000).tolist()
    assert analysed(quality, {"hours": hours})[0].status == "no problems found"

    analysis, rows = analysed(quality, {"hours": [*hours, 9999.0]})

    assert analysis.status.startswith("only outliers")
    assert (rows[0]["found"], rows[0]["detail"][:6]) == (1, "above ")


def test_months_and_flags_are_no_faults():
    data = {"month": [date(2024, n, 1) for n in range(1, 11)], "churned": [0] * 9 + [1]}

    assert analysed(quality, data)[0].status == "no problems found"


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        ("2024-01-31 2024-02-29 2024-04-30", ("month", [0, 1, 3])),
        ("2024-01-01 2024-04-01 2024-10-01", ("quarter", [0, 1, 3])),
        ("2024-01-01 2024-01-08 2024-01-22", ("week", [0, 1, 3])),
        ("2024-01-01T01 2024-01-01T02 2024-01-01T04", ("hour", [0, 1, 3])),
        ("2024-03-30T23 2024-03-31T22 2024-04-02T22", ("day", [0, 1, 3])),
        ("2024-01-01T01:05 2024-01-01T02:30 2024-01-03T00:10", ("day", [0, 0, 2])),
    ],
)
def test_the_step_of_a_series_is_read_from_its_times(times, expected):
    assert on_calendar([datetime.fromisoformat(text) for text in times.split()]) == expected


def test_grouping_keeps_money_exact_and_warns_of_a_partial_period():
    odd = 'a"; DROP TABLE data; --'
    data = {"day": DAYS, odd: [Decimal("0.10")] * 40, "kept": [1] * 40, "of": [2, 6] * 20}
    measures = [Measure("count"), Measure("sum", odd), Measure("rate", "kept", "of")]

    analysis, rows = analysed(group, data, ["day"], measures, "month")

    assert rows[1] == {
        "day": date(2024, 2, 1),
        "rows": 9,
        f"sum_{odd}": Decimal("0.90"),
        "kept_per_of": pytest.approx(9 / 38),
    }
    assert len(analysis.notes) == 1
    assert "part of the last month" in analysis.notes[0]


@pytest.mark.parametrize("read", [datetime.fromisoformat, str])
def test_a_zoned_time_is_grouped_on_its_own_day(read):
    times = "2024-03-01T01:00:00+08:00", "2024-03-01T12:00:00+08:00", "2024-03-02T03:00:00+08:00"
    data = {"at": list(map(read, times)), "n": [1, 10, 100]}

    _, rows = analysed(group, data, ["at"], [Measure("sum", "n")], "day")

    assert [tuple(row.values()) for row in rows] == [(date(2024, 3, 1), 11), (date(2024, 3, 2), 100)]


def test_the_hour_that_a_clock_repeats_is_no_duplicate():
    times = [f"2024-10-27T0{hour}:00:00+0{offset}:00" for hour, offset in ((1, 2), (2, 2), (2, 1), (3, 1))]

    analysis, _ = analysed(quality, {"at": list(map(datetime.fromisoformat, times))}, ["at"])

    assert analysis.status == "no problems found"
