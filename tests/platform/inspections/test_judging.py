import random
from datetime import UTC, date, datetime, timedelta

import pytest

from counterfoil.connectors.results.rows import Rows
from counterfoil.errors import Invalid, TooLarge
from counterfoil.platform.inspections import alerts
from counterfoil.platform.inspections.judging import judge, status_of
from counterfoil.platform.inspections.models import Check, InspectionFinding
from counterfoil.platform.inspections.periods import due_periods, metric_query
from counterfoil.validation import validated

MONDAY = date(2024, 6, 3)
SUNDAY = MONDAY - timedelta(days=1)


def trade(last=MONDAY, days=85, weekend=300):
    chance, every = random.Random(1), (last - timedelta(days=back) for back in range(days))
    values = {day: (weekend if day.weekday() > 4 else 1000) * chance.gauss(1, 0.04) for day in every}
    return {day: value for day, value in values.items() if value}


def verdict(values, day=MONDAY, **options):
    [finding] = judge(Check(metrics=["sales"], **options), [day], Rows.of(["time", "sales"], values.items()))
    return finding.verdict


def without(values, days):
    return {day: value for day, value in values.items() if day <= max(values) - timedelta(days=days)}


@pytest.mark.parametrize(
    ("moment", "zone", "options", "first"),
    [
        ("2024-06-03 15:59", "Asia/Shanghai", {}, "2024-06-02"),
        ("2024-06-03 16:00", "Asia/Shanghai", {}, "2024-06-03"),
        ("2024-06-03 05:59", "UTC", {"delay_hours": 6}, "2024-06-01"),
        ("2024-06-02 23:00", "UTC", {"period": "week"}, "2024-05-20"),
        ("2024-06-03 00:00", "UTC", {"period": "week"}, "2024-05-27"),
        ("2024-01-31 12:00", "UTC", {"period": "month"}, "2023-12-01"),
    ],
)
def test_only_a_complete_period_is_judged(moment, zone, options, first):
    at = datetime.fromisoformat(moment).replace(tzinfo=UTC)
    assert due_periods(Check(metrics=["sales"], **options), zone, at, None) == [date.fromisoformat(first)]


def test_the_periods_between_two_runs_are_judged_too_up_to_seven():
    check, moment = Check(metrics=["sales"]), datetime(2024, 6, 3, 9, tzinfo=UTC)
    periods = due_periods(check, "UTC", moment, date(2024, 5, 30))
    assert periods == [date(2024, 5, 31), date(2024, 6, 1), SUNDAY]
    assert [(it.op, it.value) for it in metric_query(check, periods).filters] == [
        (">=", "2024-03-08"),
        ("<", "2024-06-03"),
    ]
    assert len(due_periods(check, "UTC", moment, date(2020, 1, 1))) == 7


def test_each_day_is_held_to_its_own_weekday():
    week = [MONDAY + timedelta(days=n) for n in range(7)]
    assert {verdict(trade(day), day) for day in week} == {"normal"}
    assert verdict(trade() | {MONDAY: 300}) == "low"
    assert verdict(trade(SUNDAY) | {SUNDAY: 1000}, SUNDAY) == "high"
    assert verdict(trade() | {MONDAY: -5}) == "low"
    assert verdict({day: value - 600 for day, value in trade().items()}) == "normal"


def test_a_fall_is_still_found_on_its_fifth_day_and_after_an_earlier_incident():
    fallen = {day: value / 2 if day > MONDAY - timedelta(days=5) else value for day, value in trade().items()}
    assert verdict(fallen) == "low"
    assert verdict(trade() | {MONDAY - timedelta(days=7): 0, MONDAY: 500}) == "low"
    steady = dict.fromkeys(trade(), 24)
    assert (verdict(steady), verdict(steady | {SUNDAY: 23, MONDAY: 23})) == ("normal", "low")


def test_missing_data_is_an_anomaly_however_long_it_lasts():
    assert {verdict(without(trade(), days), max=5000) for days in (1, 30, 60, 85)} == {"missing"}
    assert verdict(trade() | {MONDAY: None}) == verdict(trade() | {MONDAY: float("nan")}) == "missing"
    assert verdict({}, max=5, missing_is_zero=True) == "normal"
    assert verdict(without(trade(), 1), missing_is_zero=True) == "low"


def test_a_weekday_on_which_there_never_is_data_is_no_anomaly():
    assert verdict(trade(SUNDAY, weekend=0), SUNDAY) == "empty"
    assert verdict(trade(weekend=0)) == "normal"
    assert verdict(without(trade(weekend=0), 1)) == "missing"


def test_too_little_history_is_said_and_a_threshold_still_holds():
    [finding] = judge(Check(metrics=["sales"]), [MONDAY], Rows.of(["time", "sales"], trade(days=28).items()))
    assert (status_of([finding]), "too little history" in finding.wording) == ("unjudged", True)
    assert verdict(trade(days=29)) == "normal"
    assert [verdict({MONDAY: 10}, min=low, range=True) for low in (10, 11)] == ["unjudged", "low"]


def test_each_group_is_judged_by_itself_and_only_a_regular_one_is_missed():
    chance = random.Random(2)
    groups = {
        "steady": trade(),
        None: trade() | {MONDAY: 400},
        "gone": without(trade(), 20),
        "seldom": {day: value for day, value in without(trade(), 1).items() if chance.random() < 0.6},
        "new": trade(days=3),
    }
    rows = [(day, city, value) for city, values in groups.items() for day, value in values.items()]

    def judged(rows):
        findings = judge(Check(metrics=["sales"], by=["city"]), [MONDAY], Rows.of(["time", "city", "sales"], rows))
        return [(each.group.get("city", "all"), each.verdict) for each in findings]

    assert judged(rows) == [
        ("gone", "missing"),
        (None, "low"),
        ("new", "unjudged"),
        ("seldom", "empty"),
        ("steady", "normal"),
    ]
    assert judged([row for row in rows if row[0] != MONDAY]) == [("all", "missing")]


def test_what_cannot_be_judged_is_refused():
    with pytest.raises(TooLarge, match="fewer groups"):
        judge(Check(metrics=["sales"]), [MONDAY], Rows.of(["time", "sales"], trade().items(), truncated=True))
    with pytest.raises(Invalid, match="not numbers"):
        verdict({MONDAY: "north"})
    for options in {"min": 2, "max": 1}, {"period": "now"}, {"min": "nan"}, {"metrics": ["a", "b"], "min": 1}:
        with pytest.raises(Invalid):
            validated(Check, {"metrics": ["sales"]} | options)


@pytest.mark.parametrize(
    ("minutes", "verdicts", "announced"),
    [
        (1, "low low low", [0]),
        (1, "low normal low normal low", [0]),
        (60, "low normal low", [0, 2]),
        (1440, "low empty empty low", [0]),
        (1440, "low missing missing low high", [0, 1, 4]),
    ],
)
def test_an_anomaly_is_announced_once_while_it_lasts_or_flickers(minutes, verdicts, announced):
    known, told = {}, []
    for number, each in enumerate(verdicts.split()):
        findings = [
            InspectionFinding(
                metric="sales", period=MONDAY, verdict=each, value=None if each in ("empty", "missing") else 1
            )
        ]
        moment = datetime(2024, 6, 4, tzinfo=UTC) + timedelta(minutes=number * minutes)
        told += [number] * len(alerts.news(known, findings, moment))
        known = alerts.updated(known, findings, moment)
    assert told == announced


def test_an_anomaly_that_was_mended_at_once_is_news_again_the_next_day():
    low, normal = (
        [InspectionFinding(metric="sales", period=MONDAY, verdict=each, value=1)] for each in ("low", "normal")
    )
    nine = datetime(2024, 6, 4, 9, tzinfo=UTC)
    known = alerts.updated(alerts.updated({}, low, nine), normal, nine + timedelta(minutes=10))
    assert [alerts.news(known, low, nine + timedelta(minutes=later)) for later in (20, 1440)] == [[], low]
