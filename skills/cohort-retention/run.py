import pandas as pd

FREQUENCIES = {"day": "D", "week": "W-SUN", "month": "M", "quarter": "Q"}


def execute(activity, member, date, period):
    for column in member, date:
        if column not in activity:
            raise ValueError(f"there is no column {column}; choose from {', '.join(activity.columns)}")
    if pd.api.types.is_numeric_dtype(activity[date]):
        raise ValueError(f"{date} holds numbers; select it as a date")
    at = pd.to_datetime(activity[date], format="ISO8601").dt.tz_localize(None).dt.to_period(FREQUENCIES[period])
    seen = pd.DataFrame({"member": activity[member], "at": at}).dropna().drop_duplicates()
    if seen.empty:
        raise ValueError(f"no row has both {member} and {date}")

    seen["cohort"] = seen.groupby("member")["at"].transform("min")
    active, latest = seen.value_counts(["cohort", "at"]).to_dict(), seen["at"].max()
    table = pd.DataFrame(
        [
            (cohort.start_time, age, active[cohort, cohort], active.get((cohort, at), 0), at == latest)
            for cohort in sorted(seen["cohort"].unique())
            for age, at in enumerate(pd.period_range(cohort, latest))
        ],
        columns=["cohort", "age", "members", "active", "is_latest"],
    )
    table.insert(4, "retention", table["active"] / table["members"])
    return table
