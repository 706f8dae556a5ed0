"""A job's statements with every value filled in but the day of a tick, which only the scheduler knows."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import count

from counterfoil.connectors.schedulers.scheduler import JobDefinition
from counterfoil.connectors.schedulers.session import zone_statements
from counterfoil.connectors.warehouses.scripts import has_transaction
from counterfoil.errors import Invalid
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.parameters import PLACEHOLDER, Parameter, render, substitute
from counterfoil.sql.script import SAMPLE_BIZDATE, parse_script

_JAVA = {"%Y": "yyyy", "%m": "MM", "%d": "dd", "%F": "yyyy-MM-dd", "%H": "00", "%M": "00", "%S": "00"}
# Whatever the server's defaults, a backslash means what it did when checked, and no value is cut to fit.
_SETTLE: dict[Dialect, str] = {
    "postgres": "SET LOCAL standard_conforming_strings = on",
    "mysql": "SET group_concat_max_len = 1073741824, sql_mode = "
    "REPLACE(CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'STRICT_ALL_TABLES'), 'NO_BACKSLASH_ESCAPES', 'STRICT_ALL_TABLES')",
}


@dataclass(frozen=True)
class Day:
    from_tick: int
    java_format: str


Part = str | Day


def statements_of(job: JobDefinition, values: Mapping[str, Parameter], *, sets_zone: bool) -> list[list[Part]]:
    """Between BEGIN and COMMIT where the engine has transactions. Without a `bizdate`, each use of it is a `Day`."""
    texts = [statement.text for statement in parse_script(job.sql, job.dialect, values).statements]
    setup = [_SETTLE[job.dialect]] if job.dialect in _SETTLE else []
    setup += zone_statements(job.dialect, job.timezone) if sets_zone else []
    statements: list[list[Part]] = [[each] for each in setup]
    statements += (list(_parts(text, job, values)) for text in texts)
    is_wrapped = job.dialect in ("postgres", "mysql") and has_transaction(job.dialect, texts)
    return [["BEGIN"], *statements, ["COMMIT"]] if is_wrapped else statements


def is_transaction(statements: Sequence[Sequence[Part]]) -> bool:
    return list(statements[0]) == ["BEGIN"]


def days_in(statements: Sequence[Sequence[Part]]) -> list[Day]:
    return list(dict.fromkeys(part for statement in statements for part in statement if isinstance(part, Day)))


def spelt(statement: Sequence[Part], spell: Callable[[Day], str]) -> str:
    return "".join(part if isinstance(part, str) else spell(part) for part in statement)


def _parts(text: str, job: JobDefinition, values: Mapping[str, Parameter]) -> Iterator[Part]:
    if "bizdate" in values:
        yield substitute(text, job.dialect, values)
        return
    # Each day becomes a parameter whose value occurs nowhere else, so `sql.parameters` still decides how it is quoted.
    year = next(year for year in count(5_000) if str(year) not in f"{text}{values}")
    marks: dict[str, Parameter] = {}
    days: dict[str, Day] = {}
    sites = [
        (start, end) for _, _, start, end in render(text, job.dialect, {**values, "bizdate": SAMPLE_BIZDATE}).spans
    ]

    def marked(match: re.Match[str]) -> str:
        if match["name"] != "bizdate" or not any(start <= match.start() < end for start, end in sites):
            return match[0]
        day = Day(int(match["shift"] or 0) - 1, _java_format(match))
        mark = next((mark for mark in days if days[mark] == day), None) or str(date(year, 1, 1) + timedelta(len(days)))
        days[mark] = day
        name = f"_day{year}_{len(marks)}"
        marks[name] = mark if match["format"] else date.fromisoformat(mark)
        return f"${{{name}}}"

    filled = substitute(PLACEHOLDER.sub(marked, text), job.dialect, {**values, **marks})
    for piece in re.split(f"({'|'.join(days)})", filled) if days else [filled]:
        yield days.get(piece, piece)


def _java_format(match: re.Match[str]) -> str:
    if not re.fullmatch(r"(%[YmdFHMS]|[\d_:. /-])+", format_ := match["format"] or "%F"):
        raise Invalid("unsupported", f"this scheduler cannot format {match[0]}; use only %Y, %m and %d")
    return re.sub("%.", lambda directive: _JAVA[directive[0]], format_)
