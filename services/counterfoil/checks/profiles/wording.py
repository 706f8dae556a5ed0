"""A profile as a model or a terminal reads it. It can show only the values that the profile still holds."""

from collections.abc import Iterator, Sequence

from counterfoil.checks.profiles.model import (
    MOST_CATEGORIES,
    Category,
    ColumnProfile,
    ColumnValues,
    Example,
    Join,
    Profile,
)

LONGEST_SHOWN = 60
MOST_NUMBERS_LISTED = 12
LEGEND = "In shapes, 9 is a digit; a, A and 字 are runs of letters; x is a run of letters or digits; ? is a symbol."


def describe_profile(profile: Profile) -> str:
    lines = [_heading(profile), *_table_facts(profile)]
    if profile.values and profile.values.rows:
        lines.append(f"All rows ({', '.join(column.name for column in profile.columns)}):")
        is_text = [profile.values.columns[column.name].is_text for column in profile.columns]
        lines += [", ".join(map(literal, row, is_text)) for row in profile.values.rows]
    elif profile.rows != 0:
        for column in profile.columns:
            values = profile.values.columns[column.name] if profile.values else None
            lines.append(f"- {column.name}: {'; '.join(_column_facts(column, values, profile))}")
    lines += map(_join, profile.joins)
    if profile.unmeasured:
        lines.append(f"Not measured: {', '.join(profile.unmeasured)}.")
    return "\n".join(lines)


def percent(share: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def _heading(profile: Profile) -> str:
    parts = ["too many rows to count" if profile.rows is None else f"{profile.rows} rows"]
    if sample := profile.sample:
        taken = f"a sample of {sample.rows} by {sample.column}" if sample.column else f"the first {sample.rows} only"
        parts.append(f"measured on {taken}, so other values may exist")
    if profile.protected:
        parts.append("under the reader's masks and row filters")
    return f"Profile of {profile.table} ({profile.measured_at:%Y-%m-%d %H:%M} UTC): {', '.join(parts)}."


def _table_facts(profile: Profile) -> Iterator[str]:
    if profile.key:
        yield f"Unique: {', '.join(profile.key)}."
    for key in profile.broken_keys:
        yield f"The declared key ({', '.join(key)}) repeats."
    if profile.repeated_rows:
        yield f"{profile.repeated_rows} rows are exact copies of others."
    if versions := profile.versions:
        differing = f"differ only in {', '.join(versions.differing)}" if versions.differing else "are equal"
        several = f"{percent(versions.repeated_share)} of its values have several rows (up to {versions.most_rows})"
        yield f"{versions.column} repeats: {several}, which {differing}."
    if partitions := profile.partitions:
        kind = {"snapshots": "full snapshots", "increments": "increments", None: "partitions"}[partitions.kind]
        carried = f"{percent(partitions.carried_share)} of the keys in one are in the next"
        yield f"{partitions.column} divides it into {partitions.count} {kind}: {carried}."
    if (change := profile.last_change) and not profile.values:
        yield f"The newest {change.column} is at most {change.within_days} days old."


def _column_facts(column: ColumnProfile, values: ColumnValues | None, profile: Profile) -> Iterator[str]:
    if column.mask:
        yield "masked"
        return
    if column.null_share:
        yield f"{percent(column.null_share)} NULL"
    if column.null_share == 1:
        return
    if values and lists_all(column, values):
        yield _categories(values.categories, values.is_text)
    else:
        if profile.key != (column.name,):
            yield f"{column.distinct} distinct"
        yield from _with_values(column, values) if values else _without_values(column)
        if column.length and any(set(shape.pattern) & set("aAx") for shape in column.shapes):
            yield f"{column.length} characters"
        if column.time_format and column.time_format not in ("native", "YYYY-MM-DD"):
            yield f"reads as {column.time_format}"
    day = values.changed_on if values else None
    if column.shift:
        when = f"from {day}" if day else "in later rows"
        yield f"about {column.shift:g} times the earlier size {when} (by {profile.history_column})"
    if column.filled_only:
        edge = "until" if column.filled_only == "earlier" else "from"
        when = f"{edge} {day}" if day else f"in {column.filled_only} rows"
        yield f"filled only {when} (by {profile.history_column})"


def lists_all(column: ColumnProfile, values: ColumnValues) -> bool:
    """A range says enough of many numbers or times."""
    most = MOST_CATEGORIES if not values.range else 2 if column.time_format else MOST_NUMBERS_LISTED
    return 0 < column.distinct == len(values.categories) <= most


def _with_values(column: ColumnProfile, values: ColumnValues) -> Iterator[str]:
    if values.range:
        yield " to ".join(literal(value, values.is_text) for value in values.range)
    if len(values.examples) > 1:
        yield "shaped like " + ", ".join(map(_example, values.examples))
    elif values.examples and not values.range:
        yield f"like {literal(values.examples[0].value)}"
    if values.categories and column.dominant_share:
        frequent = values.categories if column.distinct > MOST_CATEGORIES else values.categories[:1]
        yield f"frequent: {_categories(frequent, values.is_text)}"
    if values.domains:
        yield f"frequent endings: {_categories(values.domains, True)}"


def _example(example: Example) -> str:
    prefix = f", all starting {literal(example.prefix)}" if example.prefix else ""
    return f"{literal(example.value)} ({example.rows} rows{prefix})"


def _without_values(column: ColumnProfile) -> Iterator[str]:
    if shapes := column.shapes:
        shown = [f"{each.pattern or 'empty'}{f' ({percent(each.share)})' * (each.share < 1)}" for each in shapes]
        yield f"shaped {', '.join(shown)}"
    if size := column.magnitude:
        most = f", up to {size.most_digits}" if size.most_digits > size.usual_digits else ""
        digits = f"{size.usual_digits} whole digits{most}" if size.usual_digits else "below 1 on average"
        yield f"{digits}{', some negative' * size.has_negatives}"
    if column.has_far_dates:
        yield "has placeholder dates, far in the future or past"
    if column.dominant_share:
        yield f"one value fills {percent(column.dominant_share)}"
    if column.temporary_values:
        yield f"{column.temporary_values} of its values occur in only part of the history"


def _categories(categories: Sequence[Category], is_text: bool) -> str:
    """Those that occur in the same part of the history are listed together."""
    periods: dict[str, list[str]] = {}
    for each in sorted(categories, key=lambda each: bool(each.since or each.until)):
        edges = [f"{word} {day}" for word, day in (("from", each.since), ("until", each.until)) if day]
        period = f"only {' '.join(edges)}: " if edges else ""
        periods.setdefault(period, []).append(f"{literal(each.value, is_text)} ({each.rows})")
    return "; ".join(period + ", ".join(values) for period, values in periods.items())


def _join(join: Join) -> str:
    sides = f"{', '.join(join.columns)} = {join.table}.{', '.join(join.references)}"
    most = f", up to {join.most_matches} rows each" if join.most_matches > 1 else ", once" if join.most_matches else ""
    return f"Join {sides}: {percent(join.matched_share)} match{most}."


def literal(value: str | None, is_text: bool = True, longest: int | None = LONGEST_SHOWN) -> str:
    """A value stays on its line and inside its quotes, so it cannot pass for a part of the profile."""
    if value is None:
        return "NULL"
    shown = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in value[:longest])
    if not is_text and shown.replace(".", "").replace("-", "").replace("+", "").isalnum():
        return shown
    return "'" + shown.replace("'", "''") + "'" + "…" * (value[:longest] != value)
